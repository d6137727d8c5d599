from fractions import Fraction

import pytest
from blackjack_oracle import NAMES, Oracle, RunsOut, points, small_game, small_games
from hypothesis import example, given, reject, settings

import banco
from banco import InputError, load_game
from banco.kinds.blackjack.hands import hand_of
from banco.kinds.blackjack.solution import solve

ALL_RESPLITS = {"resplit_aces": True, "hit_split_aces": True}


def game(**rules):
    copies = rules.pop("copies", 6)
    return load_game("blackjack", {"deck.copies": copies} | {f"rules.{key}": value for key, value in rules.items()})


def values(advice):
    return {option.move: option.ev for option in advice.options}


# The values with nine places or more are those of Eric Farmer's analyser.
@pytest.mark.parametrize(
    ("rules", "ev", "within"),
    [
        ({}, -0.004028702361154, 1e-12),
        ({"copies": 1, "resplit_aces": True}, 0.002134711215894, 1e-12),
        ({"copies": 1, "split_hands": 1}, -0.003334915962808, 1e-12),
        ({"copies": 1, "surrender": "early"}, 0.007968460965315, 1e-12),
        ({"copies": 4, "hit_soft_17": True, "resplit_aces": True, "surrender": "late"}, -0.004108548422835, 1e-12),
        (
            {"copies": 2, "hit_soft_17": True, "double": "9-11", "double_after_split": False, "split_hands": 2},
            -0.006656431179208,
            1e-12,
        ),
        ({"copies": 8, "hit_soft_17": True, "peek": False}, -0.00756, 2e-5),
    ],
)
def test_published_values(rules, ev, within):
    assert banco.odds(game(**rules)).ev == pytest.approx(ev, abs=within)


def test_the_duel():
    odds = banco.odds("blackjack-duel")
    assert odds.ev == pytest.approx(-0.24676556517249582, abs=1e-14)
    assert odds.win - odds.lose == pytest.approx(odds.ev, abs=1e-14)
    assert odds.push == 0


def test_a_shoe_without_fives():
    assert banco.odds(game(copies=1), seen="5 5 5 5").ev == pytest.approx(0.036554612641475, abs=1e-12)


@settings(max_examples=25)
@given(small_games())
@example(small_game("888888TTTTTTTTTT33A"))
@example(small_game("AAAAAAA99TTTTTTTTTTTT", ALL_RESPLITS))
@example(small_game("AAAAAAA88TTTTTTTTTTT", {"peek": False, "resplit_aces": True, "split_hands": 3}, "bank"))
@example(small_game("6666666555TTTTTTTTTT", {"hit_soft_17": True}, "player"))
def test_every_move_is_worth_what_brute_force_finds_and_just_the_same_shoes_run_out(small):
    oracle = Oracle(small)
    try:
        ev = oracle.ev()
    except RunsOut:
        with pytest.raises(InputError, match=r"runs? out"):
            solve(small)
        return
    solution = solve(small)
    assert solution.ev == pytest.approx(ev, abs=1e-12)
    for up, hand, _ in oracle.openings():
        expected = {move: oracle.value(up, hand, move) for move in oracle.legal(hand)}
        assert solution.by_up[up - 1].ranked(hand_of(pips - 1 for pips in hand)) == pytest.approx(expected, abs=1e-12)


def test_one_card_decides_whether_a_shoe_runs_out():
    assert banco.odds(small_game("T" * 10)).ev == 0
    with pytest.raises(InputError, match=r"9 cards can run out .* splits T T into 4 hands(.|\n)*split_hands=3"):
        banco.odds(small_game("T" * 9))
    with pytest.raises(InputError, match=r"4 cards can run out .* holds T T"):
        banco.odds(small_game("T" * 4, {"split_hands": 1}))
    with pytest.raises(InputError, match="before the bank has its two cards"):
        banco.advise(small_game("2349"), "2 3 4", up="9")


