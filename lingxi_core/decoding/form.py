"""Form as a mask: what a half-written poem may do next, and what it becomes when it does."""

from collections.abc import Hashable
from enum import Enum
from typing import NamedTuple

from lingxi_core.decoding import keywords
from lingxi_core.decoding.asks import Mask
from lingxi_core.decoding.guards import Guards, bare
from lingxi_core.decoding.keywords import Keyword
from lingxi_core.decoding.layout import Layout
from lingxi_core.decoding.lexicon import Piece, Rule
from lingxi_core.decoding.penalties import Penalties
from lingxi_core.decoding.rhyming import Rhymes
from lingxi_core.text.tokens import FIRST_WORD, NEWLINE, STANZA


class Draft(NamedTuple):
    # The finished lines as printed, and their number without stanza breaks.
    lines: tuple[str, ...]
    number: int
    # The poem's tokens so far, without cues; and the length of its whole passage.
    body: tuple[int, ...]
    spent: int
    rhymes: Rhymes
    # The line in hand: its tokens, its text, and the most characters that it may have.
    words: tuple[int, ...] = ()
    text: str = ""
    limit: int = 0
    # The cue that it still awaits, and whether it is too late for a stanza break.
    cue: int | None = None
    begun: bool = False
    # The rest of a keyword that has been started.
    forced: tuple[Piece, ...] = ()


class Flaw(Enum):
    """Why a line may not end here. Only a missed rhyme can be mended by changing one word."""

    RHYME = "rhyme"
    OTHER = "other"


