"""How long work reports its progress and its notices, without knowing who listens."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None, str], AbstractContextManager[Advance]]

log = logging.getLogger("banco")


@contextmanager
def _unseen(label: str, total: int | None, unit: str) -> Iterator[Advance]:
    yield lambda steps: None


display: ContextVar[Display] = ContextVar("display", default=_unseen)


def track(label: str, total: int | None, unit: str = "") -> AbstractContextManager[Advance]:
    """Work of `total` steps: call what this yields with the steps done since the last call."""
    return display.get()(label, total, unit)
