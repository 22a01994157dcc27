"""All of the bot's sessions, also those that an earlier process left in play."""

import asyncio
import logging
import secrets
import time
from typing import Any

from bot.domain.authors import Author
from bot.domain.place import Place
from bot.games.events import Cancel, Deserted, Forget
from bot.games.interface import Setup
from bot.games.jobs import GameJobs
from bot.games.loop import GameLoop
from bot.games.registry import GAMES, read_session
from bot.games.rules import MOST_POEMS
from bot.games.session import Session
from bot.games.state import SessionState
from bot.outbox.outbox import Outbox
from bot.runtime.background import Background
from bot.runtime.clock import Clock
from bot.storage.store import Store
from lingxi_core import Request

log = logging.getLogger(__name__)
# Votes cast while the bot was down wait at Telegram. They get this long before any timer fires.
CATCH_UP_SECONDS = 3


class GameManager:
    def __init__(
        self, store: Store, jobs: GameJobs, outbox: Outbox, clock: Clock, username: str
    ) -> None:
        self._store, self._outbox, self._username = store, outbox, username
        self._jobs = jobs
        self.clock = clock
        # A mirror of the stored sessions, by id.
        self._loops: dict[int, GameLoop] = {}
        self._tasks = Background()
        self._running: dict[int, asyncio.Task[None]] = {}

    async def prepare(
        self, kind: str, setup: Setup, asked: Request, host: Author, place: Place, **fields: Any
    ) -> Session[Any]:
        """A game that is ready to open. `fields` are further ones of its Session."""
        request, club = GAMES[kind].request(asked), await self._store.chat(place.chat).club()
        game = GAMES[kind].create(setup, request, host)
        return Session(
            id=fields.pop("id", None) or await self._store.next_id(MOST_POEMS),
            place=place,
            request=request.changed(given=None),
            secret=secrets.token_hex(8),
            zone=club.zone,
            channel=club.link.title if club.link else "",
            game=game.begun(self.clock.now()),
            **fields,
        )

    async def open(self, session: Session[Any], update: str | None) -> None:
        await self._store.put_session(session.id, session, update)
        self._start(session)

    async def resume(self) -> None:
        """One that cannot be read, such as a later release's game, is left where it is."""
        for stored in await self._store.sessions():
            try:
                self._start(read_session(stored), time.monotonic() + CATCH_UP_SECONDS)
            except (KeyError, ValueError):
                log.warning("A stored game cannot be read by this release.")

    async def close(self) -> None:
        """The sessions stay stored, for `resume`."""
        await self._tasks.stop()

    def get(self, id: int) -> GameLoop | None:
        return self._loops.get(id)

    def in_play(self, chat: int | None = None) -> list[GameLoop]:
        """In one chat, or in all."""
        return [
            loop
            for loop in self._loops.values()
            if chat in (None, loop.session.place.chat) and not loop.game.ending
        ]

    def all_at(self, place: Place) -> list[GameLoop]:
        return [loop for loop in self.in_play(place.chat) if loop.session.place == place]

    def at(self, place: Place) -> GameLoop | None:
        """The game that a bare line or command is for: the briefer, and never a long one."""
        brief = (loop for loop in self.all_at(place) if not loop.session.is_long)
        return min(brief, key=lambda loop: loop.type.lane != "lines", default=None)

    def wake(self) -> None:
        """The clock has jumped."""
        for loop in self._loops.values():
            loop.state.wake()

    def endings(self, chat: int) -> list[asyncio.Task[None]]:
        """Each is done once its session is no longer stored."""
        here = (id for id, loop in self._loops.items() if loop.session.place.chat == chat)
        return [self._running[id] for id in here]

    async def migrate(self, old: int, new: int) -> None:
        for loop in list(self._loops.values()):
            if loop.session.place.chat == old:
                await loop.state.move_to(new)

    async def desert(self, chat: int) -> None:
        """The bot was removed or blocked. What was written is kept."""
        for loop in self.in_play(chat):
            await loop.state.play(Deserted())

    async def forget(self, member: int) -> None:
        for loop in self.in_play(member):
            await loop.state.play(Cancel(loop.game.host, admin=True))
        for loop in list(self._loops.values()):
            await loop.state.play(Forget(member))

    def _start(self, session: Session[Any], not_before: float = 0) -> None:
        state = SessionState(session, self._store, self.clock)
        loop = self._loops[session.id] = GameLoop(state, self._outbox, self._jobs, self._username)
        self._running[session.id] = self._tasks.start(loop.run(not_before))
        self._running[session.id].add_done_callback(lambda _task: self._release(session.id))

    def _release(self, id: int) -> None:
        del self._loops[id], self._running[id]
