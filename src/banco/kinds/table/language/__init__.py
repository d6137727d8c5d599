"""Conditions: users' text, parsed into a typed tree and never run as code."""
