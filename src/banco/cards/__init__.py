"""Cards, decks, and the ways people write and store them."""
