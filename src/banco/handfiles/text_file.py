"""A text file with a hand a line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from banco.cards.parsing import is_blank
from banco.handfiles.card_columns import counts_lines
from banco.handfiles.headers import names_cards
from banco.handfiles.pages import Page
from banco.handfiles.parser import BAR, HandParser
from banco.handfiles.titles import BANK, PLAYER, read_titles

_LINES_SAMPLED = 50
_LEADING_NUMBER = re.compile(r"^[ \t]*[(\[]?(\d{1,9})[)\]:]?(?=[\s,;|])", re.MULTILINE)


def has_header(page: Page, parser: HandParser) -> bool:
    """Whether a file that is not named as a table begins like one."""
    remark = page.text.partition("\n")[0]
    if parser.players == 2 and remark.startswith("#") and _names_the_player_first(remark):
        return True
    cells = re.split(r"[,;\t|]", next(_filled_lines(_without_comments(page, parser)), ""))
    return names_cards(cells, parser) and not parser.count(",".join(cells))


def _names_the_player_first(line: str) -> bool:
    """`# player | bank` is a header, for the sides would be swapped without it."""
    return [(title.holds, title.side) for title in read_titles(line.split(BAR))] == [("cards", PLAYER), ("cards", BANK)]


def line_pages(pages: Iterator[Page], parser: HandParser) -> Iterator[Page]:
    """The lines without their comments, and without their numbers if they are numbered."""
    pages = (_without_comments(page, parser) for page in pages)
    first = list(islice(pages, 1))
    lines = list(islice(_filled_lines(first[0]), _LINES_SAMPLED)) if first else []
    numbers = [found for found in map(_LEADING_NUMBER.match, lines) if found]
    hands = [parser.cards_in(found.string[found.end() :]) for found in numbers]
    marked = all(found[0].endswith((")", "]", ":")) for found in numbers)
    if lines and len(numbers) == len(lines) and counts_lines([found[1] for found in numbers], hands, parser, marked):
        return (replace(page, text=_LEADING_NUMBER.sub("", page.text)) for page in chain(first, pages))
    return chain(first, pages)


def _filled_lines(page: Page) -> Iterator[str]:
    return (found[0] for found in re.finditer(".+", page.text) if not is_blank(found[0]))


def _without_comments(page: Page, parser: HandParser) -> Page:
    if "#" not in page.text:
        return page
    in_names = parser.deck and "#" in "".join(parser.deck.ranks + parser.deck.suits)
    return replace(page, text=re.sub(r"(?<!\S)#(?!\S*:).*" if in_names else "#.*", "", page.text))
