"""What is stored, as JSON. Old records must always open: a new field needs a default."""

import time
from enum import StrEnum
from itertools import count
from typing import Annotated, Any

from pydantic import Field, PlainSerializer

from bot.domain.authors import NOBODY, Author, Frozen, unsigned
from bot.domain.place import Place
from lingxi_core import Edit, Manuscript, Poem, Request, Result
from lingxi_core.editing.manuscript import Line
from lingxi_core.result import Edge

# What a reply to one of the bot's messages means: a name, then its arguments.
Tag = tuple[str, ...]
# In place of a game: a daily poem or an answer to it, and a poem that a member has added.
DAILY, SUBMITTED = "daily", "submitted"
StoredRequest = Annotated[
    Request, PlainSerializer(lambda request: request.model_dump(exclude_defaults=True))
]


class Record(Frozen):
    version: int = 1


class Preferences(Record):
    # Fields of a request, by name; see bot.parsing.requests.
    options: dict[str, Any] = Field(default_factory=dict)
    # None follows each person's Telegram language.
    language: str | None = None
    # Only the group's admins may change these.
    locked: bool = False


class Credit(Record):
    """Where a poem comes from, and the author of each line. None is the model."""

    # A game's kind, DAILY or SUBMITTED.
    game: str
    authors: tuple[Author | None, ...]
    # The whole group made it, whoever signs its lines. A record without this is so if voted on.
    is_joint: bool = Field(default_factory=lambda fields: fields.get("game") == "vote")
    won: bool = False

    @property
    def members(self) -> set[int]:
        return {author.id for author in self.authors if author}

    def is_own_work(self, member: int) -> bool:
        return self.members - {NOBODY.id} == {member} and not self.is_joint


class Heard(Record):
    """A sentence that was taken as a request, and the options that it was understood to name."""

    text: str
    names: tuple[str, ...] = ()
    # The classical form whose shape it asked for.
    classical: str = ""


class Draft(Record):
    """A poem, with all that is needed to write another like it."""

    poem: Poem
    request: StoredRequest
    ladder: tuple[float, ...]
    traditional: bool = False
    # The line last edited, counted from 1. The request's seed no longer repeats the poem.
    revised: int | None = None
    # Its place among a search's poems, counted from 1. The seed alone does not repeat it.
    rank: int | None = None
    # A poem from a game has this, and no ladder or seed: it cannot be written again.
    credit: Credit | None = None
    # The poem's lines with their authors and forms, where its request no longer tells them.
    lines: tuple[Line, ...] = ()
    heard: Heard | None = None

    @classmethod
    def typed(cls, manuscript: Manuscript) -> "Draft":
        script = {"traditional": manuscript.traditional, "lines": manuscript.lines}
        return cls.model_validate(
            {"poem": manuscript.poem, "request": manuscript.request, "ladder": ()} | script
        )

    @classmethod
    def credited(
        cls, title: str, lines: tuple[str, ...], request: Request, credit: Credit, traditional: bool
    ) -> "Draft":
        poem = Poem(title=title, lines=lines, seed=0, perplexity=0)
        return cls(poem=poem, request=request, ladder=(), traditional=traditional, credit=credit)

    @classmethod
    def of(cls, poem: Poem, result: Result, traditional: bool) -> "Draft":
        return cls(poem=poem, request=result.request, ladder=result.ladder, traditional=traditional)

    @property
    def verses(self) -> list[str]:
        """The lines without stanza breaks and labels."""
        return [line.text for line in self.manuscript.verses]

    @property
    def manuscript(self) -> Manuscript:
        poem = Manuscript.of(self.poem, self.request)
        lines = self.lines or tuple(map(self._credited, count(), poem.lines))
        return poem.model_copy(update={"lines": lines, "traditional": self.traditional})

    def _credited(self, at: int, line: Line) -> Line:
        """A game records its authors. A poem that was revised with no `lines` did not."""
        if line.by == "machine" and self.revised:
            return line.model_copy(update={"by": "unknown"})
        if line.by and self.credit and any(self.credit.authors[at : at + 1] or self.credit.authors):
            return line.model_copy(update={"by": "person"})
        return line

    @property
    def is_own(self) -> bool:
        """A person pasted it, so it has no ladder and cannot be written again."""
        return not self.ladder and not self.credit

    @property
    def step(self) -> int:
        """From 0: the step of its ladder that is nearest to its setting."""
        now = getattr(self.request, self.request.knob) or 0
        return min(range(len(self.ladder)), key=lambda step: abs(self.ladder[step] - now))

    @property
    def words(self) -> tuple[str, ...]:
        """Equal for two records of one poem."""
        return (self.poem.title, *self.poem.lines)

    @property
    def next_request(self) -> Request:
        """For another version: with no seed, and with the opening lines as they now read."""
        given = self.manuscript.opening
        lines = self.request.lines and max(self.request.lines, sum(map(bool, given)) + 1)
        return self.request.changed(given=given, lines=lines, seed=None)

    def edited(self, manuscript: Manuscript, line: int = 1) -> "Draft":
        poem = self.poem.model_copy(update={"title": manuscript.title, "lines": manuscript.texts})
        request = self.request
        if manuscript.title != self.poem.title:
            request = request.changed(title=manuscript.subject)
        changes = {"poem": poem, "request": request, "lines": manuscript.lines, "revised": line}
        return self.model_copy(update=changes | {"heard": None})

    def following(self, source: "Draft") -> "Draft":
        """With its given lines credited to whoever wrote them in the poem that they come from."""
        if not self.request.given:
            return self
        lines = Manuscript.of(self.poem, self.request, source.manuscript.lines).lines
        return self.model_copy(update={"lines": lines})


