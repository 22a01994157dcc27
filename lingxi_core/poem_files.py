"""Reads poems from JSON Lines: a `title`, and a `text` or a list of `lines`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lingxi_core.errors import LingxiError
from lingxi_core.files import read_lines


def read_poems(path: Path) -> Iterator[tuple[str, str]]:
    """(title, text) pairs. It also reads what `lingxi poem` and `search` print with --json."""
    for number, line in read_lines(path):
        if line.strip():
            try:
                yield from _poems(json.loads(line))
            except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
                raise LingxiError(
                    f'{path}, line {number}, is not a JSON object with a "text" or "lines".'
                ) from None


def _poems(row: Any) -> Iterator[tuple[str, str]]:
    row = {key.strip().lower(): value for key, value in row.items()}
    for poem in row.get("alternatives", [row]):
        text = poem["text"] if "text" in poem else poem["lines"]
        title = poem.get("title") or row.get("title") or ""
        yield str(title), text if isinstance(text, str) else "\n".join(text)
