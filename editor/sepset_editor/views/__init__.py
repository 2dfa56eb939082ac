"""The page's HTML and plots, made from the session after every command."""
