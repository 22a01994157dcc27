"""The page's connection: a visitor's actions come in, and each change of their view goes out."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, ValidationError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from bot.playground.access import Private
from bot.playground.errors import Impossible, Json, Refusal
from bot.playground.visitor import Visitor
from bot.playground.world import World

MAX_PAGES = 32
FRAME_SECONDS = 0.03
TRY_AGAIN_LATER = 1013


class Action(BaseModel):
    """A call of one of Visitor's methods. The bot's answer, if one is due, comes back as `ref`."""

    name: Literal[
        "look",
        "send",
        "press",
        "vote",
        "inline",
        "choose",
        "clear",
        "crowd_open",
        "crowd_reply",
        "skip",
        "stop_skipping",
    ]
    arguments: Json
    ref: int = 0


class Live(Private, WebSocketHandler):
    takes_cookie = False

    def initialize(self, world: World, pages: set["Live"], visitor: Callable[[], Visitor]) -> None:
        self._world = world
        self._new_visitor = visitor
        self._pages = pages
        self._stale = asyncio.Event()

    def open(self, *args: str, **kwargs: str) -> None:
        self._visitor = self._new_visitor()
        if len(self._pages) >= MAX_PAGES:
            self.close(TRY_AGAIN_LATER)
            return
        self._pages.add(self)
        self._world.watchers.add(self._stale.set)
        self._painter = asyncio.create_task(self._paint())

    def on_close(self) -> None:
        if self in self._pages:
            self._pages.remove(self)
            self._world.watchers.remove(self._stale.set)
            self._painter.cancel()

    def on_message(self, message: str | bytes) -> None:
        try:
            self._act(Action.model_validate_json(message))
        except (Impossible, Refusal) as error:
            self._tell({"error": str(error)})
        except ValidationError:
            self._tell({"error": "The playground did not understand that. Reload the page."})
        self._stale.set()

    def _act(self, action: Action) -> None:
        if query := getattr(self._visitor, action.name)(**action.arguments):
            query.answer.add_done_callback(
                lambda answer: self._tell({"ref": action.ref, "answer": answer.result()})
            )
        elif action.ref:
            # The crowd's presses have no one answer to wait for.
            self._tell({"ref": action.ref, "answer": {}})

    def _tell(self, news: Json) -> None:
        with contextlib.suppress(WebSocketClosedError):
            self.write_message(news).add_done_callback(lambda sent: sent.exception())

    async def _paint(self) -> None:
        """One view at a time, so a slow page skips views and none pile up."""
        with contextlib.suppress(WebSocketClosedError):
            while True:
                await self._stale.wait()
                self._stale.clear()
                await self.write_message({"view": self._visitor.view()})
                await asyncio.sleep(FRAME_SECONDS)
