"""Answers by dealing, at speed."""
