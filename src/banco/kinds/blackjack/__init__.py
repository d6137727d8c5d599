"""Blackjack, solved over every multiset of cards that the player and the bank can hold."""
