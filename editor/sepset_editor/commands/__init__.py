"""Everything that a gesture, key or control can ask for. See `table`."""
