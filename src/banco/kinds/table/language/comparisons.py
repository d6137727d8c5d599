"""Comparisons: of numbers, of hands, of a hand with a row's name, and with a list."""

import ast
from typing import TYPE_CHECKING

from banco.errors import InputError, quote, suggest
from banco.kinds.table.language import terms as t
from banco.kinds.table.language.scope import type_of
from banco.kinds.table.language.terms import Relation, Term
from banco.ranking.ranking import Ranking

if TYPE_CHECKING:
    from banco.kinds.table.language.parser import Parser

_RELATIONS: dict[type[ast.cmpop], Relation] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}

# One side of a comparison, and its term. A row's name or a list has none until the other side is known.
Operand = tuple[ast.expr, Term | None]


def read_comparison(parser: "Parser", node: ast.Compare) -> Term:
    sides = [_operand(parser, side) for side in (node.left, *node.comparators)]
    links = []
    for left, sign, right in zip(sides, node.ops, sides[1:], strict=False):
        if isinstance(sign, ast.In | ast.NotIn):
            among = parser.made(_among(parser, left, right[0]))
            links.append(among if isinstance(sign, ast.In) else parser.made(t.Not(among)))
        elif type(sign) in _RELATIONS:
            links.append(_compare(parser, left, _RELATIONS[type(sign)], right))
        else:
            raise parser.text.error(node, "`is` has no meaning in a condition", "Write == or !=.")
    return links[0] if len(links) == 1 else t.And(tuple(links))


def row_named(name: str, ranking: Ranking) -> t.RowName:
    alike = [known for known in ranking.names if known.casefold() == name.casefold()]
    if name not in alike and len(alike) != 1:
        raise InputError(f"there is no row {quote(name)}", suggest(name, ranking.names))
    name = name if name in alike else alike[0]
    return t.RowName(name, ranking.names.index(name))


def _operand(parser: "Parser", node: ast.expr) -> Operand:
    return node, None if isinstance(node, ast.List | ast.Tuple) or _is_text(node) else parser.term(node)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _compare(parser: "Parser", left: Operand, relation: Relation, right: Operand) -> Term:
    if _is_text(right[0]) and left[1] is not None:
        first, second = _rows(parser, left[1], right[0])
    elif _is_text(left[0]) and right[1] is not None:
        second, first = _rows(parser, right[1], left[0])
    else:
        first, second = left[1] or parser.term(left[0]), right[1] or parser.term(right[0])
        wanted = type_of(first)
        if wanted == "cards" or (wanted == "a test" and relation not in ("==", "!=")):
            other = type_of(second)
            parser.checked(left[0], first, other if isinstance(other, Ranking) else "a number")
        parser.checked(right[0], second, wanted)
    return parser.made(t.Compare(first, relation, second))


def _rows(parser: "Parser", hand: Term, name: ast.expr) -> tuple[Term, Term]:
    assert isinstance(name, ast.Constant)
    if not isinstance(ranking := type_of(hand), Ranking):
        remedy = "Rate cards with hand(…), or ask for ranks as in count(player, ranks='A') > 0."
        raise parser.text.error(name, "text in quotes is a row's name, and only a hand compares with it", remedy)
    with parser.pointing_at(name):
        row = row_named(str(name.value), ranking)
    return parser.made(t.RowOf(hand)), parser.made(row)


def _among(parser: "Parser", left: Operand, listed: ast.expr) -> Term:
    if not isinstance(listed, ast.List | ast.Tuple) or not listed.elts:
        raise parser.text.error(listed, "`in` takes a list of one or more", "Write it like: third in [6, 7].")
    term = left[1] or parser.term(left[0])
    if isinstance(type_of(term), Ranking):
        return t.Or(tuple(_compare(parser, left, "==", _operand(parser, option)) for option in listed.elts))
    options = tuple(parser.typed(option, "a number") for option in listed.elts)
    return t.Among(parser.checked(left[0], term, "a number"), options)
