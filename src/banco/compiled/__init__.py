"""Rows compiled to look-up tables, shared by counting and dealing."""
