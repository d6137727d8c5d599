"""What `count` is asked. Whatever is None is left to banco."""

from dataclasses import dataclass
from fractions import Fraction

from banco.counting.ramps import Ramp, ramp_text
from banco.counting.tags import Tags, tags_text


@dataclass(frozen=True)
class Tactics:
    cut: int | None = None
    tags: Tags | None = None
    ramp: Ramp | None = None
    spread: int | None = None  # of the ramp to be chosen; without it, a trigger is
    indices: bool = False
    bankroll: Fraction | None = None  # in stakes

    def flags(self, tags: Tags, cut: int) -> str:
        """All that changes what is dealt and won."""
        flags = [f'--tags "{tags_text(tags.by_name(), tags.deck)}"', f"--cut {cut}"]
        if self.ramp:
            steps = self.ramp.steps
            flags.append(f'--ramp "{ramp_text(steps)}"' if self.ramp.below else f"--trigger {min(steps)}")
        if self.spread:
            flags.append(f"--spread {self.spread}")
        if self.indices:
            flags.append("--indices")
        return " ".join(flags)
