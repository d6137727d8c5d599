"""Rounds dealt from a real shoe, at speed."""
