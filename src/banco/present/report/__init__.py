"""The maths report: its sections as blocks, and those as a web page or a workbook."""
