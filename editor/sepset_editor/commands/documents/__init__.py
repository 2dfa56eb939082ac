"""Commands that open, keep and export documents."""
