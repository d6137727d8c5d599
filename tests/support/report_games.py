"""Small games of every kind, and their reports, each computed once."""

import json
import tempfile
from functools import cache
from pathlib import Path

import banco

HOSTILE = [
    "<script>alert(1)</script>",
    "=1+1",
    "[bold]",
    "$x$ and $\\frac{",
    "_x",
    "同花大順",
    "<r><t>x</t></r>",
    "{{ 7*7 }}",
    "{=1+1}",
    "http://example.com/",
    "bell\x07\x1b[31m",
    "W" * 200,
]
TITLE = "</title><img src=x onerror=alert(1)>"

ODD_WAGER = {"side": True, "lines": [{"name": "=1+1", "if": "high(player) == 13", "pays": 11}]}

GAMES = {
    "paytable": ("pair-plus", {}),
    "no pays": ("poker", {}),
    "showdown": ("simple-poker", {"play.rounds": 50}),
    "draw": ("jacks-or-better", {"deck.ranks": "T-A", "deck.suits": ["c", "d", "h"], "play.rounds": 50}),
    "splits": ("blackjack", {"play.rounds": 50}),
    "many hands": (
        "jacks-or-better",
        {"deck.ranks": "T-A", "deck.suits": ["c", "d", "h"], "plays": 5, "play.rounds": 50},
    ),
    "wagers": ("casino-war", {"wagers.tie.stake": 0.5, 'wagers."=it\'s <b>[1/2]"': ODD_WAGER, "play.rounds": 50}),
    "no splits": ("blackjack-duel", {"play.rounds": 50}),
}


def hostile_game(folder):
    """Its counts are past 2^53."""
    rows = [
        f'{{ name = {json.dumps(name)}, groups = [{{ size = 3, ranks = "{rank}" }}], pays = {20 - place} }}'
        for place, (name, rank) in enumerate(zip(HOSTILE, "AKQJT9876543", strict=True))
    ]
    text = f"name = '{TITLE}'\nabout = '=2+2'\ncards = 5\ndeck.copies = 101\nhands = [{', '.join(rows)}]\n"
    path = Path(folder, "hostile.toml")
    path.write_text(text + "[play]\nrounds = 50\ncurrency = '<i>'\n")
    return path


@cache
def report_of(kind):
    """The Report, and the bytes of its page."""
    with tempfile.TemporaryDirectory() as folder:
        game = hostile_game(folder) if kind == "hostile" else banco.load_game(*GAMES[kind])
        page = Path(folder, "report.html")
        return banco.report(game, page, sample="200k"), page.read_bytes()


KINDS = [*GAMES, "hostile"]


WITH_DECISIONS = ("draw", "many hands", "wagers", "splits", "no splits")
