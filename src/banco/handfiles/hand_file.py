"""A file of hands, in whichever format its name says, as a stream of pages."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from typing import BinaryIO

from banco.encoding import decode_stream
from banco.errors import InputError, suggest
from banco.handfiles import binary
from banco.handfiles.pages import Page, as_line, text_pages
from banco.handfiles.parser import HandParser
from banco.progress import Advance, track

STANDARD_INPUT = "-"
SUFFIXES = (".bin", ".txt", ".csv", ".tsv", ".json")  # that can also be written

_CHUNK = 2**18
_JSON = (".json", ".jsonl", ".ndjson")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_READ = SUFFIXES + _JSON + _WORKBOOKS


def suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def label(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


def is_binary(path: str, parser: HandParser) -> bool:
    return suffix(path) == ".bin" or bool(parser.record_size and not parser.columns and suffix(path) not in _READ)


def file_pages(path: str, parser: HandParser) -> Iterator[Page]:
    ending, name = suffix(path), label(path)
    with _open(path) as file, track("Reading", _size(path), "bytes") as advance:
        texts = decode_stream(_chunks(file, advance))
        if ending == ".numbers":
            raise InputError("banco does not read the files of Numbers", "Export the sheet as CSV or for Excel.")
        if is_binary(path, parser):
            cards = binary.unpack(file.read(binary.LARGEST_FILE + 1), name, parser.record_size)
            yield Page(f"{as_line(cards)}\n", [1], unit="", loose=True)
        elif ending in _WORKBOOKS:
            from banco.handfiles.workbook import workbook_pages

            yield from workbook_pages(file, parser, name)
        elif ending in _JSON:
            from banco.handfiles.json_file import json_pages

            yield from json_pages(texts, parser, name, by_line=ending != ".json")
        else:
            yield from _lines_or_table(text_pages(texts), parser, path)


def _lines_or_table(pages: Iterator[Page], parser: HandParser, path: str) -> Iterator[Page]:
    from banco.handfiles.csv_file import csv_pages
    from banco.handfiles.text_file import has_header, line_pages

    if (first := next(pages, None)) is None:
        return pages
    pages = chain([first], pages)
    if suffix(path) in (".csv", ".tsv") or parser.columns or parser.answers or has_header(first, parser):
        return csv_pages(pages, parser, label(path))
    return line_pages(pages, parser, label(path))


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
        nearby = [other for other in os.listdir(folder or ".") if suffix(other) in _READ]
    except (OSError, ValueError):
        nearby = []
    return suggest(name, sorted(nearby)) if nearby else "Check the name, and the folder that you are in."


def _size(path: str) -> int | None:
    return os.path.getsize(path) if path != STANDARD_INPUT and os.path.isfile(path) else None


def _chunks(file: BinaryIO, advance: Advance) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK):
        yield chunk
        advance(len(chunk))
