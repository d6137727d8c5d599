import unicodedata
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from banco import Card, InputError, load_game
from banco.cards.card import JOKER, RANKS, SUITS, Notation
from banco.cards.checking import check_size, to_faces
from banco.cards.deck import Deck
from banco.cards.notation import spell, spell_hand
from banco.cards.parsing import as_hand, parse_cards
from banco.cards.vocabulary import RANK_WORDS, SUIT_WORDS

NOTATIONS = get_args(Notation)
CARDS = [Card(rank, suit) for rank in RANKS for suit in SUITS]


def letters(text, deck=None, **options):
    return " ".join(map(str, parse_cards(text, deck, **options)))


def deck_of(ranks, suits):
    return Deck(tuple(ranks), tuple(suits), (1,) * (len(ranks) * len(suits)) + (0,))


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("Ah Td 10d 10D KS joker", "Ah Td Td Td Ks Joker"),
        ("A♥ 10♦ ♠K Q♧ 7♥️ 9 ♣", "Ah Td Ks Qc 7h 9c"),
        ("🂡🂽 🃏 🃋 🃞", "As Qh Joker Jd Kc"),
        ("ace of hearts 10 of diamonds Queen Spades", "Ah Td Qs"),
        ("Kreuz As Kreuz-Ass Kreuzbube Karo 7", "Ac Ac Jc 7d"),
        ("HERZ KÖNIG Pik Koenig Pik Sieben", "Kh Ks 7s"),
        ("Eichel Ober; Grün Unter; Schellen Daus; Rot 10; Treff Fünf; Laub Acht", "Qc Js Ad Th 5c 8s"),
        (unicodedata.normalize("NFD", "Grün\xa0König"), "Ks"),
        ("12 cuori 1 picche Asso di Picche re di fiori fante quadri", "Qh As As Kc Jd"),
        ("as de pique Roi de Cœur, dame de trefle 7 carreau", "As Kh Qc 7d"),
        ("as de corazones, Reina de Picas, diez de tréboles, comodín", "Ah Qs Tc Joker"),
        ("ás de copas, valete de paus, três de ouros, rei de espadas", "Ah Jc 3d Ks"),
        ("harten aas, Schoppenvrouw, klaverentien, boer van ruiten", "Ah Qs Tc Jd"),
        ("0H 11c 12d13s 14h ACE_OF_SPADES", "Th Jc Qd Ks Ah As"),
        ("D6, HK s10 CAH13", "6d Kh Ts Ac Kh"),
        ("Pik As", "As"),
        ("Herz As As", "Ah As"),
        ("AhKd10c", "Ah Kd Tc"),
        ("Ah-Kd\t2c;3c–4c", "Ah Kd 2c 3c 4c"),
        ("['Ah', \"Kd\"] (“2c”)", "Ah Kd 2c"),
        (" , ", ""),
    ],
)
def test_every_form_is_read(text, cards):
    assert letters(text) == cards


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ah Xh", "'Xh' is not a card"),
        ("1h", "'1h' is not a card"),
        ("c1", "Write A or 14"),
        ("15h", "'15h' is not a card"),
        ("AhS3", "'AhS3' is not a card"),
        ("AhK", "'AhK' is not a card"),
        ("14 cuori", "Numbers run from 1"),
        ("3 coppe", "'3 coppe'"),
        ("Herz, As", "'Herz' is not a card"),
        ("König Herz", "suit comes first"),
        ("A 7", "'A' has no suit"),
        ("🂬", "knight"),
    ],
)
def test_what_is_no_card_is_quoted(text, message):
    with pytest.raises(InputError, match=message):
        parse_cards(text)


def test_blackjack_cards_need_no_suit():
    assert letters("A 7, 10,6 AK jack As 1 8 cuori", suitless=True) == "A 7 T 6 A K J As A 8h"


@pytest.mark.parametrize("text", ["11", "12", "16", "A ♥ 7", "A♥7"])
def test_what_reads_two_ways_is_refused(text):
    with pytest.raises(InputError):
        parse_cards(text, suitless=True)


