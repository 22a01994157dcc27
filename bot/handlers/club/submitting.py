"""Members' own poems in the anthology: /submit, answers to the daily post, and /withdraw."""

import math
from dataclasses import dataclass

from telegram import Message, MessageOriginUser

from bot import limits
from bot.delivery.orders import Orders, check_words
from bot.domain.authors import NOBODY, Author
from bot.domain.records import DAILY, SUBMITTED, Credit, Draft, StoredPoem
from bot.domain.turn import Declined, Person, Press, Turn
from bot.games.inputs import author_of
from bot.handlers.quoting import Quoting
from bot.outbox.outbox import Outbox
from bot.parsing.commands import parse_command, whole
from bot.parsing.poems import is_a_poem, read_poem, refuse_contacts
from bot.runtime.clock import Clock
from bot.storage.store import Store
from bot.views import anthology, problems
from bot.views.poems import title_of
from lingxi_core import Manuscript, Request


@dataclass(frozen=True)
class Submitting:
    store: Store
    outbox: Outbox
    orders: Orders
    quoting: Quoting
    clock: Clock

    async def submit(self, turn: Turn, text: str) -> None:
        """In reply to the poem, with a title if one likes, or with the poem after the command."""
        _, replied = turn.texts, turn.replied
        if "\n" in text:
            draft, message = self._draft(turn, *read_poem(text, guesses_title=True)), turn.message
        elif not replied or replied.forum_topic_created or replied.is_automatic_forward:
            raise Declined(_("Send your poem, and then reply to it with /submit."))
        else:
            draft, message = await self._replied_to(turn, replied, text), replied.id
        title = title_of(_, (await self._keep(turn, draft, message)).draft.poem)
        self.outbox.reply(
            turn, _("“{title}” is in the anthology. /withdraw takes it out.", title=title)
        )

    async def answer(self, turn: Turn, text: str, poem: int) -> None:
        """A reply to the daily post. What has no two lines in Chinese is talk."""
        chat = self.store.chat(turn.place.chat)
        await chat.note_activity()
        if is_a_poem(text.splitlines()):
            asked = await chat.poems.get(poem) or await chat.anthology.get(poem)
            theme = asked.draft.poem.title if asked else ""
            title, lines = read_poem(text, guesses_title=True)
            await self._keep(turn, self._draft(turn, title or theme, lines, theme), turn.message)
            self.outbox.acknowledge(
                turn, turn.texts("That is in the anthology. /withdraw takes it out.")
            )

    async def how_to_answer(self, press: Press) -> str:
        return press.texts(
            "Reply to this message with your poem, with a line break after each line."
        )

    async def withdraw(self, turn: Turn, _text: str) -> None:
        own = await self._own(turn)
        if found := [each for each in own if turn.replied and each.message == turn.replied.id]:
            self.outbox.reply(turn, await self._remove(turn, found[0]))
        else:
            await self._list(turn, own, 0)

    async def press(self, press: Press) -> str | None:
        own, said = await self._own(press), None
        if len(press.button.args) > 1:
            for stored in [each for each in own if each.id == press.button.number(1)]:
                said = await self._remove(press, stored)
                own.remove(stored)
        await self._list(press, own, press.button.number(0))
        return said

    async def _replied_to(self, turn: Turn, replied: Message, title: str) -> Draft:
        _ = turn.texts
        if stored := await self.quoting.poem(turn):
            if not (stored.draft.is_own and stored.owner == turn.person.id):
                raise Declined(_("The anthology is for your own poems, and that one is not."))
            return self._edited(turn, stored.draft, title)
        if not _is_by(replied, turn.person):
            raise Declined(_("You can submit only a poem of your own. Reply to your own message."))
        text = whole(replied.text or replied.caption)
        own_title, lines = read_poem(
            typed.argument if (typed := parse_command(text)) else text, not title
        )
        if not lines:
            raise Declined(_("That message has no text."))
        return self._draft(turn, _title(title) or own_title, lines)

    def _draft(
        self, turn: Turn, title: str, lines: tuple[str, ...], theme: str | None = None
    ) -> Draft:
        """With a theme, it answers the daily post."""
        authors = (author_of(turn.person),) * len(lines)
        credit = Credit(game=SUBMITTED if theme is None else DAILY, authors=authors)
        return Draft.credited(title, lines, Request(title=theme), credit, turn.traditional)

    def _edited(self, turn: Turn, draft: Draft, title: str) -> Draft:
        """From the editor, where the model may have written some of its lines."""
        me = author_of(turn.person)
        authors: tuple[Author | None, ...] = tuple(
            None if line.by == "machine" else me for line in draft.manuscript.lines
        )
        own = self._draft(turn, _title(title) or draft.poem.title, draft.poem.lines)
        return own.changed(credit=Credit(game=SUBMITTED, authors=authors))

    async def _keep(self, turn: Turn, draft: Draft, message: int | None) -> StoredPoem:
        """The same message again replaces its poem, which is how a typo is mended."""
        _, chat, most = turn.texts, self.store.chat(turn.place.chat), limits.ANTHOLOGY_PER_MEMBER
        check_words(_, self.orders.blocklist, draft.poem.title, draft.poem.text)
        refuse_contacts(draft.poem.title, *draft.poem.lines)
        own = await self._own(turn)
        same = (
            each
            for each in own
            if each.message == message or each.draft.poem.lines == draft.poem.lines
        )
        if earlier := next(same, None):
            stored = _mended(earlier, draft, message)
        elif len(own) < most:
            id, now = await self.store.next_id(), self.clock.wall()
            stored = StoredPoem(id=id, owner=NOBODY.id, draft=draft, message=message, created=now)
        else:
            raise Declined(
                _("You have {most} poems here, the most I keep. /withdraw makes room.", most=most)
            )
        if not await chat.add_to_anthology(stored):
            raise Declined(_(problems.ANTHOLOGY_FULL))
        await chat.note_activity()
        return stored

    async def _own(self, turn: Turn) -> list[StoredPoem]:
        named = await self.store.chat(turn.place.chat).anthology.naming(turn.person.id)
        return [p for p in named if p.draft.credit and p.draft.credit.is_own_work(turn.person.id)]

    async def _remove(self, turn: Turn, stored: StoredPoem) -> str:
        _ = turn.texts
        await self.store.chat(turn.place.chat).anthology.remove([stored.id])
        return _("“{title}” is out of the anthology.", title=title_of(_, stored.draft.poem))

    async def _list(self, turn: Turn, own: list[StoredPoem], page: int) -> None:
        size, club = anthology.PAGE_SIZE, await self.store.chat(turn.place.chat).club()
        pages = math.ceil(len(own) / size)
        page = max(min(page, pages - 1), 0)
        shown = own[page * size : (page + 1) * size]
        view = anthology.own_poems_view(turn.texts, turn.person.id, club, shown, page, pages)
        self.outbox.reply(turn, view, turn.own_slot())


def _mended(earlier: StoredPoem, draft: Draft, message: int | None) -> StoredPoem:
    """An answer stays an answer, and a contest's poem stays as it was voted on."""
    assert earlier.draft.credit and draft.credit
    if earlier.draft.credit.game not in (SUBMITTED, DAILY):
        return earlier
    poem = draft.poem.model_copy(update={"title": draft.poem.title or earlier.draft.poem.title})
    credit = earlier.draft.credit.changed(authors=draft.credit.authors)
    return earlier.changed(draft=earlier.draft.changed(poem=poem, credit=credit), message=message)


def _title(typed: str) -> str:
    return Manuscript(lines=()).titled(typed).title


def _is_by(message: Message, person: Person) -> bool:
    if origin := message.forward_origin:
        return isinstance(origin, MessageOriginUser) and origin.sender_user.id == person.id
    return not message.via_bot and Person.author_of(message).id == person.id
