"""The control tokens: those that open every vocabulary, and those that a model may add last."""

import re

from lingxi_core.limits import MAX_LINES, MIN_LINES
from lingxi_core.text.rhyme import CLASSES

CONTROLS = (
    *("[PAD]", "[UNK]", "[UNK-EW]", "[TITLE]", "[START-OF-PASSAGE]", "[NEWLINE]"),
    *("[END-OF-PASSAGE]", "[STANZA]", "[KEYWORD]", "[POEM]", "[LYRICAL]", "[PLAIN]", "[PROSE]"),
    *(f"[LINES-{count}]" for count in range(MIN_LINES, MAX_LINES + 1)),
    *(f"[RHYME-{name}]" for name in CLASSES),
)
PAD, UNK, FOREIGN, TITLE, START, NEWLINE, END, STANZA, KEYWORD = range(9)
STYLES = {"any": 9, "lyrical": 10, "plain": 11, "prose": 12}
LINES = {count: CONTROLS.index(f"[LINES-{count}]") for count in range(MIN_LINES, MAX_LINES + 1)}
CUES = {name: CONTROLS.index(f"[RHYME-{name}]") for name in CLASSES}
FIRST_WORD = len(CONTROLS)

# An added style, such as [CLEAR], and a cue for the length of the next line.
ADDED_STYLE = re.compile(r"\[([A-Z][A-Z0-9]{0,19})\]")
LENGTH_CUE = re.compile(r"\[CHARS-(\d+)\]")
USUAL_LENGTH_CUES = tuple(f"[CHARS-{count}]" for count in range(3, 17))


def is_added(token: str) -> bool:
    """No word has a bracket in it."""
    return token.startswith("[") and token.endswith("]")
