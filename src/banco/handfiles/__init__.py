"""Files of hands: text, tables, JSON and C structs."""
