from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

import banco
from banco import InputError
from banco.cards.notation import spell_hand
from banco.cards.parsing import parse_cards
from banco.present.words import deck_in_words

LANDS = """cards = 7
deck.cards = { land = 24, "lightning bolt" = 4, other = 32 }
hands = [{ name = "keep", groups = [{ size = 2, ranks = ["land"] }], pays = 0.1 }]
"""


@pytest.fixture
def lands(tmp_path):
    (tmp_path / "g.toml").write_text(LANDS)
    return tmp_path / "g.toml"


def deck_of(**keys):
    changes = {f"deck.{key}": value for key, value in keys.items()}
    return banco.load_game("poker", {"cards": 1, "hands": [{"name": "any"}], **changes}).deck


def letters(text, deck=None):
    return " ".join(map(str, parse_cards(text, deck, suitless=True)))


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("3xQh", "Qh Qh Qh"),
        ("A 2X5 K,2x10", "A 5 5 K T T"),
        ("2 × Pik As 2x 7♥", "As As 7h 7h"),
        ("0x5 6", "6"),
        ("2xknight:moon", "knight:moon knight:moon"),
        ("six of hearts 2xJoker", "6h Joker Joker"),
    ],
)
def test_a_count_repeats_the_next_card(text, cards):
    assert letters(text) == cards


@pytest.mark.parametrize("text", ["2x", "2x, 5", "2xAK", "2xAhKd", "2x3x5", "2x11", "10001x5", "9" * 5000 + "x5"])
def test_a_doubtful_count_is_refused(text):
    with pytest.raises(InputError):
        letters(text)


def test_seen_cards_may_be_counted():
    assert banco.odds("pair-plus", seen="0xQh 1xKd").total == comb(51, 3)
    assert banco.advise("blackjack", "T 6", up="T", seen="12x5").seen == parse_cards("5 " * 12, suitless=True)


def test_a_counted_deck_has_hypergeometric_odds(lands):
    def keeps(**known):
        odds = banco.odds(lands, **known)
        return odds.outcomes[0].count, odds.total

    assert keeps() == (comb(60, 7) - comb(36, 7) - 24 * comb(36, 6), comb(60, 7))
    assert keeps(holding="Land, lightning bolt", seen="3xland 2 x other") == (comb(53, 5) - comb(33, 5), comb(53, 5))


def test_a_counted_deck_is_written_by_name_in_every_command(cli, lands):
    hand = "2xland lightning bolt 4xother"
    cards = ["land", "land", "lightning bolt", "other", "other", "other", "other"]
    for name in ("h.txt", "h.csv", "h.json"):
        cli("convert", hand, name, "--game", lands)
        assert cli("rate", lands, name, "--json").json["hands"][0]["cards"] == cards
    assert cli("judge", lands, hand, "7xother", "--json").json["winner"] == 1
    assert cli("shuffle", lands, "--seed", 1).out.count("lightning bolt") == 4
    assert "land" in cli("play", lands, "--seed", 1, "--rounds", 3).out
    words = "The deck has 60 cards, without suits: 24 × land, 4 × lightning bolt and 32 × other."
    assert deck_in_words(banco.load_game(lands)) == words


@pytest.mark.parametrize(
    ("changes", "hand", "message"),
    [
        (["deck.suits=c d h s"], "", "deck.suits: it clashes with deck.cards"),
        (["deck.ranks=2-A"], "", "deck.ranks: it clashes"),
        (["deck.copies=2"], "", "deck.copies: it clashes"),
        (["deck.cards.land=-1"], "", "names with their copies"),
        (["deck.cards.LAND=1"], "", "listed twice"),
        (["deck.cards.joker=1"], "", "deck.jokers"),
        (["deck.cards={}"], "", "a deck needs cards"),
        (["deck.cards.land=10000"], "", "Lower deck.cards"),
        (['hands=[{name="red", suits="h"}]'], "", "have no suits"),
        ([], "6xland lnad", "Did you mean 'land'"),
        ([], "6xland land:h", "this deck has none"),
        ([], "5xlightning bolt 2xland", "raise deck.cards.lightning bolt"),
    ],
)
def test_what_clashes_with_a_counted_deck_is_named(lands, changes, hand, message):
    with pytest.raises(InputError, match=message):
        banco.rate(banco.load_game(lands, changes), hand)


NAMES = ["1", "10", "12", "A", "As", "queen", "red dragon", "dragon", "2x4", "x", "x-ray", "Urza's Saga", "C#", "Ö"]


@given(st.lists(st.sampled_from(NAMES), min_size=1, unique=True))
def test_any_names_read_back(names):
    deck = deck_of(cards=dict.fromkeys(names, 2))
    assert parse_cards(spell_hand(deck.cards, "letters"), deck) == deck.cards
    assert parse_cards(f"2x{deck.cards[0]}", deck) == (deck.cards[0], deck.cards[0])


def test_a_deck_of_one_suit_needs_none():
    assert letters("4T4K, queen 7:x", deck_of(suits=["x"])) == "4:x T:x 4:x K:x Q:x 7:x"
    assert letters("pawn queen of hearts, queen", deck_of(suits="h", ranks=["pawn", "queen"])) == (
        "pawn:h queen:h queen:h"
    )
