"""What the canvas shows, as plain data: painters turn the session into marks."""
