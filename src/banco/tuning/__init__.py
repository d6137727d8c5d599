"""Pay tables for a house edge."""
