"""Judging one hand against another."""

from collections import Counter
from dataclasses import replace

from banco.api.forms import hand_form
from banco.api.loading import GameLike, load_game
from banco.cards.card import PIPS, total
from banco.errors import InputError, at
from banco.files import FilePath
from banco.handfiles.form import Deal, Form
from banco.handfiles.hand_file import label
from banco.handfiles.reading import HandLike, names_a_file, one_hand, read_file
from banco.kinds import kind_of
from banco.kinds.base import Scoring
from banco.results.judge import Deals, Verdict

PUSH = 0
TIE_GOES_TO = {"bank": 1, "player": 2, "push": PUSH}


def judge(
    game: GameLike,
    first: HandLike,
    second: HandLike,
    *,
    columns: str | None = None,
    record_size: int | str | None = None,
) -> Verdict:
    """Say who wins, in a game of any kind. `first` is player 1, the bank, and a tie goes as the game's `ties` says.

    Each hand is typed, a list of cards or the path of a file. `columns` and `record_size` are as for `rate`.
    """
    loaded = load_game(game)
    form = hand_form(loaded, columns, record_size)
    hands, places = [], []
    for player, hand in enumerate((first, second), 1):
        is_file = names_a_file(hand, form)
        places.append(label(str(hand)) if is_file else f"player {player}")
        with at("" if is_file else places[-1]):
            hands.append(one_hand(hand, form))
    with at(" and ".join(places)):
        deal = form.check(*hands)
    scoring = kind_of(loaded).scoring()
    ahead, (bank, player_side) = _ahead(scoring, deal), map(scoring.side, deal.hands, deal.faces)
    return Verdict(loaded, ahead or TIE_GOES_TO[loaded.ties], ahead == PUSH, (bank, player_side))


def _ahead(scoring: Scoring, deal: Deal) -> int:
    """The player with the better hand, before any rule for ties. Player 1 is the bank."""
    first, second = (scoring.strength(deal.hands[side], deal.faces[side], bank=not side) for side in (0, 1))
    return PUSH if first == second else 1 if first > second else 2


def judge_deals(game: GameLike, file: FilePath, *, columns: str | None = None) -> Deals:
    """Count who wins the deals of a file, or of standard input for "-". Memory does not grow with the file.

    A line holds player 1's cards and then player 2's, after a `|` where hands have no fixed size.
    """
    loaded = load_game(game)
    wins: Counter[int] = Counter()
    scoring, rater = kind_of(loaded).scoring(), None
    for batch in read_file(file, replace(hand_form(loaded, columns), players=2)):
        if isinstance(batch, Deal):
            wins[_ahead(scoring, batch) or TIE_GOES_TO[loaded.ties]] += 1
            continue
        from banco.ranking.rating import Rater

        assert scoring.ranking  # only hands of a fixed size are read in bulk
        rater = rater or Rater(scoring.ranking)
        first, second = rater.strengths(batch[:, : scoring.size]), rater.strengths(batch[:, scoring.size :])
        for side, won in ((1, first > second), (2, first < second), (TIE_GOES_TO[loaded.ties], first == second)):
            wins[side] += int(won.sum())
    return Deals(loaded, wins.total(), {"1": wins[1], "2": wins[2], "push": wins[PUSH]})


def points(hand: HandLike) -> int:
    """The blackjack total of a hand: pictures are 10, and one ace is 11 where that does not pass 21."""
    cards = one_hand(hand, Form(suitless=True))
    for card in cards:
        if card.rank not in PIPS:
            raise InputError(f"{card} has no blackjack value", "Give cards of the standard ranks, 2 to A.")
    return total(cards)
