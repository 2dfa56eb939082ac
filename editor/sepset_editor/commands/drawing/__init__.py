"""Commands that draw and edit the model and its graphs."""
