"""The layout of each result, in a module named like its module in `results`."""