class Owned(Record):
    id: int
    owner: int
    created: float = Field(default_factory=time.time)


class StoredPoem(Owned):
    """A poem that was shown in a chat. It never changes: a new version is a new record."""

    draft: Draft
    # The Choices of the search that found it, where `again` looks for the next one.
    search: int | None = None
    # For a step in the editor: the poem that the work began from, and where undo and redo lead.
    origin: int | None = None
    before: int | None = None
    after: int | None = None
    # In an anthology: the member's message that it came in, and whether an admin has left it out.
    message: int | None = None
    is_left_out: bool = False

    @property
    def members(self) -> set[int]:
        """Those whom it credits."""
        return self.draft.credit.members if self.draft.credit else set()

    def unsigned(self, member: int) -> "StoredPoem":
        assert self.draft.credit
        authors = tuple(unsigned(author, member) for author in self.draft.credit.authors)
        credit = self.draft.credit.model_copy(update={"authors": authors})
        return self.model_copy(update={"draft": self.draft.model_copy(update={"credit": credit})})


class Purpose(StrEnum):
    """What a job's result is for. bot.delivery.outcomes says what each becomes."""

    POEM = "poem"
    ALTERNATIVES = "alternatives"
    LATTICE = "lattice"
    COMPARISON = "comparison"
    REWRITE = "rewrite"
    GIFT = "gift"
    RHYMES = "rhymes"


class Choices(Owned):
    """Poems to pick from."""

    purpose: Purpose
    drafts: tuple[Draft, ...]
    found: int = 0
    lattice: tuple[Edge, ...] = ()
    # In the editor: the step that these would follow.
    source: int | None = None

    def ranked(self, draft: Draft) -> Draft:
        return draft.model_copy(update={"rank": self.drafts.index(draft) + 1})


class Form(Owned):
    """What a person has said so far of a gift or a lyric. Each answer makes a new one."""

    options: dict[str, Any] = Field(default_factory=dict)
    occasion: str = ""


class Delivery(Record):
    """A promise to a chat: kept until its result, or word of its failure, has been sent."""

    # Also the id of the poem or choices that it makes, so that making them twice does no harm.
    id: int
    purpose: Purpose
    requests: tuple[StoredRequest, ...]
    place: Place
    owner: int
    language: str
    traditional: bool = False
    reply_to: int | None = None
    # The message to fill in, once there is one.
    message: int | None = None
    # The button that asked for it, and the poem that it revises or goes on from.
    cause: str | None = None
    source: StoredPoem | None = None
    edit: Edit | None = None
    heard: Heard | None = None
    # Why it came to nothing, and the words for that, stored before they are said.
    failure: tuple[str, str] | None = None
    created: float = Field(default_factory=time.time)


class Prompt(Record):
    """A question that the person's next text answers."""

    # A command's name or one of Messages.answers, and what its handler needs to know.
    question: str
    args: tuple[str, ...] = ()
    # The question as it reads, to ask it again after a mistake.
    text: str = ""
    asked: float = 0

    @property
    def tag(self) -> Tag:
        return (self.question, *self.args)


class InlineOffer(Record):
    request: StoredRequest
    poem: StoredPoem
