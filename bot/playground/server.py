"""The playground's server: the page and the Bot API on one port of this machine."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application

from bot.playground import methods  # noqa: F401  (importing it registers the methods)
from bot.playground.access import kept_token, new_token
from bot.playground.assets import Download, Static, TokenCheck
from bot.playground.crowd import Crowd
from bot.playground.dispatch import Call, perform
from bot.playground.errors import Unusable
from bot.playground.files import MAX_UPLOAD_BYTES
from bot.playground.page import Live
from bot.playground.skipping import Skipping
from bot.playground.transcript import Transcript
from bot.playground.visitor import Visitor
from bot.playground.web import BotApi
from bot.playground.world import BOT, World

HOST = "127.0.0.1"
BACKLOG = 1024
MAX_ACTION_BYTES = 64 * 1024


class Playground:
    """Give `url` and `token` to the bot as its Bot API server, and `page_url` to a browser.

    Port 0 takes a free one. `start` raises OSError if the port is in use.
    """

    def __init__(self, port: int = 0) -> None:
        self.port = port
        self.token = f"{BOT['id']}:{secrets.token_urlsafe(26)}"
        self.page_token = new_token()
        self.world = World()
        self._crowd = Crowd(self.world)
        self._skipping = Skipping(self.world)
        self._transcript: Transcript | None = None
        self._server: HTTPServer | None = None
        self._pages: set[Live] = set()

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def page_url(self) -> str:
        """It holds a secret: keep it out of logs."""
        return f"{self.url}/?token={self.page_token}"

    @contextmanager
    def kept_in(self, folder: Path) -> Iterator[None]:
        """Keep the chats and the page's token there. Enter it before `start`. Raises Unusable."""
        with ExitStack() as stack:
            try:
                folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                folder.mkdir(mode=0o700, exist_ok=True)
                folder.chmod(0o700)
                transcript = Transcript(folder / "chats.sqlite", self.world)
                stack.callback(transcript.close)
                self.page_token = kept_token(folder / "token")
            except OSError as error:
                reason = f"{error.filename or folder}: {error.strerror}"
                raise Unusable(f"LINGXI_DATA_DIR cannot be used: {reason}.") from None
            self._transcript = transcript
            self.world.watchers.add(self._save_soon)
            try:
                yield
            finally:
                self._transcript = None

    async def start(self) -> None:
        sockets = bind_sockets(self.port, HOST, backlog=BACKLOG)
        self.port = sockets[0].getsockname()[1]
        self._server = HTTPServer(self._application(), max_body_size=MAX_UPLOAD_BYTES)
        self._server.add_sockets(sockets)

    async def stop(self) -> None:
        if server := self._server:
            self._server = None
            server.stop()
            self._crowd.stop()
            self._skipping.stop()
            self.world.updates.set_webhook("")
            for page in list(self._pages):
                page.close()
            await server.close_all_connections()

    def accepts(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(), self.token.encode())

    async def serve(self, call: Call) -> Any:
        """Answer one call of the bot's. Tests override this to watch calls and to break them."""
        # A long poll confirms updates as it begins.
        self._save_soon()
        try:
            return await perform(self.world, call)
        finally:
            # The bot must never learn of something that a kill could still undo.
            self._save()

    def _save_soon(self) -> None:
        if self._transcript:
            asyncio.get_running_loop().call_soon(self._save)

    def _save(self) -> None:
        if self._transcript:
            self._transcript.save()

    def _application(self) -> Application:
        static = {"path": Path(__file__).with_name("static"), "default_filename": "index.html"}
        visitor = partial(Visitor, self.world, self._crowd, self._skipping)
        routes: list[Any] = [
            (r"/bot([^/]*)/(.*)", BotApi, {"accepts": self.accepts, "serve": self.serve}),
            (r"/live", Live, {"world": self.world, "pages": self._pages, "visitor": visitor}),
            (r"/token", TokenCheck),
            (r"/files/([\w-]+)", Download, {"world": self.world}),
            (r"/(.*)", Static, static),
        ]
        # No access log: paths and queries hold tokens.
        return Application(
            routes,
            log_function=lambda handler: None,
            websocket_max_message_size=MAX_ACTION_BYTES,
            page_token=self.page_token,
        )
