"""The pages' templates. Whatever they are given is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from banco import __version__
from banco.present.markup import markup
from banco.present.terminal import harmless


def template(name: str) -> Template:
    loader = FileSystemLoader(Path(__file__).parent)
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters |= {"markup": lambda block: Markup(markup(block)), "harmless": harmless, "css_text": _css_text}
    return jinja.get_template(name, globals={"version": __version__})


def _css_text(text: str) -> str:
    """For a string in a style sheet, where HTML's escapes mean nothing."""
    return "".join(letter if letter.isalnum() else f"\\{ord(letter):x} " for letter in text)
