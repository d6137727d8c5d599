"""Answers by counting."""
