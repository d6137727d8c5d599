"""A long run's finished blocks, kept in a JSON file."""

import os
from dataclasses import dataclass, replace
from typing import Annotated

import msgspec

from banco.amounts import written
from banco.errors import InputError, at
from banco.files import FilePath, check_writable, write_atomically
from banco.rules import toml
from banco.rules.building import build_game
from banco.rules.editing import game_text
from banco.rules.game import Game, Source
from banco.simulation.jobs import Job, Tally
from banco.simulation.matches import Matches
from banco.simulation.running import Done

FORMAT = 1
LARGEST_FILE = 2**24
_ELSEWHERE = "It was left as it is. Give another file name, or delete this one to start again."


class _Version(msgspec.Struct):
    banco_checkpoint: int


class _Saved(_Version):
    game: str  # the game file's text: unlike a hash of banco's own data, it means the same to a later release
    seed: Annotated[int, msgspec.Meta(ge=0)]
    terms: str | None  # of the matches; None in a run of rounds
    block_size: int
    blocks: Annotated[int, msgspec.Meta(ge=0)]
    tally: Tally


@dataclass
class Checkpoint:
    path: FilePath
    game: Game

    def __post_init__(self) -> None:
        with at(os.fspath(self.path)):
            self._saved = self._read() if os.path.isfile(self.path) else None
            if self._saved and _rules(build_game(toml.parse(self._saved.game), Source())) != _rules(self.game):
                raise InputError("this checkpoint is of another game, or of other rules or pays", _ELSEWHERE)
        check_writable(self.path)
        self._text = game_text(self.game)

    @property
    def seed(self) -> int | None:
        return self._saved.seed if self._saved else None

    def resume(self, job: Job) -> Done:
        if not (saved := self._saved):
            self.save(job, Done())
            return Done()
        if problem := _mismatch(saved, job):
            raise InputError(f"this checkpoint {problem}", _ELSEWHERE, os.fspath(self.path))
        return Done(saved.blocks, saved.tally)

    def save(self, job: Job, done: Done) -> None:
        if not self._saved or done.blocks > self._saved.blocks:
            self._saved = _Saved(FORMAT, self._text, job.seed, _terms(job), job.block_size, done.blocks, done.tally)
            write_atomically(self.path, msgspec.json.encode(self._saved) + b"\n")

    def _read(self) -> _Saved | None:
        try:
            with open(self.path, "rb") as file:
                data = file.read(LARGEST_FILE).removeprefix(b"\xef\xbb\xbf")
            if not data:  # as mktemp leaves it
                return None
            if (version := msgspec.json.decode(data, type=_Version).banco_checkpoint) > FORMAT:
                cause = f"this checkpoint is in format {version}, and this banco reads up to format {FORMAT}"
                raise InputError(cause, "Please upgrade banco.")
            return msgspec.json.decode(data, type=_Saved)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise InputError("this is not a banco checkpoint, or it is damaged", _ELSEWHERE) from None
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", _ELSEWHERE) from None


def _rules(game: Game) -> Game:
    """The game without what cannot change a count."""
    return replace(game, name="", about="", play=type(game.play)())


def _terms(job: Job) -> str | None:
    if not isinstance(job, Matches):
        return None
    bank = "unlimited" if job.terms.bank is None else written(job.terms.bank)
    return f"--player {written(job.terms.player)} --bank {bank} --rounds {job.terms.rounds or 'unlimited'}"


def _mismatch(saved: _Saved, job: Job) -> str | None:
    done, tally = saved.blocks * saved.block_size, saved.tally
    if saved.seed != job.seed:
        return f"is of a run with seed {saved.seed}, not {job.seed}"
    if saved.terms != _terms(job):
        return f"is of a run of matches with {saved.terms}" if saved.terms else "is of a run of rounds, not matches"
    sample = job.tally(job.chunks(0), 0) if done else tally
    shaped = len(tally.counts) == len(sample.counts) and len(tally.sums) == len(sample.sums)
    adds_up = sum(tally.counts) == done and sum(tally.lengths.values()) == (done if saved.terms else 0)
    if saved.block_size != job.block_size or not shaped or not adds_up or min(tally.counts, default=0) < 0:
        return "is damaged: its counts do not add up"
    if done > job.total:
        return f"already holds {done:,} {job.unit}, more than the {job.total:,} asked for"
    return None
