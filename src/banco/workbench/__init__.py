"""The workbench: a second face on the public functions, in the browser."""