def test_a_huge_shoe_nears_the_endless_one():
    def bank_busts(hard, ace):
        total = hard + 10 * (ace and hard <= 11)
        draws = (min(rank, 10) for rank in range(1, 14))
        return total > 21 if total >= 17 else sum(bank_busts(hard + pips, ace or pips == 1) for pips in draws) / 13

    stand = values(banco.advise(game(copies=192), "T 6", up="6"))["stand"]
    assert stand == pytest.approx(2 * bank_busts(6, False) - 1, abs=3e-4)


def test_advice_is_given_that_the_bank_has_no_natural():
    advice = banco.advise(game(copies=1), "8 8", up="A")
    expected = {"split": -0.317635356303, "hit": -0.494905391674, "stand": -0.643531885807, "double": -0.989810783348}
    assert values(advice) == pytest.approx(expected, abs=1e-11)
    assert list(values(advice)) == list(expected)
    assert [option.cost for option in advice.options] == pytest.approx(
        [expected["split"] - v for v in expected.values()]
    )


def test_aces_that_cannot_split_are_a_soft_twelve():
    advice = banco.advise(game(copies=100, split_hands=1), "A A", up="6")
    assert (advice.hand, list(values(advice))) == ("soft 12", ["hit", "double", "stand"])
    assert values(advice)["hit"] == pytest.approx(0.18595, abs=1e-3)


def test_a_drawn_21_loses_to_a_natural_and_ties_with_an_ordinary_21():
    shoe = "777A" + "T" * 12
    assert values(banco.advise(small_game(shoe, {"peek": False}), "7 7 7", up="A")) == {"stand": -1}
    assert values(banco.advise(small_game(shoe, {"natural_pays": False}), "7 7 7", up="A")) == {"stand": 0}


def test_a_bank_that_is_sure_of_its_natural():
    advice = banco.advise(small_game("A" + "T" * 8), "T T", up="A")
    assert set(values(advice).values()) == {-1}
    assert "Every card left" in advice.notes[0]


def test_a_natural_only_stands():
    assert values(banco.advise("blackjack", "A K", up="T")) == {"stand": 1.5}
    assert values(banco.advise(game(copies=1, peek=False), "A K", up="T")) == {"stand": pytest.approx(1.5 * 46 / 49)}


def test_early_surrender_can_be_best_though_it_shows_the_lower_value():
    advice = banco.advise(game(surrender="early"), "3 3", up="A")
    surrender, hit = advice.options[:2]
    assert (surrender.move, surrender.ev, hit.move) == ("surrender", -0.5, "hit")
    natural = 96 / 309
    assert hit.ev > -0.5
    assert hit.cost == pytest.approx(-0.5 - (hit.ev * (1 - natural) - natural))
    assert "before the bank peeks" in advice.notes[0]


def test_seen_cards_are_as_good_as_removed():
    removed = load_game("blackjack", {"deck.copies": 1, "deck.remove": "5c 5d Kh"})
    assert (
        banco.advise(game(copies=1), "8 8", up="6", seen="5 5 K").options
        == banco.advise(removed, "8 8", up="6").options
    )


@pytest.mark.parametrize("held", [(8,), (1,), (8, 8), (1, 10), (3, 8)])
def test_holding_is_the_value_of_the_rounds_that_start_so(held):
    small = small_game("88888TTTTTTTTTT33AA", {"split_hands": 3})
    oracle, total, whole = Oracle(small), 0, 0
    for up, hand, chance in oracle.openings():
        weight = chance * (hand == held if len(held) == 2 else hand.count(held[0]))
        total += weight * max(oracle.value(up, hand, move) for move in oracle.legal(hand))
        whole += weight
    assert banco.odds(small, holding=" ".join(NAMES[pips] for pips in held)).ev == pytest.approx(total / whole)


