"""Pay tables: a dealt hand is paid by its row."""
