"""The debugger's state and logic, with no screen: the run, what it says, and where it stops."""
