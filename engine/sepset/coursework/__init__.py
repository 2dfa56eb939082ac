"""Exercises that a teacher sets in a document, and the marking of what comes back."""
