"""The rules as they are typed: what the game offers, and then its odds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import banco
from banco.amounts import written
from banco.errors import InputError
from banco.kinds import kind_of
from banco.kinds.base import Kind
from banco.present import figures
from banco.present.document import Block, Table, document
from banco.present.markup import cells
from banco.present.terminal import harmless
from banco.results.odds import Odds
from banco.rules.editing import game_text
from banco.workbench.jobs.forms import forms
from banco.workbench.jobs.switches import switches
from banco.workbench.jobs.views import Messages, View, card_view, command, html, load
from banco.workbench.requests import DesignRequest, RulesText

MINOR_COLUMNS = ("count", "1 in", "95% interval", "net", "kind")  # a phone has no room for them


def design(request: DesignRequest) -> Messages:
    rules = request.rules
    if request.changes:
        rules = RulesText(rules.name, game_text(load(rules, request.changes)))
    kind = kind_of(load(rules))
    yield {"game": _game_view(kind, rules)}
    odds = banco.odds(kind.game)
    if odds.outcomes:
        yield {"answer": _odds_view(kind, odds, [])}
        return
    # The edge is quick, and the distribution is not. The page shows each as it comes.
    yield {"answer": _odds_view(kind, replace(odds, notes=()), [])}
    yield {"answer": _odds_view(kind, banco.odds(kind.game, distribution=True), ["--distribution"])}


def _game_view(kind: Kind, rules: RulesText) -> View:
    game = kind.game
    return {
        "text": rules.text,
        "name": harmless(game.name),
        "about": harmless(game.about),
        "deck": [card_view(card) for card, copies in zip(game.deck.cards, game.deck.counts, strict=True) if copies],
        "forms": forms(kind),
        "switches": list(switches(kind)),
        "show": command("show", game),
    }


def _odds_view(kind: Kind, odds: Odds, flags: list[str]) -> View:
    blocks = [block for block in document(odds) if block.key != "title"]
    edges = {"House edge": odds.house_edge} if odds.house_edge is not None else {}
    return {
        "headlines": list(_headlines(odds)),
        "edges": edges | {f"Edge of {harmless(wager.name)}": -wager.ev for wager in odds.wagers or () if wager.side},
        "parts": [_part(kind, block) for block in blocks],
        "command": command("odds", kind.game, flags),
    }


def _part(kind: Kind, block: Block) -> View:
    if not isinstance(block, Table) or block.use == "csv":
        return {"html": html([block])}
    minor = [place for place, heading in enumerate(block.columns) if heading in MINOR_COLUMNS]
    return {"html": html([block]), "pays": list(_pay_fields(kind, block)), "minor": minor}


def _headlines(odds: Odds) -> Iterator[tuple[str, str, str]]:
    """Each is a label, a figure and a gloss."""
    if odds.house_edge is None:
        yield "possible hands", figures.whole(odds.total or 0).text, "counted exactly"
        yield "outcomes", figures.whole(len(odds.outcomes)).text, "with no pays, so no money figures"
        return
    edge, estimated = odds.house_edge, ", estimated" if odds.estimated else ""
    yield "house edge", figures.percent(edge).text, "the player has the edge" if edge < 0 else "of a stake, exact"
    yield "return to player", figures.percent(odds.rtp or 0).text, "in the long run"
    hits, deviation = odds.hit_frequency, odds.standard_deviation
    yield "hit frequency", "…" if hits is None else figures.percent(hits).text, f"won or pushed{estimated}"
    yield "standard deviation", "…" if deviation is None else figures.fixed(deviation, 4).text, f"stakes{estimated}"


def _pay_fields(kind: Kind, table: Table) -> Iterator[View]:
    """The cells of a table of outcomes, or of a wager's lines, that hold a pay which can be set."""
    wager = table.key.removeprefix("wager ") if table.key.startswith("wager ") else None
    if wager is None and (table.key != "outcomes" or kind.game.outline.wagers):
        return
    column = next((place for place, heading in enumerate(table.columns) if heading.startswith("pays")), None)
    with suppress(InputError):
        pays = kind.pays(wager)
        settable = {name: (key, net) for name, key, net in zip(pays.names, pays.keys, pays.nets, strict=False) if key}
        for place, row in enumerate(table.rows):
            name = cells(row)[0].text
            if column is not None and name in settable:
                key, net = settable[name]
                label = harmless(f"Pay of {name}" if wager is None else f"Pay of {name} on {wager}")
                yield {
                    "row": place,
                    "column": column,
                    "key": key,
                    "label": label,
                    "value": written(kind.game.pays(net)),
                }
