"""Results as terminal text, CSV, HTML and workbooks."""
