"""The pages' templates. Whatever they are given is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from banco.present.markup import markup
from banco.present.terminal import harmless


def template(name: str) -> Template:
    loader = FileSystemLoader(Path(__file__).parent)
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters |= {"markup": lambda block: Markup(markup(block)), "harmless": harmless}
    return jinja.get_template(name)
