"""Runs of characters, by which stock phrases are counted."""

PHRASE_CHARS = 4


def runs(text: str, size: int = PHRASE_CHARS) -> list[str]:
    return [text[start : start + size] for start in range(len(text) - size + 1)]
