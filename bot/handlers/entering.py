"""Handing in a contest's poem, in the private chat that its board's link opens."""

from contextlib import suppress
from dataclasses import dataclass, replace

from telegram import Bot

from bot import limits
from bot.domain.records import Prompt
from bot.domain.turn import Declined, Press, Turn
from bot.games import events, inputs, links
from bot.games.contest import entries, pages
from bot.games.contest.rules import Entry, Stage
from bot.games.loop import GameLoop
from bot.games.manager import GameManager
from bot.games.rules import CLOSED, PRIVATELY, Refused
from bot.handlers.judging import Judging, contest_named
from bot.handlers.members import is_gone, membership
from bot.handlers.playing import Playing
from bot.handlers.prompts import ENTRY
from bot.i18n import N_
from bot.outbox.outbox import Outbox
from bot.runtime.outages import OUTAGES
from bot.storage.store import Store
from bot.storage.users import ENTRY_PROMPT

_NO_MEMBER = N_(
    "This contest is for the members of its group. "
    "I can see an anonymous admin among them only if I am an admin too."
)


@dataclass(frozen=True)
class Entering:
    bot: Bot
    store: Store
    outbox: Outbox
    games: GameManager
    playing: Playing
    judging: Judging

    async def follow_link(self, turn: Turn, role: str, id: str, secret: str) -> None:
        loop = self._linked(id, secret)
        if turn.place.is_group:
            raise Refused(PRIVATELY)
        if role == links.HOST:
            await self.judging.show_hosts_page(turn, loop)
            return
        member = await membership(self.bot, loop.session.place.chat, turn.person.id)
        if member and is_gone(member):
            raise Declined(turn.texts(_NO_MEMBER))
        if loop.session.game.stage is Stage.VOTING:
            self.judging.show_page(turn, loop)
        else:
            await self._ask(turn, loop)

    async def hand_in(self, turn: Turn, text: str, id: str, secret: str) -> None:
        loop = self.games.get(int(id))
        if not (loop and loop.game.takes_entries):
            await self._stop_waiting(turn, id)
            raise Refused(CLOSED)
        session, author = loop.session, inputs.author_of(turn.person)
        title, lines = entries.read_entry(text, session.request.title, session.game.as_typed)
        await self.playing.play(turn, loop, events.HandIn(author, lines, title))
        with suppress(*OUTAGES):
            await self._stop_waiting(turn, id)
        self.outbox.reply(turn, pages.receipt(turn.texts, session, Entry(lines=lines, title=title)))

    async def retract(self, press: Press) -> None:
        loop = contest_named(self.games, press)
        await self.playing.play(press, loop, events.Retract(inputs.author_of(press.person)))
        self.outbox.reply(
            press, press.texts("Your poem is out of this contest."), press.panel_slot()
        )

    async def _ask(self, turn: Turn, loop: GameLoop) -> None:
        # Not as the update's effect, so that after a kill the question is still asked.
        await loop.state.play(events.Hold(inputs.author_of(turn.person)))
        session, now = loop.session, self.games.clock.now()
        question = pages.question(turn.texts, session, now)
        args = (str(session.id), session.secret)
        prompt = Prompt(question=ENTRY, args=args, text=question.plain, asked=now)
        # It outlasts the contest, so that a late poem is not taken for one to continue. But only
        # a reply replaces an entry days later.
        has_entered = any(entry.is_by(turn.person.id) for entry in session.game.entries)
        left = 0 if has_entered else max(int(session.game.deadline - now), 0)
        seconds = left + limits.PROMPT_SECONDS
        await self.store.user(turn.person.id).set_prompt(ENTRY_PROMPT, prompt, seconds)
        self.outbox.reply(turn, replace(question, tag=prompt.tag))

    async def _stop_waiting(self, turn: Turn, contest: str) -> None:
        user = self.store.user(turn.person.id)
        if (prompt := await user.prompt(ENTRY_PROMPT)) and prompt.args[0] == contest:
            await user.drop_prompt(ENTRY_PROMPT)

    def _linked(self, id: str, secret: str) -> GameLoop:
        loop = self.games.get(int(id))
        if loop and loop.session.secret == secret and not loop.game.ending:
            return loop
        raise Refused(CLOSED)
