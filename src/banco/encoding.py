"""Bytes as text: UTF-8 with or without a mark, UTF-16 with a mark, or else Windows-1252."""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from banco.errors import InputError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CONTROLS = "".join(map(chr, range(9)))
_REMEDY = "Save it as plain text in UTF-8."


def decode(data: bytes) -> str:
    """The text of a whole file, its line ends made `\\n`."""
    return "".join(decode_stream([data]))


def decode_stream(chunks: Iterable[bytes]) -> Iterator[str]:
    """The same, piece by piece. The first chunk must hold the whole of any mark."""
    chunks = iter(chunks)
    first = next(chunks, b"")
    encoding = next((name for mark, name in _MARKS.items() if first.startswith(mark)), None)
    inner = codecs.getincrementaldecoder(encoding)() if encoding else _Unmarked()
    decoder = io.IncrementalNewlineDecoder(inner, translate=True)
    line = 1
    for chunk in chain(filter(None, chain([first], chunks)), [b""]):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252", _REMEDY, f"line {line}") from None
        if controls := [text.index(control) for control in _CONTROLS if control in text]:
            line += text.count("\n", 0, min(controls))
            remedy = f"{_REMEDY} A hand of C structs needs the extension .bin."
            raise InputError("this is binary data, or UTF-16 without a byte-order mark", remedy, f"line {line}")
        line += text.count("\n")
        yield text


class _Unmarked(codecs.BufferedIncrementalDecoder):
    """UTF-8, unless the first bytes beyond ASCII are not: then Windows-1252."""

    encoding = ""

    def _buffer_decode(self, data: bytes, errors: str, final: bool) -> tuple[str, int]:  # type: ignore[override]
        if self.encoding != "cp1252":
            try:
                text, used = codecs.utf_8_decode(data, errors, final)
            except UnicodeDecodeError:
                if self.encoding:
                    raise
                self.encoding = "cp1252"
            else:
                if not text.isascii():
                    self.encoding = "utf-8"
                return text, used
        return data.decode("cp1252"), len(data)
