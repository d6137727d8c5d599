"""Which built-in games the workbench falls back on. They are data, since no code knows a game by its name."""

import tomllib
from pathlib import Path

DEFAULTS: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
