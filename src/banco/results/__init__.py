"""The frozen answers that the public functions return."""
