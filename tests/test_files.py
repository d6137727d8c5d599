import io
import os
import sys

import pytest

import banco
from banco import files


@pytest.fixture
def scanner(monkeypatch):
    """Refuses as many renames as its list has items, as Windows does while a virus scanner has the file open."""
    refusals, rename = [], os.replace

    def replace(draft, target):
        if refusals:
            raise refusals.pop()
        rename(draft, target)

    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr(files, "RENAME_PAUSES", (0, 0, 0))
    return refusals


def test_a_refused_rename_does_not_end_a_checkpointed_run(scanner, tmp_path):
    scanner += [PermissionError(13, "Access is denied")] * 3
    found = banco.simulate("skat-poker", rounds=1000, checkpoint=tmp_path / "run.json")
    assert (found.rounds, scanner, os.listdir(tmp_path)) == (1000, [], ["run.json"])


def test_a_rename_that_is_always_refused_is_an_error(scanner, tmp_path):
    scanner += [PermissionError(13, "Access is denied")] * 9
    with pytest.raises(banco.InputError, match="Access is denied"):
        files.write_atomically(tmp_path / "new", b"")
    assert os.listdir(tmp_path) == []


def test_an_open_stream_is_written_to_and_not_replaced(tmp_path):
    (log := tmp_path / "log").write_text("old\n")
    with log.open("a") as stream:
        (link := tmp_path / "link").symlink_to(f"/dev/fd/{stream.fileno()}")
        files.write_output(link, b"new\n")
        with pytest.raises(banco.InputError, match="not an ordinary file"):
            files.write_atomically(link, b"a checkpoint\n")
    assert log.read_text() == "old\nnew\n"


def test_a_notebooks_output_takes_text(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    files.write_output("-", "A♥\n".encode())
    assert sys.stdout.getvalue() == "A♥\n"


def test_a_file_can_still_be_named_with_a_dash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files.write_output("./-", b"kept")
    assert (tmp_path / "-").read_bytes() == b"kept"
