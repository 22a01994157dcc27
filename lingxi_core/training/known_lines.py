"""The filter of lines that a trained model must not copy: its corpus's, and its base model's."""

from collections.abc import Iterable
from pathlib import Path

from lingxi_core.poem_files import read_poems
from lingxi_core.text.originality import KnownLines, _digest

# So much room for each added line keeps the filter's rate of mistakes within about double.
_BYTES_AN_ADDED_LINE = 16


class _Growing(KnownLines):
    def __init__(self, base: KnownLines, lines: Iterable[str]) -> None:
        added = {digest for line in lines if line not in base and (digest := _digest(line))}
        # A bit's place is a hash modulo the size, so copies laid end to end hold the same lines.
        copies = 1 + len(added) * _BYTES_AN_ADDED_LINE // len(base._bits)
        super().__init__(base._bits * copies, base._hashes)
        for digest in added:
            for byte, bit in self._places(digest):
                self._bits[byte] |= 1 << bit


def known_lines(poems: Path, base: KnownLines | None) -> KnownLines:
    lines = (line for _, text in read_poems(poems) for line in text.splitlines())
    return _Growing(base, lines) if base else KnownLines.build(lines)[0]
