"""The report as one web page that needs no other file."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from banco.present.document import Block, Table
from banco.present.markup import markup
from banco.present.report.charts import figures
from banco.present.report.headlines import headlines
from banco.present.report.plotting import house_style
from banco.present.report.sections import finding, sections
from banco.present.terminal import harmless
from banco.results.report import Report
from banco.rules.command_line import change_texts


def render(report: Report) -> bytes:
    loader = FileSystemLoader(Path(__file__).parent)
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters |= {"markup": lambda block: Markup(markup(block)), "harmless": harmless, "opening": _opening}
    with house_style():
        drawn = figures(report)
    page = jinja.get_template("page.html").render(
        report=report,
        changes=list(change_texts(report.game)),
        headlines=headlines(report),
        finding=finding(report),
        sections=sections(report),
        figures=drawn,
    )
    return page.encode()


def _opening(blocks: list[Block]) -> int:
    """How many blocks come before a section's charts: its words, its first table and the notes to that."""
    tables = [place for place, block in enumerate(blocks) if isinstance(block, Table)]
    return tables[1] if len(tables) > 1 else len(blocks)
