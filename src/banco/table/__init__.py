"""One deal at a time, in plain Python."""