def test_the_distribution_with_splits_is_given_only_when_asked_for():
    plain, full = banco.odds("blackjack"), banco.odds("blackjack", distribution=True)
    assert (plain.outcomes, plain.variance, plain.estimated) == ((), None, False)
    assert (full.ev, full.estimated) == (plain.ev, True)
    assert sum(outcome.probability for outcome in full.outcomes) == pytest.approx(1, abs=1e-12)
    assert sum(outcome.probability * outcome.net for outcome in full.outcomes) == pytest.approx(plain.ev, abs=1e-12)
    natural = next(outcome for outcome in full.outcomes if outcome.net == Fraction(3, 2))
    assert natural.probability == pytest.approx(2 * 24 * 96 / (312 * 311) * (1 - 2 * 23 * 95 / (310 * 309)))
    assert natural.probability_low is None
    assert all(o.probability_low <= o.probability <= o.probability_high for o in full.outcomes if o is not natural)


def test_a_split_of_the_last_cards_of_a_rank_has_a_distribution():
    odds = banco.odds(game(copies=1), holding="8 8", seen="8 8", distribution=True)
    assert sum(outcome.probability * outcome.net for outcome in odds.outcomes) == pytest.approx(odds.ev)
    assert max(outcome.net for outcome in odds.outcomes if outcome.probability) == 4


def test_the_chart_is_the_published_one():
    strategy = banco.strategy("blackjack")

    def row(part, name):
        return " ".join(strategy.chart[part][name].values())

    assert row("hard", "11") == "Dh Dh Dh Dh Dh Dh Dh Dh Dh H"
    assert row("hard", "12") == "H H S S S H H H H H"
    assert row("hard", "16") == "S S S S S H H H H H"
    assert row("soft", "18") == "S Ds Ds Ds Ds S S H H H"
    assert row("pairs", "4") == "H H H P P H H H H H"
    assert row("pairs", "9") == "P P P P P S P P S S"
    assert [(d.cards, d.up, d.chart, d.best) for d in strategy.departures] == [(("T", "2"), "4", "stand", "hit")]
    assert 0 < strategy.best_ev - strategy.ev < 1e-4


@settings(max_examples=12)
@given(small_games(least=16, most=20))
def test_the_chart_is_worth_what_reading_it_brings(small):
    try:
        strategy = banco.strategy(small)
    except InputError:
        reject()
    moves = {"S": "stand", "H": "hit", "D": "double", "P": "split", "R": "surrender"}

    def read(up, hand, legal):
        part, row = "soft" if points(hand) > sum(hand) else "hard", str(points(hand))
        if len(hand) == 2 and hand[0] == hand[1] and legal == oracle.legal(hand):
            part, row = "pairs", NAMES[hand[0]]
        code = strategy.chart[part][row][NAMES[up]].upper()
        return next((moves[letter] for letter in code if moves[letter] in legal), "stand")

    oracle = Oracle(small, read)
    assert strategy.ev == pytest.approx(oracle.ev(), abs=1e-12)


def test_the_chart_as_text_and_csv(cli):
    arguments = ("strategy", "blackjack", "--set", "deck.ranks=5-A", "--set", "rules.surrender=late")
    text, table = cli(*arguments).out, cli(*arguments, "--csv").out.splitlines()
    assert "Rh  surrender if allowed, or else hit" in text
    assert "8,8    P" in text
    assert table[0] == "part,hand,5,6,7,8,9,T,A"
    assert "hard,20,S,S,S,S,S,S,S" in table


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["advise", "blackjack", "T 6"], "--up"),
        (["advise", "blackjack", "T", "--up", "6"], "at least two cards"),
        (["advise", "blackjack", "T 6 9", "--up", "6"], "bust with 25"),
        (["advise", "blackjack-duel", "A A A A", "--up", "A"], "4"),
        (["odds", "blackjack", "--matching"], "no rows"),
        (["odds", "blackjack", "--holding", "2 3 4"], "banco advise"),
    ],
)
def test_impossible_questions(cli, arguments, message):
    ran = cli(*arguments)
    assert ran.status == 2
    assert message in ran.err