class Form:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.request, self.scheme = layout, layout.request, layout.scheme
        self.lexicon = layout.materials.lexicon
        known = layout.materials.known_lines
        self._guards = None if self.request.raw else Guards(known, self.request.given)
        self._penalties = Penalties(layout)
        self._initials = [(char, self.lexicon.stand_in(char)) for char in layout.acrostic]

    def start(self) -> Draft:
        layout = self.layout
        given = [*filter(None, layout.before), None, *filter(None, layout.after)]
        spent = len(layout.prompt) + len(layout.opening)
        rhymes = self.scheme.begin(given)
        return self._open(Draft(layout.before, layout.first, tuple(layout.opening), spent, rhymes))

    def finished(self, draft: Draft) -> bool:
        return draft.number == self.layout.stop

    def mask(self, draft: Draft) -> Mask:
        if draft.forced:
            return Mask(self.lexicon.allowed(Rule(also=(draft.forced[0].token,))))
        owed = self._owed(draft)
        shifts = self._penalties.shifts(draft.body)
        shifts |= {word.pieces[0].token: keywords.boost(len(draft.words)) for word in owed}
        return Mask(self.lexicon.allowed(self._rule(draft, owed)), shifts)

    def ending_mask(self, draft: Draft) -> Mask:
        """The words that could end this line in rhyme."""
        classes = self.scheme.classes(draft.rhymes, draft.number)
        rule = Rule(draft.limit - len(draft.text), self._begins(draft), classes=classes)
        return Mask(self.lexicon.allowed(Rule() if draft.forced else rule))

    def advance(self, draft: Draft, token: int) -> Draft | None:
        """None for a word that the guards refuse. A line's end is for `flaw` to judge first."""
        if token == NEWLINE:
            return self._close(draft)
        if token == STANZA:
            lines, body = (*draft.lines, ""), (*draft.body, STANZA)
            return self._open(draft._replace(lines=lines, body=body, spent=draft.spent + 1))
        if token < FIRST_WORD:
            return draft._replace(cue=None, begun=True, spent=draft.spent + 1)
        return self._add(draft, token)

    def may_end(self, draft: Draft) -> bool:
        if not draft.words or draft.forced or self.lexicon.is_mark(draft.words[-1]):
            return False
        return len(draft.text) == (self.request.length or len(draft.text)) <= draft.limit

    def flaw(self, draft: Draft) -> Flaw | None:
        word = self.lexicon.tokens[draft.words[-1]]
        if self._owed(draft) or not self.may_end(draft):
            return Flaw.OTHER
        if self._guards and self._guards.rejects(draft.lines, draft.text):
            return Flaw.OTHER
        if not self.scheme.holds(draft.rhymes, draft.number, draft.text, word):
            return Flaw.RHYME
        last = draft.number == self.layout.lines - 1
        return Flaw.OTHER if last and self._guards and self._guards.dangles(word) else None

    def signature(self, draft: Draft) -> Hashable:
        """Drafts with equal signatures and last words keep the form under each other's endings."""
        measured = len(draft.text) if self.request.length or self.request.longest else 0
        missing = tuple(self._missing(draft, self.layout.keywords))
        word = self.lexicon.tokens[draft.words[-1]] if draft.words else ""
        ending = word and self.scheme.ending(draft.number, draft.text, word)
        return draft.number, draft.rhymes.chosen, draft.cue, draft.forced, measured, missing, ending

    def _open(self, draft: Draft) -> Draft:
        layout, number = self.layout, draft.number
        limit = min(layout.longest, layout.least(number) + layout.spare(draft.spent, number))
        return draft._replace(limit=limit, cue=self.scheme.cue(draft.rhymes, number))

    def _close(self, draft: Draft) -> Draft:
        rhymes = self.scheme.after(draft.rhymes, draft.number, draft.text)
        lines, body = (*draft.lines, draft.text), (*draft.body, NEWLINE)
        return self._open(Draft(lines, draft.number + 1, body, draft.spent + 1, rhymes))

    def _add(self, draft: Draft, token: int) -> Draft | None:
        pieces = draft.forced or self._keyword_begun_by(draft, token)
        word = pieces[0].text if pieces else self.lexicon.printed(token)
        if self._begins(draft):
            word = self.layout.acrostic[draft.number] + word[1:]
        elif not pieces and self._guards and self._guards.stutters(draft.lines, draft.text, word):
            return None
        before = bare(draft.text)
        if self.layout.materials.blocked.completed(before + bare(word), len(before)):
            return None
        return draft._replace(
            body=(*draft.body, token),
            spent=draft.spent + 1,
            words=(*draft.words, token),
            text=draft.text + word,
            begun=True,
            forced=pieces[1:],
        )

    def _rule(self, draft: Draft, owed: list[Keyword]) -> Rule:
        room, begins = draft.limit - len(draft.text), self._begins(draft)
        classes = self.scheme.classes(draft.rhymes, draft.number)
        also = [NEWLINE] * self.may_end(draft) + [STANZA] * self._may_break(draft)
        if owed:
            # Other words keep clear of the keywords' room, and of the rhyme's after them.
            room = max(room - sum(len(word.text) for word in owed) - bool(classes), 0)
            also += [] if begins else [word.pieces[0].token for word in owed]
            classes = ()
        after_word = bool(draft.words) and not self.lexicon.is_mark(draft.words[-1])
        symbols = after_word and room > 2 and not self.request.length
        return Rule(room, begins, symbols, classes, room, tuple(also))

    def _may_break(self, draft: Draft) -> bool:
        if draft.begun or self.request.task == "lines" or draft.number < len(self._initials):
            return False
        # Left to itself, the model sometimes double-spaces a poem, or splits a rhymed couplet.
        stanza = 1 if self.request.raw else 2
        if len(draft.lines) < stanza or not all(draft.lines[-stanza:]):
            return False
        between_couplets = self.request.rhyme == "off" or draft.number % 2 == 0
        return between_couplets and self.layout.spare(draft.spent, draft.number) > 0

    def _begins(self, draft: Draft) -> str:
        """The characters that the next word may begin with, where an acrostic decides."""
        if draft.words or draft.number >= len(self._initials):
            return ""
        return "".join(self._initials[draft.number])

    def _missing(self, draft: Draft, wanted: list[Keyword]) -> list[Keyword]:
        lines = (*draft.lines, draft.text)
        return [word for word in wanted if not any(word.text in line for line in lines)]

    def _owed(self, draft: Draft) -> list[Keyword]:
        return self._missing(draft, self.layout.due.get(draft.number, []))

    def _keyword_begun_by(self, draft: Draft, token: int) -> tuple[Piece, ...]:
        owed = [] if self._begins(draft) else self._owed(draft)
        return next((word.pieces for word in owed if word.pieces[0].token == token), ())
