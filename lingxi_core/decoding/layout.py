"""The fixed part of a poem's form: its prompts, and what each line must hold and has room for."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate, cycle, islice
from typing import NamedTuple, Self

from lingxi_core import limits
from lingxi_core.decoding import acrostics, keywords, room
from lingxi_core.decoding.keywords import Keyword
from lingxi_core.decoding.lexicon import Lexicon
from lingxi_core.decoding.rhyming import Scheme
from lingxi_core.decoding.templates import Template
from lingxi_core.errors import InputError
from lingxi_core.model.critic import LIKELIHOOD, Critic
from lingxi_core.model.folder import Folder
from lingxi_core.request import Request
from lingxi_core.text import blocklist, names, passage, shapes, tact
from lingxi_core.text.blocklist import Blocklist
from lingxi_core.text.normalise import ANY_HAN, canonical, simplify, traditional_forms

_LONGEST_FORETOLD = 4


@dataclass(frozen=True)
class Assets:
    """What decoding needs from a model folder."""

    lexicon: Lexicon
    known_lines: Container[str]
    context: int
    last_common_id: int
    blocked: Blocklist
    critic: Critic = LIKELIHOOD

    @classmethod
    def of(cls, folder: Folder, blocked: Iterable[str] = ()) -> Self:
        lexicon, common = Lexicon(folder.vocabulary), folder.card.last_common_id
        own = [blocked] if isinstance(blocked, str) else blocked
        words = Blocklist([*blocklist.shipped("blocked.txt"), *own])
        return cls(lexicon, folder.known_lines, folder.context, common, words, folder.critic)

    @property
    def room(self) -> int:
        """The tokens that a prompt and its poem may take."""
        return room.room_in(self.context)


class Part(NamedTuple):
    """For a request that writes only the next lines of a song."""

    stop: int
    # The rhyme of each letter of its scheme.
    rhymes: Mapping[str, str]


class Layout:
    def __init__(self, request: Request, assets: Assets, part: Part | None = None) -> None:
        self.request, self.assets = request, assets
        self.lines = request.lines or limits.MIN_LINES
        self._read_shape()
        self.scheme = Scheme(request, part.rhymes if part else {}, self._fixed_endings())
        self.acrostic = _as_printed(request.acrostic)
        self.before, self.after = _around(request.given, request.line)
        self.first = sum(map(bool, self.before))
        # Where writing stops: the "lines" task writes one line of the poem.
        self.stop = self.first + 1 if request.task == "lines" else self.lines
        self.stop = part.stop if part else self.stop
        self.has_own_stanzas = bool(part or request.shape)
        # The lines that must not be left hanging.
        self.closing = {number - 1 for number in (*self.breaks, part.stop if part else self.lines)}
        self.closing |= {self.first} if request.reword else set()
        for text in (request.acrostic, *request.keywords, *self.fixed):
            if word := assets.blocked.find(text):
                raise InputError("The poet does not write the word {word}.", word=word)
        # The poem's title, which is the request's unless an acrostic has none.
        self.heading = request.title or acrostics.title_for(self.acrostic, assets.lexicon)
        self.asked = "\n".join((self.heading, request.acrostic, *request.keywords, *self.fixed))
        tactless = Blocklist() if request.raw else tact.unfitting(self.asked, request.given)
        self.unfitting = Blocklist([*tactless.words, *request.avoid]) if request.avoid else tactless
        self.critic = LIKELIHOOD if request.raw else assets.critic
        self._encode()
        self.due = self._plan_keywords()
        self._check_acrostic()
        self._forget_oldest_lines()
        check_room(self.spare(self.given_tokens, self.first))

    def _read_shape(self) -> None:
        """A shape repeats down the poem, and overrules `length` and `longest`."""
        request = self.request
        stanzas = shapes.stanzas(_as_printed(request.shape or str(request.length or "")))
        each = [Template(text, self.assets.lexicon) for stanza in stanzas for text in stanza]
        self.templates = dict(enumerate(islice(cycle(each), self.lines)))
        self.fixed = list(dict.fromkeys(word for template in each for word in template.fixed))
        # The lines that begin a stanza.
        starts = accumulate(map(len, islice(cycle(stanzas), self.lines)))
        self.breaks = {start for start in starts if start < self.lines and len(stanzas) > 1}
        sizes = [len(template.text) for template in each]
        self.longest = max(sizes, default=request.longest or room.USUAL_LONGEST)

    def _fixed_endings(self) -> dict[int, str]:
        return {
            number: template.fixed[-1]
            for number, template in self.templates.items()
            if not template.text.endswith(shapes.FREE)
        }

    def length(self, number: int) -> int | None:
        """The exact number of characters that this line must have."""
        return len(self.templates[number].text) if number in self.templates else None

    def _encode(self) -> None:
        request, lexicon = self.request, self.assets.lexicon
        vocabulary = lexicon.vocabulary
        self.style = vocabulary.styles[request.style or "any"]
        # The title as the model reads it.
        self.subject = (
            self.heading if request.raw else names.impersonal(self.heading, vocabulary.ids)
        )
        self.title = vocabulary.encode(self.subject)
        printed = map(_as_printed, request.keywords)
        self.keywords = [Keyword(word, lexicon.spell(word)) for word in printed]
        # The model writes from left to right, so it is told what a template has in store.
        coming = [lexicon.spell(word) for word in self.fixed if 1 < len(word) <= _LONGEST_FORETOLD]
        self.foretold = [pieces[0].token for pieces in coming if len(pieces) == 1]
        told = [*(keyword.pieces for keyword in self.keywords), *coming][: limits.KEYWORDS]
        self._told = [[piece.token for piece in pieces] for pieces in told]
        self._read_from(0)

    def _read_from(self, start: int) -> None:
        """The model reads the poem as if it began with this one of the given lines."""
        lines = self.lines - sum(map(bool, self.before[:start]))
        self.prompt = passage.prompt(self.style, self.title, self._told, lines)
        self.untitled_prompt = passage.prompt(self.style, (), self._told, lines)
        self.opening = passage.body(self.assets.lexicon.vocabulary, self.before[start:])
        self.given_tokens = len(self.prompt) + len(self.opening)

    def _forget_oldest_lines(self) -> None:
        """Given lines that leave no room are not read, from the first on. They stay in the poem."""
        if self.spare(self.given_tokens, self.first) >= 0:
            return
        for start in (at for at, line in enumerate(self.before) if at and line):
            self._read_from(start)
            if self.spare(self.given_tokens, self.first) >= self.longest:
                return

    def _plan_keywords(self) -> dict[int, list[Keyword]]:
        kept = _as_printed("\n".join((*self.before, *self.after, *self.fixed)))
        # A line's own words are only favoured: forced into its length, they make no sense.
        wanted = [] if self.request.reword else self.keywords
        missing = [keyword for keyword in wanted if keyword.text not in kept]
        end = self.lines if self.request.task == "lines" else self.stop
        numbers = [self.first] if self.request.line else range(self.first, end)
        return keywords.plan(missing, {number: self.keyword_room(number) for number in numbers})

    def keyword_room(self, number: int) -> int:
        """What a line's acrostic and rhyme leave. A template with words of its own takes none."""
        if number in self.templates and self.templates[number].fixed:
            return 0
        taken = (number < len(self.acrostic)) + bool(self.scheme.letter(number))
        return (self.length(number) or self.longest) - taken

    def _check_acrostic(self) -> None:
        if self.request.task == "lines":
            return
        for line, char in zip(filter(None, self.before), self.acrostic, strict=False):
            if ANY_HAN.findall(canonical(line))[0] != canonical(char):
                raise InputError(
                    "The line {line} does not begin with {char}, as the acrostic needs.",
                    line=line, char=char,
                )  # fmt: skip

    def least(self, number: int) -> int:
        """The characters that this line is sure to have room for."""
        owed = sum(len(keyword.text) for keyword in self.due.get(number, ()))
        return self.length(number) or room.least_characters(self.request, owed)

    def spare(self, spent: int, number: int) -> int:
        """The tokens left in the context, once this line and the later ones have their least."""
        later = sum(self.least(n) + room.LINE_OVERHEAD for n in range(number, self.stop))
        breaks = sum(number < start < self.stop for start in self.breaks)
        return self.assets.room - spent - later - breaks

    def most_tokens(self) -> int:
        """In one passage, from its prompt to the title after it."""
        lines = (self.stop - self.first) * (self.longest + room.LINE_OVERHEAD + 2)
        return min(self.given_tokens + lines + room.TITLE_TOKENS + 1, self.assets.context)


def check_room(spare: int) -> None:
    if spare < 0:
        raise InputError("That is more than the model can hold: ask for fewer or shorter lines.")


def _around(given: tuple[str, ...], line: int | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The given lines before and after the one that is written next."""
    if line is None:
        return given, ()
    index = [index for index, text in enumerate(given) if text][line - 1]
    return given[:index], given[index + 1 :]


def _as_printed(text: str) -> str:
    """Simplified like the rest of the poem, but for a name's rare form: 王乾 is not 王干."""
    simple = simplify(text)
    if simple == text or len(simple) != len(text):
        return text
    forms = zip(text, simple, *traditional_forms(simple), strict=True)
    return "".join(new if typed in back else typed for typed, new, *back in forms)
