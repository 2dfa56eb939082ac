"""Pure functions from a document to the next. Each owns its cascades."""
