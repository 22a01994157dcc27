"""Sees a session through: its timer, whatever its game is waiting for, and its end.

It acts on the stored state alone, so after a restart it simply goes on.
"""

import asyncio
import math
import time
from dataclasses import replace
from functools import partial
from typing import Any

from bot.domain.place import Place, Slot
from bot.games.board_message import BoardMessage
from bot.games.boards import stub_view
from bot.games.events import Event, Tick
from bot.games.jobs import GameJobs
from bot.games.registry import GAMES
from bot.games.rules import WAIT_SECONDS, Ending, Game
from bot.games.session import Session
from bot.games.state import SessionState
from bot.outbox.outbox import Outbox
from bot.runtime.background import Background
from bot.runtime.outages import through_outage
from bot.views.problems import ANTHOLOGY_FULL
from bot.views.view import View, paragraphs


class GameLoop:
    def __init__(self, state: SessionState, outbox: Outbox, jobs: GameJobs, username: str) -> None:
        self.state, self._outbox, self._jobs = state, outbox, jobs
        self.type = GAMES[state.session.game.kind]
        self.board = BoardMessage(state, outbox, username)

    @property
    def session(self) -> Session[Any]:
        return self.state.session

    @property
    def game(self) -> Game:
        game: Game = self.session.game
        return game

    async def run(self, not_before: float) -> None:
        """No timer fires until time.monotonic() reaches `not_before`."""
        tasks = Background()
        try:
            showing = tasks.start(self.board.run())
            while not self.game.ending:
                await self._see_through(not_before)
            is_kept = await through_outage(self.state.keep_results, math.inf)
            await asyncio.wait([showing])
            await self._conclude(is_kept)
        finally:
            await tasks.stop()

    async def _see_through(self, not_before: float) -> None:
        """Until the game waits for something else."""
        job, task, doing = self.game.job, self.game.task, Background()
        try:
            if job or task:
                doing.start(self._fetch())
                # The model gets its time, however far the clock has been put forward.
                not_before = time.monotonic() + WAIT_SECONDS
            while not (game := self.game).ending and (game.job, game.task) == (job, task):
                left = max(game.deadline - self.state.clock.now(), not_before - time.monotonic())
                if left > 0:
                    await self.state.next_change(left)
                else:
                    await self.board.pace()
                    await self._play(Tick())
        finally:
            await doing.stop()
        if job:
            await self._jobs.drop(self.session, job)

    async def _fetch(self) -> None:
        if job := self.game.job:
            await self._play(await self._jobs.run(self.session, job))
        elif self.game.task and (event := await self.type.perform(self._outbox, self.session)):
            await self._play(event)

    async def _play(self, event: Event) -> None:
        await through_outage(lambda: self.state.play(event), math.inf)

    async def _conclude(self, is_kept: bool) -> None:
        await self.type.perform(self._outbox, self.session)
        if self.game.poems and self.game.ending is not Ending.CANCELLED:
            result = self.type.result(self.session)
            note = None if is_kept else self.session.texts(ANTHOLOGY_FULL)
            view = replace(result, text=paragraphs(result.text, note))
            await self._show_once("result", self.session.new_slot(), view)
            await self._publish()
        await through_outage(self.state.clear, math.inf)

    async def _publish(self) -> None:
        is_announced = self.session.channel or self.session.is_scheduled
        if is_announced and (link := await through_outage(self.state.link, math.inf)):
            channel = Place(chat=link.channel, is_channel=True)
            for number, view in enumerate(self.type.publication(self.session)):
                await self._show_once(f"winners{number}", Slot(channel), view)

    async def _show_once(self, name: str, slot: Slot, view: View) -> None:
        await self.board.pace()
        slot.id, keep = self.state.stub(name, slot.place), partial(self.state.note_stub, name)
        await self._outbox.show_once(slot, stub_view(self.session), view, keep)
