"""Draw games: the player replaces any cards, once."""
