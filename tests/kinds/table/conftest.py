import pytest

from banco import cache


@pytest.fixture
def folder(monkeypatch):
    """In place of the cache folder's solutions and strategies. Compiled code is still found where it is."""
    kept, read, write, results = {}, cache.read, cache.write, ("('poker", "('strategy")
    monkeypatch.setattr(cache, "read", lambda name: kept.get(name) if name.startswith(results) else read(name))
    monkeypatch.setattr(
        cache, "write", lambda name, data: (kept.__setitem__ if name.startswith(results) else write)(name, data)
    )
    return kept
