"""Everything that the stand-in knows. It lives on one event loop, so it needs no locks."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.playground.chats import Chat, Member, Post
from bot.playground.errors import Json, bad_request, present
from bot.playground.files import Files
from bot.playground.menus import Menus
from bot.playground.rates import RateLimiter, Rates
from bot.playground.updates import Updates

BOT: Json = {"id": 7000000001, "is_bot": True, "first_name": "灵犀", "username": "lingxi_bot"}
KEPT_QUERIES = 5000


@dataclass
class Query:
    """A button press, an inline query or a guest message, which the bot may answer once."""

    kind: str
    # The message that summoned the bot as a guest.
    summons: Post | None = None
    id: str = field(default_factory=lambda: str(secrets.randbits(62)))
    asked_at: float = field(default_factory=time.monotonic)
    answer: asyncio.Future[Json] = field(default_factory=asyncio.Future)


class World:
    def __init__(self) -> None:
        self.chats: dict[int, Chat] = {}
        self.updates = Updates()
        self.files = Files()
        self.menus = Menus()
        # The bot's name and descriptions, by field and language.
        self.profile: dict[tuple[str, str], str] = {}
        self.limiter = RateLimiter(Rates())
        self.bot_started = False
        self.privacy_mode = True
        self.query_seconds = 15.0
        # Seconds by which dates run ahead of the real clock. Rates and timeouts ignore it.
        self.ahead = 0.0
        self.revision = 0
        self.watchers: set[Callable[[], None]] = set()
        self._queries: dict[str, Query] = {}

    def changed(self) -> int:
        self.revision += 1
        for watcher in self.watchers:
            watcher()
        return self.revision

    def now(self) -> int:
        return int(time.time() + self.ahead)

    def skip(self, seconds: float) -> None:
        self.ahead += seconds
        self.changed()

    def profile_shown_to(self, user: Json, name: str) -> str:
        language = user.get("language_code", "")[:2]
        return self.profile.get((name, language)) or self.profile.get((name, ""), "")

    def private_chat(self, user: Json) -> Chat:
        if user["id"] not in self.chats:
            names = present(first_name=user["first_name"], username=user.get("username"))
            self.chats[user["id"]] = Chat(user["id"], "private", BOT, **names)
        chat = self.chats[user["id"]]
        chat.members[user["id"]] = Member(user)
        return chat

    def new_chat(self, chat_id: int, kind: str, title: str, username: str | None = None) -> Chat:
        """A group, supergroup or channel that the bot is already in."""
        chat = Chat(chat_id, kind, BOT, **present(title=title, username=username))
        if kind == "channel":
            chat.bot.status = "administrator"
        self.chats[chat_id] = chat
        return chat

    def post(self, chat: Chat, author_id: int, fields: Json) -> Post:
        message_id = next(chat.message_ids)
        envelope = {"message_id": message_id, "date": self.now(), "chat": chat.to_json()}
        post = Post(chat, envelope, author_id)
        chat.add(post)
        self.rewrite(post, envelope | fields)
        return post

    def rewrite(self, post: Post, message: Json) -> None:
        post.message = message
        post.versions.append(post.text)
        post.revision = self.changed()

    def react(self, post: Post, emoji: list[str]) -> None:
        post.reactions = emoji
        post.revision = self.changed()

    def delete(self, post: Post) -> None:
        del post.chat.posts[post.id]
        self.changed()

    def count_votes(self, post: Post) -> None:
        if post.poll:
            self.rewrite(post, post.message | {"poll": post.poll.to_json()})
            self.updates.push("poll", post.message["poll"])

    def close_poll(self, post: Post) -> None:
        if post.poll and not post.poll.closed:
            post.poll.closed = True
            self.count_votes(post)

    def close_poll_when_due(self, post: Post) -> None:
        if post.poll and post.poll.close_date:
            seconds = post.poll.close_date - self.now()
            asyncio.get_running_loop().call_later(seconds, self.close_poll, post)

    def clear(self) -> None:
        """Empty every chat. The chats themselves stay, so the bot can still write to them."""
        for chat in self.chats.values():
            chat.posts.clear()
        self.files = Files()
        self.updates.pending.clear()
        self.changed()

    def ask(self, kind: str, fields: Json, summons: Post | None = None) -> Query:
        query = Query(kind, summons)
        self._queries[query.id] = query
        if len(self._queries) > KEPT_QUERIES:
            del self._queries[next(iter(self._queries))]
        self.updates.push(kind, {"guest_query_id" if summons else "id": query.id} | fields)
        self.changed()
        return query

    def answer(self, kind: str, query_id: str, answer: Json) -> Query:
        query = self._queries.pop(query_id, None)
        age = time.monotonic() - query.asked_at if query else 0
        if query is None or query.kind != kind or age > self.query_seconds:
            reason = "query is too old and response timeout expired or query ID is invalid"
            raise bad_request(reason)
        query.answer.set_result(answer)
        self.changed()
        return query
