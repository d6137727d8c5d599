"""The chart that a person can learn, and its exact value."""
