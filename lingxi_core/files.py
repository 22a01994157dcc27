"""Opens text as people save it: compressed or not, in UTF-8, UTF-16 or GB18030, any line ending."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from lingxi_core.errors import LingxiError

# Characters in one line: room for a whole book as one row of JSON.
LONGEST_LINE = 8_000_000
STDIN = Path("-")
_SAMPLE = 1 << 16
_COMPRESSED: dict[bytes, Callable[[Any], Any]] = {
    b"\xfd7zXZ\0": lzma.open,
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
}


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line with its number, one at a time. `-` is standard input."""
    name, number = "Standard input" if path == STDIN else str(path), 0
    try:
        with ExitStack() as stack:
            source = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
            text = _decoded(source)
            while line := text.readline(LONGEST_LINE + 1):
                number += 1
                if len(line) > LONGEST_LINE:
                    raise LingxiError(f"{name}, line {number}, is over {LONGEST_LINE} characters.")
                yield number, line.removesuffix("\n").removeprefix("\ufeff")
    except UnicodeError:
        raise LingxiError(f"{name} is not text in UTF-8, UTF-16 or GB18030.") from None
    except (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile):
        raise LingxiError(f"{name} is cut short or damaged, after line {number}.") from None
    except OSError as error:
        raise LingxiError(f"{name} cannot be read: {error.strerror or error}.") from None


def _decoded(source: IO[bytes]) -> IO[str]:
    reader = _peekable(source)
    for magic, decompress in _COMPRESSED.items():
        if reader.peek(len(magic)).startswith(magic):
            reader = _peekable(decompress(reader))
            break
    return io.TextIOWrapper(reader, _encoding(reader.peek(_SAMPLE)))


def _peekable(source: Any) -> io.BufferedReader:
    return io.BufferedReader(_Borrowed(source), _SAMPLE)


class _Borrowed(io.RawIOBase):
    """A stream that closing the wrapper leaves open, and that hands over what it has so far."""

    def __init__(self, source: io.BufferedIOBase) -> None:
        self._source = source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._source.readinto1(buffer)


def _encoding(sample: bytes) -> str:
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in sample:  # UTF-16 with no mark: the zero is the high byte of an ASCII character
        return "utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeError:
        return "gb18030"
    return "utf-8"
