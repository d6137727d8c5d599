"""A match that can wait, between two rounds or at a decision, for the page's next request."""

import threading
from array import array
from collections import deque
from collections.abc import Mapping, Sequence
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any

from banco import progress
from banco.api.play import sit_down, stacked_pile
from banco.api.terms import match_terms
from banco.errors import InputError, quote, suggest
from banco.kinds.base import Kind
from banco.results.advice import Advice, Option
from banco.results.match import Round

ROUNDS_KEPT = 20


class Sitting:
    """A kind asks for a move by calling back from the middle of its round. So that round waits on a thread."""

    def __init__(self, kind: Kind, given: Mapping[str, Any]) -> None:
        """`given` has flags of `banco play`."""
        self.interactive = "interactive" in given
        self.pile = stacked_pile(kind.game, given.get("shuffler", "fair"), given.get("seed"), given.get("top"))
        terms = match_terms(kind.game, given.get("player"), given.get("bank"), given.get("rounds"))
        self.ledger = sit_down(kind, terms, self.pile, self._choose if self.interactive else None)
        self.capitals = array("d", [float(self.ledger.player)])  # the player's, from the start
        self.latest: deque[Round] = deque(maxlen=ROUNDS_KEPT)
        self.made: list[Option] = []
        self.this_round: list[tuple[Advice, Option]] = []
        self.waiting: Advice | None = None
        self._rounds = iter(self.ledger)
        self._events: SimpleQueue[Advice | Round | Exception | None] = SimpleQueue()
        self._choices: SimpleQueue[Option | None] = SimpleQueue()

    @property
    def dealt(self) -> int:
        return self.ledger.played + (self.waiting is not None)

    def leads_to(self, dealt: int | None, moves: Sequence[str]) -> bool:
        """Whether a match with this history has passed through the present state."""
        made = [option.move for option in self.made]
        return (dealt is None or dealt >= self.dealt) and list(moves[: len(made)]) == made

    def advance(self, dealt: int | None, moves: Sequence[str]) -> None:
        """Play on until so many rounds are begun, or a move is needed that is not among `moves`."""
        with progress.track("Playing", dealt or self.ledger.terms.rounds, "rounds") as step:
            while True:
                if self.waiting and len(moves) > len(self.made):
                    self._move(self.waiting, moves[len(self.made)])
                elif not self.waiting and self.dealt != dealt and self.ledger.end == "stopped":
                    self._deal()
                    step(1)
                else:
                    return

    def leave(self) -> None:
        self._choices.put(None)

    def _deal(self) -> None:
        self.this_round = []
        if self.interactive:
            threading.Thread(target=copy_context().run, args=[self._play_round], daemon=True).start()
        else:
            self._play_round()
        self._wait()

    def _move(self, advice: Advice, move: str) -> None:
        offered = {option.move: option for option in advice.options}
        if move not in offered:
            raise InputError(f"{quote(move)} is not a move here", suggest(move, offered))
        self.made.append(offered[move])
        self.this_round.append((advice, offered[move]))
        self._choices.put(offered[move])
        self._wait()

    def _wait(self) -> None:
        event = self._events.get()
        if isinstance(event, Exception):
            raise event
        self.waiting = event if isinstance(event, Advice) else None
        if isinstance(event, Round):
            self.latest.append(event)
            self.capitals.append(float(event.player))

    def _play_round(self) -> None:
        try:
            self._events.put(next(self._rounds, None))
        except Exception as error:
            self._events.put(error)

    def _choose(self, advice: Advice) -> Option | None:
        self._events.put(advice)
        return self._choices.get()
