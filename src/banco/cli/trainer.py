"""`play --interactive`: a person takes the decisions, and is told what each mistake costs."""

import sys
from collections.abc import Iterable, Iterator

from banco.cli.output import terminal
from banco.errors import InputError
from banco.kinds.base import Kind
from banco.present import figures
from banco.present.document import Block, Note, Tone
from banco.present.layouts.advice import move, situation
from banco.present.layouts.match import round_in_words, standing
from banco.present.terminal import harmless
from banco.results.advice import Advice, Option
from banco.results.match import Round


class Trainer:
    def __init__(self, kind: Kind, *, aside: bool) -> None:
        self.kind, self.game = kind, kind.game
        self.aside = aside  # aside: standard output is kept for JSON or CSV
        self.costs: list[float] = []
        self._in_round = False

    def train(self, rounds: Iterable[Round]) -> Iterator[Block]:
        for _ in self.watch(rounds):
            pass
        mistakes = figures.plural(sum(map(bool, self.costs)), "mistake")
        yield Note(f"{mistakes} in {figures.plural(len(self.costs), 'decision')} cost {sum(self.costs):.4f} stakes.")

    def watch(self, rounds: Iterable[Round]) -> Iterator[Round]:
        for played in rounds:
            net = figures.cash(played.net, self.game.play, signed=True).text
            after = standing(self.game, played.player, played.bank)
            self._open_round()
            self._say(f"Round {played.round}: {round_in_words(self.game, played)}. Net {net}; {after}.", "strong")
            self._in_round = False
            yield played

    def choose(self, advice: Advice) -> Option | None:
        self._open_round()
        self._say(situation(advice))
        while (answer := self._ask(self.kind.prompt(advice))) not in ("q", "quit", "exit"):
            try:
                option = self.kind.read_answer(advice, answer)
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
