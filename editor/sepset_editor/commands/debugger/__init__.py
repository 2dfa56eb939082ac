"""Commands that run, watch and question message passing."""
