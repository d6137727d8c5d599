"""The maths report: its sections as blocks, and those as a web page or a workbook."""

from banco.results.report import Report

SUFFIXES = (".html", ".htm", ".xlsx")


def render(report: Report, suffix: str) -> bytes:
    """The content of a file whose name ends in `suffix`. Each form loads only its own libraries."""
    if suffix == ".xlsx":
        from banco.present.report import workbook

        return workbook.render(report)
    from banco.present.report import page

    return page.render(report)
