"""The workbench: a page in the browser, over the public functions."""
