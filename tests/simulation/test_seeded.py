"""A seed gives the same rounds in every release. `tests/stored` holds that for some games, and this for the rest."""

import pytest

import banco

# The capital after 40 rounds of `play`, and the net of 100,000 simulated ones in twentieths.
DEALT = [
    ("baccarat", {}, "101", -18909),
    ("casino-war", {}, "96", -59680),
    ("sette-e-mezzo", {}, "90", -322240),
    ("three-card-poker", {}, "115", -89580),
    ("mississippi-stud", {}, "77", -54480),
    ("spanish-21", {}, "111", -5570),
    ("jacks-or-better", {"plays": 10}, "197/2", -23184),
]


@pytest.mark.parametrize(("game", "changes", "played", "dealt"), DEALT)
def test_a_seed_deals_as_it_always_has(game, changes, played, dealt):
    game = banco.load_game(game, changes)
    assert str(banco.play(game, rounds=40, seed=7).rounds[-1].player) == played
    assert sum(hits.count * hits.net for hits in banco.simulate(game, rounds=100_000, seed=7).outcomes) * 20 == dealt


def test_a_seed_counts_as_it_always_has():
    found = banco.count("blackjack", tags="hi-lo", trigger=2, rounds=100_000, seed=7)
    assert (found.shoes, round(found.bet_share * found.rounds)) == (2316, 14710)
