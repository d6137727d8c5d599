"""What counting cards wins."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlayIndex:
    """A departure from the chart. The move named is the one made at the index or above."""

    name: str  # such as "hard 16 v T: stand", or "insurance"
    index: int
    gain: float  # in units per 100 rounds dealt
