"""The inspectors in which the model and its graphs are edited."""
