"""Draw games, such as video poker."""
