"""Blackjack as a counter sees it."""
