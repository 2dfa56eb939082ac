"""The Sepset editor, its page builder and the `sepset` command."""
