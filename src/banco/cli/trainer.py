"""`play --interactive`: a person takes the decisions, and is told what each mistake costs."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator

from banco.cards.card import Hand
from banco.cards.notation import spell
from banco.cards.parsing import parse_cards
from banco.cli.output import terminal
from banco.errors import InputError, quote
from banco.present import figures
from banco.present.document import Block, Cell, Note, Tone
from banco.present.layouts.advice import move, situation
from banco.present.layouts.match import round_cells, standing
from banco.present.terminal import harmless
from banco.results.advice import Advice, Option
from banco.results.match import Round
from banco.rules.game import Game

# The letters of the strategy chart.
_KEYS = {"s": "stand", "h": "hit", "d": "double", "p": "split", "r": "surrender"}


class Trainer:
    def __init__(self, game: Game, *, aside: bool) -> None:
        self.game, self.aside = game, aside  # aside: standard output is kept for JSON or CSV
        self.costs: list[float] = []
        self._in_round = False

    def train(self, rounds: Iterable[Round]) -> Iterator[Block]:
        for _ in self.watch(rounds):
            pass
        mistakes = figures.plural(sum(map(bool, self.costs)), "mistake")
        yield Note(f"{mistakes} in {figures.plural(len(self.costs), 'decision')} cost {sum(self.costs):.4f} stakes.")

    def watch(self, rounds: Iterable[Round]) -> Iterator[Round]:
        for played in rounds:
            cells = {key: c.text if isinstance(c, Cell) else c for key, c in round_cells(self.game, played).items()}
            hands = [
                f"{cells[f'{side}cards']} ({cells[f'{side}hand']})"
                for side in ("", "bank's ")
                if f"{side}hand" in cells
            ]
            after = standing(self.game, played.player, played.bank)
            self._open_round()
            self._say(f"Round {played.round}: {' against '.join(hands)}. Net {cells['net']}; {after}.", "strong")
            self._in_round = False
            yield played

    def choose(self, advice: Advice) -> Option | None:
        self._open_round()
        self._say(situation(advice))
        while (answer := self._ask(_prompt(advice))) not in ("q", "quit", "exit"):
            try:
                option = _hold(advice, answer) if advice.options[0].hold is not None else _move(advice, answer)
            except InputError as error:
                self._say(f"  {error.cause}. {error.remedy}", "yellow")
                continue
            self.costs.append(option.cost)
            if option.cost:
                best = move(advice, advice.options[0])
                self._say(f"  That mistake costs {option.cost:.4g} stakes. Best is to {best}.", "red")
            else:
                self._say(f"  Right: {move(advice, option)} is worth {option.ev:+.4f}.", "green")
            return option
        return None

    def _open_round(self) -> None:
        if not self._in_round:
            self._say("")
        self._in_round = True

    def _ask(self, prompt: str) -> str:
        self._say(f"  {prompt}, or q to quit: ", end="")
        line = sys.stdin.buffer.readline(1000).decode(sys.stdin.encoding, "replace") if sys.stdin else ""
        if not line or not sys.stdin.isatty():
            self._say(line.strip())
        return line.strip().lower() if line else "q"

    def _say(self, text: str, tone: Tone = "plain", end: str = "\n") -> None:
        text = terminal().paint(harmless(text), "plain" if self.aside else tone)
        print(text, end=end, file=sys.stderr if self.aside else sys.stdout, flush=True)


def _prompt(advice: Advice) -> str:
    if advice.options[0].hold is not None:
        cards = "  ".join(f"[{n}] {spell(card, advice.game.play.notation)}" for n, card in enumerate(advice.cards, 1))
        return f"{cards}  Hold which? Numbers, cards, all, none"
    offered = {option.move for option in advice.options}
    return ", ".join(f"{name} ({key})" for key, name in _KEYS.items() if name in offered)


def _move(advice: Advice, answer: str) -> Option:
    for option in advice.options:
        if option.move == _KEYS.get(answer, answer):
            return option
    raise InputError(f"{quote(answer)} is not a move here", "Type one of the words, or its letter.")


def _hold(advice: Advice, answer: str) -> Option:
    wanted = Counter(_held_cards(advice, answer.removeprefix("hold").strip()))
    for option in advice.options:
        if Counter(option.hold) == wanted:
            return option
    raise InputError(f"{quote(answer)} is not part of this hand", "Type the cards to keep, or their numbers.")


def _held_cards(advice: Advice, answer: str) -> Hand:
    if answer in ("", "0", "none", "all"):
        return advice.cards if answer == "all" else ()
    numbered = {str(number): card for number, card in enumerate(advice.cards, 1)}
    if set(answer) <= {*numbered, " ", ","}:
        return tuple(card for number, card in numbered.items() if number in answer)
    if answer.replace(" ", "").replace(",", "").isdecimal():
        raise InputError(f"{quote(answer)} is not a choice", f"The cards have the numbers 1 to {len(numbered)}.")
    return parse_cards(answer, advice.game.deck)
