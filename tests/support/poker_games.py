"""Games of the poker family on small decks, made at random: stud, hold'em and one hand alone, with awkward extras."""

import random

import tomlkit
from table_games import PAYS, game_from

from banco.errors import InputError

ROWS = [
    {"name": "royal", "run": 2, "same": "suit", "ranks": "K-A", "suits": "h"},
    {"name": "quads", "groups": [4]},
    {"name": "big flush", "size": 4, "same": "suit"},
    {"name": "trips", "groups": [3]},
    {"name": "flush", "size": 3, "same": "suit"},
    {"name": "one colour", "size": 4, "same": "colour"},
    {"name": "two pair", "groups": [2, 2]},
    {"name": "straight", "run": 3},
    {"name": "suited", "run": 2, "same": "suit"},
    {"name": "pair", "groups": [2]},
]
# Ways to spell a test, from a plain test, a sign and a row or hand.
ABOUT_THE_BANK = [
    "{0}",
    "{0}",
    "{0} or count(b, ranks='A') * count(b, ranks='K') > 0",
    "theirs {1} {2} and (high(b) > 1 or bet('play') > 1)",
    "mine {1} (theirs if low(b) > 1 else hand('Ah Ks'))",
    "max(theirs, hand('Kh Ks')) {1} mine",
    "points(b) + count(p, suits='h') > 12 or theirs {1} {2}",
]
# The piles in the order dealt, where | is a decision and a capital is a hidden card. Then the two hands.
FAMILIES = [
    ("pp BB | f | t |", "p + f + t", "b + f + t"),
    ("pp BB ff | t", "p + f + t", "b + f + t"),
    ("p B | ff | t |", "p + f + t", "b + f + t"),
    ("f | pp | bb", "p + f", "b + f"),
    ("ppp BBB |", "p", "b"),
    ("ppp u BB |", "p", "u + b"),
    ("pp b | p | bbb", "p", "b"),
    ("u pp | BB T |", "p + t", "u + b"),
    ("pp | | BB U f", "p + f", "u + b + f"),
    ("pp u | BB", "p", "b"),
    ("pp bb f", "p + f", "b + f"),
    ("pp | f | f | t", "p + f + t", None),
    ("pp | f | t", "p + f", "p + t"),
]


def random_poker_game(seed, most_cards=12):
    dice = random.Random(f"poker {seed}")
    while True:
        try:
            game = game_from(tomlkit.dumps(_game(dice, *FAMILIES[seed % len(FAMILIES)])))
        except InputError:
            continue
        if 8 <= game.deck.size <= most_cards:
            return game


def _game(dice, deals, mine, theirs):
    ranks = dice.choice(["K A", "Q K A", "Q K A", "J Q K A"])
    deck = {"ranks": ranks, "suits": dice.choice(["c d h s", "c d h s", "c h s", "h s"]).split()}
    extras = {"copies": 2, "jokers": 1, "wild": ranks[0], "add": "Ah", "remove": "Ks"}
    deck |= {key: value for key, value in extras.items() if dice.random() < 0.12}
    rows = [row for row in ROWS if row["name"] == "pair" or dice.random() < (0.2 if "suits" in row else 0.5)]
    names = [row["name"] for row in rows]
    steps, shown, piles = [], [], []
    for deal in deals.split():
        if deal == "|":
            steps.append(_choice(dice, shown, names))
            continue
        pile = deal[0].lower()
        steps.append({"deal": len(deal), "to": pile, "hidden": deal.isupper()})
        piles.append(pile)
        shown += [pile] if deal.islower() else []
    hands = ["mine", "theirs", "min(mine, theirs)"] if theirs else ["mine"]
    wagers = {"ante": {"stake": dice.choice([1, 2])}, "play": {}, "bonus": {"on": "ante"}}
    wagers = {name: keys | {"lines": _lines(dice, hands, names, piles)} for name, keys in wagers.items()}
    if dice.random() < 0.6:
        test = _test(dice, piles, names)
        keys = dice.choice([{"side": True}, {}])
        wagers["extra"] = {"stake": 1, **keys, "lines": [{"if": test, "pays": dice.choice(PAYS)}]}
    return {
        "kind": "table",
        "deck": deck,
        "hands": rows,
        "tiebreak": dice.choice(["ranks", "ranks", "ranks", "none"]),
        "compared": dice.choice([2, 3, 5]),
        "steps": steps,
        "let": {"mine": f"hand({mine})"} | ({"theirs": f"hand({theirs})"} if theirs else {}),
        "wagers": wagers,
    }


def _choice(dice, shown, names):
    moves = [{"move": "check"}, {"move": "fold", "fold": True}, {"move": "pull", "bet": {"ante": -0.5}}]
    moves = dice.sample(moves, dice.randint(1, 2))
    for size in dice.sample([1, 2, 3], dice.randint(1, 2)):
        move = {"move": f"{size}x", "bet": {"play": size}}
        moves.append(move | ({"if": _test(dice, shown, names)} if dice.random() < 0.25 else {}))
    dice.shuffle(moves)
    when = dice.choice([None, None, "bet('play') == 0", "bet('play') == 0", _test(dice, shown, names)])
    return {"choose": moves} | ({"if": when} if when else {})


def _lines(dice, hands, names, piles):
    def bar():
        return dice.choice([f"'{dice.choice(names)}'", "hand('Ah Ks')", "hand('Kh Ks Ah')", "hand('Ah')"])

    def sign():
        return dice.choice(["<", "<=", ">", ">=", "==", "!="])

    tests = [f"{dice.choice(hands)} {sign()} {bar()}"]
    if "theirs" in hands:
        tests[0] = dice.choice(ABOUT_THE_BANK if "b" in piles else ["{0}"]).format(tests[0], sign(), bar())
        tests += [dice.choice(["mine > theirs", "not theirs >= mine", "max(mine, theirs) != theirs"]), "mine == theirs"]
    lines = [{"name": f"line {number}", "if": test, "pays": dice.choice(PAYS)} for number, test in enumerate(tests)]
    by = {"by": dice.choice(hands), "pays": {name: dice.choice(PAYS) for name in names[:3]}}
    lines.append(by | ({"if": f"mine {sign()} theirs"} if "theirs" in hands else {}))
    return dice.sample(lines, dice.randint(max(1, len(lines) - 2), len(lines)))


def _test(dice, piles, names):
    cards = " + ".join(sorted(set(dice.choices(piles, k=2))))
    return dice.choice(
        [
            f"hand({cards}) >= '{dice.choice(names)}'",
            f"hand({cards}) > hand('Ah Ks')",
            f"count({cards}, ranks='A') > 0",
            f"count({cards}, suits='h') == 1",
            f"high({cards}) - low({cards}) > bet('play')",
            f"total({cards}) > 20",
        ]
    )
