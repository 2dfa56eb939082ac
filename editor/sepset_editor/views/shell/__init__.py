"""The frame of the page, and what floats over it."""
