"""`@bot 渡口` in a chat that the bot need not be in: in inline mode, or sent to it as a guest."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from telegram import InlineQuery, Message

from bot.delivery.orders import Orders
from bot.delivery.outcomes import drafts_of
from bot.domain.place import Place
from bot.domain.records import StoredPoem
from bot.domain.turn import Declined, Person, Turn
from bot.handlers.mentions import Mentions
from bot.handlers.turns import Turns
from bot.handlers.writing import has_subject
from bot.i18n import Texts
from bot.outbox.outbox import Outbox
from bot.parsing.commands import parse_command, whole
from bot.parsing.options import Options
from bot.parsing.requests import titled
from bot.parsing.small_talk import small_talk
from bot.runtime.background import Background
from bot.runtime.outages import OUTAGES
from bot.storage.store import Store
from bot.views import problems
from bot.views.inline import article, failure_hint, notice
from lingxi_core import InputError, Request, understand
from worker.client import JobClient
from worker.contract import Failed, Finished, QueueFull, Unavailable

# A query comes with every keystroke. Only one that stands this long is taken up.
PAUSE_SECONDS = 0.7
# Telegram gives up on an answer after about ten seconds.
JOB_SECONDS = 8
SAVED_OFFERED = 20


@dataclass(frozen=True)
class Inline:
    store: Store
    outbox: Outbox
    turns: Turns
    orders: Orders
    jobs: JobClient
    background: Background
    mentions: Mentions

    def on_query(self, query: InlineQuery) -> None:
        self.background.replace(("inline", query.from_user.id), self._answer(query))

    def on_guest(self, message: Message) -> None:
        self.background.start(self._answer_guest(message))

    async def _answer_guest(self, message: Message) -> None:
        """Its chat's id may be that of one of the bot's own, so its person's settings apply."""
        text, is_named = self.mentions.split(message)
        # If it also comes as an ordinary message, that one is answered, and with buttons.
        await asyncio.sleep(PAUSE_SECONDS)
        if not (is_named and message.guest_query_id and self.mentions.is_first(message)):
            return
        person = Person.author_of(message)
        _ = Texts(person.language)
        try:
            turn = await self.turns.begin(Place(chat=person.id), person, text)
            _, stored = turn.texts, await self._for_guest(turn, text)
            result = article(_, stored)
        except InputError as error:
            result = notice(problems.input_problem(_, error.template, error.values))
        except (Declined, *OUTAGES) as error:
            result = notice(str(error) if isinstance(error, Declined) else _(problems.UNAVAILABLE))
        self.outbox.answer_guest(message.guest_query_id, result)

    async def _for_guest(self, turn: Turn, text: str) -> StoredPoem:
        typed = parse_command(text)
        text = typed.argument if typed else text
        request = None if small_talk(text) else self.orders.request(turn, _options(text))
        if not (request and has_subject(request)):
            raise Declined(
                turn.texts(
                    "I write Chinese poems. Name me with a title, or say: 写一首关于秋天的诗"
                )
            )
        return await self._write(turn, request)

    async def _answer(self, query: InlineQuery) -> None:
        person, text = Person.of(query.from_user), whole(query.query)
        await asyncio.sleep(PAUSE_SECONDS if text.strip() else 0)
        try:
            turn = await self.turns.begin(Place(chat=person.id), person, text)
            poems, hint = await self._offer(turn, text)
        except Declined as refusal:
            self.outbox.answer_inline(query.id, [], str(refusal))
        except OUTAGES:
            self.outbox.answer_inline(query.id, [])
        else:
            self.outbox.answer_inline(query.id, [article(turn.texts, p) for p in poems], hint)

    async def _offer(self, turn: Turn, text: str) -> tuple[list[StoredPoem], str | None]:
        """A new poem on the title, or the saved poems while there is no title; and a hint."""
        _, user = turn.texts, self.store.user(turn.person.id)
        ask = _("Type a title in Chinese, such as 渡口")
        try:
            request = self.orders.request(turn, _options(text))
        except InputError as error:
            # Pinyin on its way to becoming a title is no mistake.
            is_pinyin = text.isascii() and "=" not in text
            return [], ask if is_pinyin else problems.input_problem(_, error.template, error.values)
        if not has_subject(request):
            return await user.saved.newest(SAVED_OFFERED), ask
        stored = await user.inline_poem(request) or await self._write(turn, request)
        return [stored], None

    async def _write(self, turn: Turn, request: Request) -> StoredPoem:
        """No Delivery is kept: after a restart, the query would be too old to answer."""
        store, jobs = self.store, self.jobs
        await self.orders.charge(turn, request)
        id = await store.next_id()
        job_id = f"{store.keys.namespace}:{id}:inline"
        try:
            await jobs.submit(job_id, request, wait=JOB_SECONDS, timeout=JOB_SECONDS)
            last = await asyncio.wait_for(jobs.outcome(job_id), JOB_SECONDS)
        except (QueueFull, TimeoutError):
            raise Declined(failure_hint(turn.texts, None)) from None
        finally:
            with suppress(Unavailable):
                await jobs.forget(job_id)
        if not isinstance(last, Finished):
            raise Declined(failure_hint(turn.texts, last if isinstance(last, Failed) else None))
        draft = drafts_of(last.result, turn.traditional)[0]
        stored = StoredPoem(id=id, owner=turn.person.id, draft=draft)
        await store.user(turn.person.id).set_inline_poem(request, stored)
        return stored


def _options(text: str) -> Options:
    """Here a sentence can ask only for one new poem or song."""
    options = titled(text)
    intent = understand(options["title"])
    if intent.kind not in ("poem", "gift", "song"):
        return options
    del options["title"]
    return intent.options | options | ({"task": "song"} if intent.kind == "song" else {})
