"""From a table game's file to its checked rules."""
