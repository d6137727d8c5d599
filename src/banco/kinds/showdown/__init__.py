"""Showdowns: hand against hand."""