def test_the_notations_print_as_documented():
    assert [spell(Card("A", "h"), name) for name in NOTATIONS] == ["Ah", "A♥", "ace of hearts", "Herz As", "1 cuori"]
    assert spell_hand(parse_cards("7d Kc"), "de") == "Karo Sieben, Kreuz König"
    assert spell_hand(parse_cards("Td Kc"), "symbols") == "10♦ K♣"


@pytest.mark.parametrize("notation", NOTATIONS)
def test_whatever_is_printed_reads_back(notation):
    hand = (*CARDS, JOKER, *map(Card, RANKS))
    assert parse_cards(spell_hand(hand, notation), suitless=True) == hand


OWN_NAMES = st.lists(
    st.sampled_from(
        ["1", "10", "7", "A", "T", "queen", "Dame", "red dragon", "dragon", "C#", "o'ni", "x-ray", "h", "Ö"]
    ),
    min_size=1,
    unique=True,
)


@given(OWN_NAMES, OWN_NAMES, st.sampled_from(NOTATIONS))
def test_cards_of_a_games_own_read_back(ranks, suits, notation):
    deck = deck_of(ranks, suits)
    assert parse_cards(spell_hand(deck.cards, notation), deck) == deck.cards


def test_own_names_take_any_case_and_standard_forms():
    deck = deck_of(["1", "10", "red dragon", "knight"], ["h", "full moon"])
    assert letters("RED dragon:Full Moon 10h 1 cuori knight:♥ 🂼", deck) == (
        "red dragon:full moon 10:h 1:h knight:h knight:h"
    )
    with pytest.raises(InputError, match="Did you mean 'knight'"):
        parse_cards("knigt:h", deck)


def test_a_decks_own_numbers_come_before_the_usual_ones():
    assert letters("0h 14h h12", deck_of([str(number) for number in range(15)], "h")) == "0:h 14:h 12:h"


PIECES = st.sampled_from([*RANK_WORDS, *SUIT_WORDS, *" ,-:|'[\n\ufe0f", "of", "di", "🂬", "İ", "ſ", "²"]) | st.text()


@given(st.lists(PIECES, max_size=8).map("".join), st.booleans(), st.booleans())
def test_any_text_gives_cards_or_an_input_error(text, suitless, own):
    deck = deck_of(["7", "knight"], ["h", "moon"]) if own else None
    try:
        hand = parse_cards(text, deck, suitless=suitless)
    except InputError as error:
        assert error.cause and error.remedy
    else:
        assert parse_cards(spell_hand(hand, "letters"), deck, suitless=suitless) == hand


def test_a_hand_may_be_text_a_card_or_a_list():
    assert as_hand("Ah Kd") == as_hand(["Ah", Card("K", "d")]) == (*as_hand(Card("A", "h")), Card("K", "d"))
    for value in (None, True, b"Ah", ["Ah", 7.5], {"Ah": 1}):
        with pytest.raises(InputError, match="is not a card"):
            as_hand(value)


@pytest.mark.parametrize(
    ("cards", "message"),
    [("2h", "no Herz Zwei"), ("Kh Kh", "Herz König is there twice"), ("Joker", "deck.jokers")],
)
def test_a_card_is_checked_against_the_deck(cards, message):
    with pytest.raises(InputError, match=message):
        to_faces(parse_cards(cards), load_game("skat-poker").deck, "de")


def test_a_card_without_a_suit_takes_what_is_left():
    deck = load_game("blackjack-duel").deck

    def faces(text):
        return to_faces(parse_cards(text, suitless=True), deck, "letters")

    assert [str(deck.cards[face]) for face in faces("A Ac")] == ["Ad", "Ac"]
    assert len(set(faces("10 " * 12 + "K K K Kh"))) == 16
    for text in ("A A A A Ah", "10 " * 16 + "J"):
        with pytest.raises(InputError, match="too many"):
            faces(text)


def test_the_size_of_a_hand_is_checked():
    with pytest.raises(InputError, match="2 cards where this game needs 5"):
        check_size(parse_cards("Ah Kd"), 5, "letters")
