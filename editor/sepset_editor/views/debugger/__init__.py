"""The transport, and what a run shows: beliefs, messages, plots and verdicts."""
