"""Card counting, for any game that is dealt from a shoe."""
