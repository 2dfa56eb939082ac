"""Commands that build, check, repair and compare cluster graphs."""
