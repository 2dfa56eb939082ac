"""Keeping and exporting documents, the examples, and the generators with their results."""
