"""Every command on every built-in game, and what must hold for all games."""

import csv
import io
import math
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import banco
from banco.cli.main import COMMANDS
from banco.results.odds import net_chances
from banco.rules.sources import built_in_names

GAMES = built_in_names()


def arguments_for(command, game):
    size = game.outline.cards or 2
    cards = [str(card) for card in banco.shuffle(game, seed=1).cards]
    first, second = " ".join(cards[:size]), " ".join(cards[size : 2 * size])
    if command == "tune":  # an edge that can be had: the present one
        return ["--edge", f"{100 * (banco.odds(game).house_edge or 0):.3f}%"]
    return {
        "compare": ["pair-plus"],
        "play": ["--rounds", 5],
        "rate": [first],
        "judge": [first, second],
        "advise": [first] + ([] if game.outline.cards else ["--up", cards[size]]),
        "risk": ["--player", 10, "--bank", 10, "--rounds", 50],
        "simulate": ["--rounds", 1000],
        "report": ["-o", "report.xlsx", "--rounds", 50],
    }.get(command, [])


def why_not(command, game):
    """Words of the refusal, where the question has no meaning."""
    if command in ("advise", "strategy") and game.kind in ("paytable", "showdown"):
        return "no decisions"
    if command in ("play", "risk", "tune") and game.kind == "paytable" and game.rules.nets is None:
        return "--set kind=showdown"
    return "pay" if command == "tune" and game.kind in ("showdown", "blackjack") else None


@pytest.mark.parametrize("command", [command for command in COMMANDS if command not in ("games", "convert")])
@pytest.mark.parametrize("name", GAMES)
def test_each_cell_works_or_says_why_not(cli, name, command):
    game = banco.load_game(name)
    line = [command, name, *arguments_for(command, game)]
    if words := why_not(command, game):
        ran = cli(*line)
        assert (ran.status, ran.out) == (2, "")
        assert words in ran.err
        return
    assert cli(*line, "--json").json
    if command == "report":
        assert Path("report.xlsx").stat().st_size > 2000
    # The slow commands' other forms are tried on a few games, which cover every kind.
    if command not in ("report", "strategy") or name in (
        "pair-plus",
        "simple-poker",
        "blackjack-duel",
        "jacks-or-better",
    ):
        assert cli(*line, "--notation", "de").out.count("\n") >= 2
        header, *rows = csv.reader(io.StringIO(cli(*line, "--csv").out))
        assert {len(row) for row in rows} == {len(header)}


@pytest.mark.parametrize("name", GAMES)
def test_counts_add_up(name):
    game = banco.load_game(name)
    odds, deals = banco.odds(game, distribution=True), math.comb(game.deck.size, game.outline.cards)
    assert sum(outcome.probability for outcome in odds.outcomes) == pytest.approx(1, abs=1e-12)
    if game.outline.cards:
        draws = [math.comb(game.deck.size - game.outline.cards, drawn) for drawn in range(game.outline.cards + 1)]
        per_deal = {"paytable": 1, "showdown": draws[-1], "draw": math.lcm(*draws)}[game.kind]
        assert sum(outcome.count for outcome in odds.outcomes) == odds.total == deals * per_deal
    if odds.ev is not None:
        assert float(sum(net * chance for net, chance in net_chances(odds).items())) == pytest.approx(odds.ev, abs=1e-9)
        assert odds.win + odds.push + odds.lose == pytest.approx(1)


@pytest.mark.parametrize("name", GAMES)
def test_simulation_fits_the_exact_odds(name):
    assert banco.simulate(name, rounds="8M", seed=1).p_value > 1e-4


@pytest.mark.parametrize("name", GAMES)
def test_money_and_cards_are_conserved(name):
    game = banco.load_game(name)
    if game.kind == "paytable" and game.rules.nets is None:
        game = banco.load_game(game, {"kind": "showdown"})
    stock = Counter(banco.shuffle(game, seed=1).cards)
    for seed in range(5):
        match, player = banco.play(game, player="7.5", bank=12, rounds=60, seed=seed), Fraction(15, 2)
        for number, played in enumerate(match.rounds, 1):
            assert 1 <= player < 19.5
            player += played.net
            assert (played.round, played.player, played.bank) == (number, player, Fraction(39, 2) - player)
            assert 0 <= player <= 19.5
            assert Counter(played.cards + (played.bank_cards or ())) <= stock
        assert match.end == ("player broke" if player < 1 else "bank broke" if player == 19.5 else "round limit")
        assert match.end != "round limit" or len(match.rounds) == 60
