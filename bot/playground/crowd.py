"""Thirty members who act at one tap.

Each errand is a fixed number of steps, and nothing that the bot says starts one, so the crowd
cannot loop with the bot.
"""

import asyncio
import contextlib
import itertools
import json
import random
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from bot.playground import cast
from bot.playground.chats import Chat, Post
from bot.playground.errors import Impossible, Json
from bot.playground.people import Person, typed
from bot.playground.world import BOT, World

SPREAD_SECONDS = 4.0
ANSWER_SECONDS = 15.0
# How long a member waits for a second message, when the first asks nothing of them.
LINGER_SECONDS = 1.5
LOOK_SECONDS = 0.05
MAX_PAGE_TURNS = 3
REPLIERS = 8

Errand = Callable[[Person], Awaitable[None]]


def is_choice(label: str) -> bool:
    return label.isdecimal() or _is_vote(label)


class Crowd:
    def __init__(self, world: World) -> None:
        self._world = world
        self._tasks: set[asyncio.Task[None]] = set()
        self._done: Counter[str] = Counter()
        self._toast = ""

    def report(self) -> Json:
        """How many did what on the latest errand, and the bot's last toast to one of them."""
        return {"busy": bool(self._tasks), "done": dict(self._done), "toast": self._toast}

    def open_link(self, viewer: Person, parameter: str) -> None:
        start = typed(f"/start {parameter}")
        self._send_out(viewer, cast.CROWD, lambda person: self._visit(person.user, start))

    def choose(self, viewer: Person, post: Post) -> None:
        self._send_out(viewer, cast.CROWD, lambda person: self._pick(person, post, is_choice))

    def reply(self, viewer: Person, post: Post) -> None:
        if not viewer.may_write:
            raise Impossible("Only a channel's admins can post in it.")
        members = random.sample(list(cast.CROWD), REPLIERS)
        self._send_out(viewer, members, lambda person: self._send_poem(person, post))

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _send_out(self, viewer: Person, members: Iterable[int], errand: Errand) -> None:
        if self._tasks:
            raise Impossible("The crowd is still busy.")
        self._done, self._toast = Counter(), ""
        for member in members:
            user = cast.user(member, viewer.user["language_code"])
            task = asyncio.create_task(_run(errand, Person(self._world, viewer.chat, user)))
            task.add_done_callback(self._finished)
            self._tasks.add(task)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        self._world.changed()

    async def _visit(self, user: Json, start: Json) -> None:
        person = Person(self._world, self._world.private_chat(user), user)
        since = person.send(start).revision
        self._done["opened"] += 1
        await _wait_for(person.chat, since, lambda _: True, ANSWER_SECONDS)
        post = await _wait_for(person.chat, since, _asks_something, LINGER_SECONDS)
        await (self._send_poem if post.prompted else self._vote)(person, post)

    async def _send_poem(self, person: Person, post: Post) -> None:
        poem = next(_poems()[person.user["id"]])
        person.send(typed(cast.spelled(poem, person.user["language_code"])), post.id)
        self._done["poems"] += 1

    async def _vote(self, person: Person, page: Post) -> None:
        for _ in range(random.randint(0, MAX_PAGE_TURNS)):
            if turns := _buttons(page, lambda label: label.endswith("›")):
                since = self._world.revision
                person.press(page.id, turns[0])
                page = await _wait_for(person.chat, since, _has_buttons, ANSWER_SECONDS)
        await self._pick(person, page, _is_vote)

    async def _pick(self, person: Person, post: Post, fits: Callable[[str], bool]) -> None:
        if choices := _buttons(post, fits):
            query = person.press(post.id, random.choice(choices))
            self._done["votes"] += 1
            # Shielded, since the bot may still answer after the wait is over.
            answer = await asyncio.wait_for(asyncio.shield(query.answer), ANSWER_SECONDS)
            self._toast = answer["text"] or self._toast


async def _run(errand: Errand, person: Person) -> None:
    """A member gives up when the message is gone or the bot has nothing for them."""
    await asyncio.sleep(random.uniform(0, SPREAD_SECONDS))
    with contextlib.suppress(Impossible, TimeoutError):
        await errand(person)


async def _wait_for(chat: Chat, since: int, fits: Callable[[Post], bool], seconds: float) -> Post:
    """The bot's newest message that fits, sent or edited after the world's revision `since`."""
    async with asyncio.timeout(seconds):
        while True:
            for post in reversed(chat.posts.values()):
                if post.revision > since and post.author_id == BOT["id"] and fits(post):
                    return post
            await asyncio.sleep(LOOK_SECONDS)


def _is_vote(label: str) -> bool:
    return label.startswith("♡")


def _asks_something(post: Post) -> bool:
    return bool(post.prompted or _buttons(post, _is_vote))


def _has_buttons(post: Post) -> bool:
    return bool(post.callbacks)


def _buttons(post: Post, fits: Callable[[str], bool]) -> list[str]:
    return [data for label, data in post.callbacks if fits(label)]


@cache
def _poems() -> dict[int, Iterator[str]]:
    """Each member's own poems, in turn. No two members share one."""
    poems = json.loads(Path(__file__).with_name("poems.json").read_text(encoding="utf-8"))
    size = len(cast.CROWD)
    return {member: itertools.cycle(poems[i::size]) for i, member in enumerate(cast.CROWD)}
