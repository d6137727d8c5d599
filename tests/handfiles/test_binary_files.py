import struct
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from banco import InputError
from banco.cards.notation import spell_hand
from banco.cards.parsing import parse_cards
from banco.handfiles.binary import pack, unpack

SUITS = ["cuori", "quadri", "fiori", "picche"]
HANDS = st.lists(st.tuples(st.integers(1, 13), st.sampled_from(SUITS)), min_size=1, max_size=8)


def structs(hand, length=7, *, suit_first=False, packed=False, order="<", filler=b"\0"):
    """What `fwrite` leaves for `char suit[length]`."""
    room = length if packed else -(-length // 4) * 4
    fields = [
        (struct.pack(f"{order}i", number), (f"{suit}\0".encode() + filler * room)[:room]) for number, suit in hand
    ]
    return b"".join(suit + number if suit_first else number + suit for number, suit in fields)


def read(data, record_size=0):
    return spell_hand(unpack(data, "a.bin", record_size), "it")


def words(hand):
    return ", ".join(f"{number} {suit}" for number, suit in hand)


LAYOUTS = st.fixed_dictionaries(
    {
        "length": st.sampled_from([7, 8, 10, 15, 20, 60]),
        "suit_first": st.booleans(),
        "packed": st.booleans(),
        "order": st.sampled_from("<>"),
        "filler": st.sampled_from([b"\0", b"\xcc", b"he\0", b"\x7f\xff\x01"]),
    }
)


@given(HANDS, LAYOUTS)
def test_every_layout_is_read(hand, layout):
    assert read(structs(hand, **layout)) == words(hand)


@given(HANDS)
def test_the_usual_layout_is_written(hand):
    assert pack(parse_cards(words(hand)), "it") == structs(hand)


@given(HANDS.filter(lambda hand: len(hand) > 1), LAYOUTS, st.sampled_from([(14, "cuori"), (0, "fiori"), (3, "coppe")]))
def test_a_damaged_card_never_passes_for_filler(hand, layout, damaged):
    size = len(structs([damaged], **layout))
    with pytest.raises(InputError, match=f"record 2, at byte {size}: '?(14|0|coppe)"):
        read(structs([hand[0], damaged, *hand[2:]], **layout))


@pytest.mark.parametrize("length", [*range(17, 24), *range(25, 35)])
def test_a_file_that_is_cut_off_is_refused(length):
    with pytest.raises(
        InputError, match=f"record {length // 12 + 1}, at byte {length // 12 * 12}: the file is cut off"
    ):
        read(structs([(1, "picche"), (8, "quadri"), (2, "cuori")])[:length])


def test_the_record_size_can_be_given():
    data = structs([(1, "cuori")], 20, filler=b"fiori\0")
    with pytest.raises(InputError):
        read(data)
    assert read(data, 24) == "1 cuori"


def test_only_an_unusual_layout_is_named(cli, tmp_path):
    (tmp_path / "usual.bin").write_bytes(structs([(1, "cuori")]))
    (tmp_path / "odd.BIN").write_bytes(structs([(2, "cuori")], 10, order=">"))
    ran = cli("judge", "blackjack-duel", "usual.bin", "odd.BIN")
    assert ran.err == "banco: odd.BIN: read as 16-byte records, the number first, big-endian\n"


@given(HANDS, LAYOUTS, st.integers(0, 99), st.integers(0, 9), st.binary(max_size=9))
def test_any_bytes_give_cards_or_an_input_error(hand, layout, place, lost, inserted):
    data = structs(hand, **layout)
    data = data[:place] + inserted + data[place + lost :]
    with suppress(InputError):
        assert len(unpack(data, "a.bin")) <= len(data) // 11


@pytest.mark.parametrize("damaged", [(0, "spade"), (99, "hearts")])
def test_a_card_with_both_fields_wrong_does_not_pass_for_filler(damaged):
    with pytest.raises(InputError, match=r"record 2, at byte 12|the start of another card"):
        read(structs([(10, "cuori"), damaged]))


def test_an_integer_and_a_pointer_in_the_filler_are_rubbish():
    hand = [(10, "cuori"), (9, "fiori")]
    assert read(structs(hand, 20, filler=b"\0\0\x01\0\0\0\x70\xd3\x12\x9a")) == words(hand)


def test_text_is_not_taken_for_a_cut_off_file():
    with pytest.raises(InputError, match=r"extension \.txt"):
        read(b"Ah Kd\n")
