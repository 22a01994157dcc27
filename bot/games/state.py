"""One session in play. Every change passes here: first to Redis, then to whoever waits for it."""

import asyncio
from contextlib import suppress
from typing import Any

from bot.domain.club import Link
from bot.domain.place import Place, Slot
from bot.games.events import Event, Moved
from bot.games.rules import Ending
from bot.games.session import Session
from bot.runtime.clock import Clock
from bot.storage.store import Store


class SessionState:
    def __init__(self, session: Session[Any], store: Store, clock: Clock) -> None:
        self.session, self._store, self.clock = session, store, clock
        # Moves, timers and the model's answers come from different tasks, and take turns.
        self._lock = asyncio.Lock()
        self._changed = asyncio.Event()
        self._cleared = False

    async def play(self, event: Event, update: str | None = None) -> None:
        """Raises Refused."""
        async with self._lock:
            await self._change(update, game=self.session.game.after(event, self.clock.now()))

    async def move_to(self, chat: int) -> None:
        async with self._lock:
            if self.session.place.chat != chat:
                game = self.session.game.after(Moved(), self.clock.now())
                await self._change(place=Place(chat=chat), board=None, thread=None, game=game)

    async def note_board(self, slot: Slot, edition: int) -> None:
        async with self._lock:
            if slot.place == self.session.place:
                await self._change(board=slot.id, edition=edition)

    async def note_stub(self, name: str, slot: Slot) -> None:
        async with self._lock:
            await self._change(stubs=self.session.stubs | {f"{slot.place.chat}:{name}": slot.id})

    def stub(self, name: str, place: Place) -> int | None:
        return self.session.stubs.get(f"{place.chat}:{name}")

    async def link(self) -> Link | None:
        return (await self._store.chat(self.session.place.chat).club()).link

    async def keep_results(self) -> bool:
        """An ended game's poems and scores. Safe to repeat. False if the anthology is full."""
        async with self._lock:
            session, chat = self.session, self._store.chat(self.session.place.chat)
            if session.game.ending is Ending.CANCELLED:
                return True
            kept = [
                await chat.add_to_anthology(stored.changed(created=self.clock.wall()))
                for stored in session.poems
                if stored.draft.poem.lines
            ]
            if results := session.game.scores:
                await chat.change_scores(lambda scores: scores.with_contest(session.id, results))
            return all(kept)

    async def clear(self) -> None:
        async with self._lock:
            await self._store.drop_session(self.session.id)
            self._cleared = True

    async def next_change(self, within: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(within):
                await self._changed.wait()

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def _change(self, update: str | None = None, **changes: Any) -> None:
        changed = self.session.model_copy(update=changes)
        if changed != self.session and not self._cleared:
            await self._store.put_session(changed.id, changed, update)
            self.session = changed
            self.wake()
