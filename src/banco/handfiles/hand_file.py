"""A file of hands, in whichever format its name says, as a stream of pages."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import BinaryIO

from banco.encoding import decode_stream
from banco.errors import InputError, suggest
from banco.handfiles import binary
from banco.handfiles.form import Form
from banco.handfiles.pages import Page, as_line, text_pages
from banco.progress import Advance, track

STANDARD_INPUT = "-"
SUFFIXES = (".bin", ".txt", ".csv", ".tsv", ".json")

_CHUNK = 2**18
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def label(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


def file_pages(path: str, form: Form) -> Iterator[Page]:
    ending = ".csv" if form.columns else suffix(path)
    with _open(path) as file, track("Reading", _size(path), "bytes") as advance:
        texts = decode_stream(_chunks(file, advance))
        if ending in _WORKBOOKS:
            raise InputError("banco does not read workbooks", "Save the sheet as CSV.")
        if ending == ".bin" or (form.record_size and ending not in SUFFIXES):
            cards = binary.unpack(file.read(binary.LARGEST_FILE + 1), label(path), form.record_size)
            yield Page(f"{as_line(cards)}\n", [1], unit="", loose=True)
        elif ending == ".json":
            from banco.handfiles.json_file import json_pages

            yield from json_pages(texts, form)
        elif ending in (".csv", ".tsv"):
            from banco.handfiles.csv_file import csv_pages

            yield from csv_pages(text_pages(texts), form, label(path))
        else:
            yield from (_without_comments(page, form) for page in text_pages(texts))


def _open(path: str) -> AbstractContextManager[BinaryIO]:
    if path == STANDARD_INPUT:
        if not hasattr(sys.stdin, "buffer"):
            raise InputError("it is not open", "Pipe the hands in, or give the name of a file.")
        return nullcontext(sys.stdin.buffer)
    try:
        return open(path, "rb")
    except (FileNotFoundError, ValueError):
        raise InputError("there is no such file", _nearest(path)) from None
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", "Give the path of a file of hands.") from None


def _nearest(path: str) -> str:
    folder, name = os.path.split(path)
    try:
        nearby = [other for other in os.listdir(folder or ".") if suffix(other) in SUFFIXES]
    except (OSError, ValueError):
        nearby = []
    return suggest(name, sorted(nearby)) if nearby else "Check the name, and the folder that you are in."


def _size(path: str) -> int | None:
    return os.path.getsize(path) if path != STANDARD_INPUT and os.path.isfile(path) else None


def _chunks(file: BinaryIO, advance: Advance) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK):
        yield chunk
        advance(len(chunk))


def _without_comments(page: Page, form: Form) -> Page:
    if "#" not in page.text:
        return page
    in_names = form.deck and "#" in "".join(form.deck.ranks + form.deck.suits)
    return replace(page, text=re.sub(r"(?<!\S)#(?!\S*:).*" if in_names else "#.*", "", page.text))
