"""Rows over a deck: their plain reading, and the tables that they compile to."""
