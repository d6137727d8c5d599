"""Table games: steps that deal cards and offer moves, and wagers that are settled at the end."""
