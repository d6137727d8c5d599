"""The exact solver. It is NumPy alone, so that `advise` and `odds` need not wait for Numba to load."""
