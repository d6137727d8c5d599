"""A text file with a hand a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, takewhile

from banco.cards.parsing import is_blank
from banco.handfiles.card_columns import counts_lines
from banco.handfiles.headers import names_cards
from banco.handfiles.pages import Page
from banco.handfiles.parser import BAR, HandParser
from banco.handfiles.titles import BANK, PLAYER, read_titles, sides_named
from banco.progress import log

_LINES_SAMPLED = 50
_SIGN_OF_ITS_OWN = re.compile(r" *[\t,;-] *[^\t,;\s-]+ [^\t,;-]+")
_FIRST_NUMBER = re.compile(r"^[ \t]*[(\[]?(\d{1,9})(?: ?[)\]]|:)?(?=[\s,;|])", re.MULTILINE)
_LAST_NUMBER = re.compile(r"[ \t,;(\[]([-+]?\d+(?:\.\d+)?)[ \t)\]]*$", re.MULTILINE)


def has_header(page: Page, parser: HandParser) -> bool:
    """Whether a file that is not named as a table begins like one."""
    if parser.players == 2 and any(map(_names_the_player_first, _first_remarks(page))):
        return True
    cells = re.split(r"[,;\t|]", next(_filled_lines(_without_comments(page, parser)), ""))
    return names_cards(cells, parser) and not parser.count(",".join(cells))


def _names_the_player_first(line: str) -> bool:
    """`# player | bank` is a header, for the sides would be swapped without it."""
    return [(title.holds, title.side) for title in read_titles(line.split(BAR))] == [("cards", PLAYER), ("cards", BANK)]


def line_pages(pages: Iterator[Page], parser: HandParser, name: str) -> Iterator[Page]:
    """The lines without their comments, and without a counter before their cards or a score after them."""
    first = next(pages)
    for remark in _first_remarks(first) if parser.players == 2 else ():
        if sides_named(remark) == [PLAYER, BANK] and "1" not in remark:
            remedy = f"If it is the player's, begin the file with the line: player {BAR} bank"
            log.warning("%s: a remark names the player first, but a line's first hand is the bank's\n%s", name, remedy)
    pages = (_without_comments(page, parser) for page in chain([first], pages))
    lines = list(islice(_filled_lines(_without_comments(first, parser)), _LINES_SAMPLED))
    uncounted = [_FIRST_NUMBER.sub("", line) for line in lines]
    if _end_in_scores(uncounted, parser):
        log.warning("%s: the number that ends each line is left out", name)
        lines, pages = [_LAST_NUMBER.sub("", line) for line in lines], _without(_LAST_NUMBER, pages)
    return _without(_FIRST_NUMBER, pages) if _begin_with_counter(lines, parser) else pages


def _end_in_scores(lines: Sequence[str], parser: HandParser) -> bool:
    """Whether each line is cards with suits and then a number, and the numbers cannot all be cards."""
    scores = [found for found in map(_LAST_NUMBER.search, lines) if found]
    if not 1 < len(scores) == len(lines) or all(parser.count(found[1]) for found in scores):
        return False
    hands = [parser.cards_in(found.string[: found.start()]) for found in scores]
    return all(len(hand) > 1 and all(card.suit for card in hand) for hand in hands)


def _begin_with_counter(lines: Sequence[str], parser: HandParser) -> bool:
    numbers = [found for found in map(_FIRST_NUMBER.match, lines) if found]
    if not lines or len(numbers) < len(lines):
        return False
    hands = [parser.cards_in(found.string[found.end() :]) for found in numbers]
    if all(line.startswith("[1] ") for line in lines):  # as R prints a vector
        return True
    return counts_lines([found[1] for found in numbers], hands, parser, set_apart=all(map(_is_set_apart, numbers)))


def _is_set_apart(number: re.Match[str]) -> bool:
    """`(1) T 6` is, and `1 - T 6`, where a sign follows the number that does not stand between the cards."""
    mark, rest = number[0][-1], number.string[number.end() :]
    return bool(_SIGN_OF_ITS_OWN.fullmatch(rest)) if mark.isdecimal() else mark not in rest


def _without(pattern: re.Pattern[str], pages: Iterator[Page]) -> Iterator[Page]:
    return (replace(page, text=pattern.sub("", page.text)) for page in pages)


def _first_remarks(page: Page) -> list[str]:
    return list(takewhile(lambda line: line.startswith("#"), _filled_lines(page)))


def _filled_lines(page: Page) -> Iterator[str]:
    return (found[0] for found in re.finditer(".+", page.text) if not is_blank(found[0]))


def _without_comments(page: Page, parser: HandParser) -> Page:
    if "#" not in page.text:
        return page
    in_names = parser.deck and "#" in "".join(parser.deck.ranks + parser.deck.suits)
    return replace(page, text=re.sub(r"(?<!\S)#(?!\S*:).*" if in_names else "#.*", "", page.text))
