"""The editor as a Panel component. This is the user's Python, and none of it is in the page."""
