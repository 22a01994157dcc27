"""`lingxi bench clubs`: many chats' posts fall due in one minute, under Telegram's rates."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import count
from statistics import mean

from bot.domain.club import Club, Rhythm, Schedule, Theme
from bot.games.registry import GAMES
from bot.ops.benchmarks.stack import ask_poem, megabytes, queue, running_bot, timed
from bot.parsing.times import DAY
from bot.playground.chats import Chat
from bot.playground.rates import RateLimiter, Rates
from bot.playground.server import Playground
from bot.runtime.connections import open_redis
from bot.storage.store import Store
from lingxi_core.benchmarks.rows import Row

CHATS = 1000
# Of every ten chats, so many open a contest, and so many have queued a theme that no other has.
WEEKLY, OWN_THEME = 2, 2
_SEEDS = 8
_MOST_SECONDS = 1200
_SETUP_SECONDS = 10


class _CountingLimiter(RateLimiter):
    refused = 0

    def spend(self, chat_id: int, in_group: bool) -> None:
        self.refused += 1
        super().spend(chat_id, in_group)
        self.refused -= 1


def clubs(_rounds: int) -> list[Row]:
    """One round takes minutes, and has a hundred private poems in it."""
    return asyncio.run(_clubs())


async def _clubs() -> list[Row]:
    async with queue() as (url, _jobs), running_bot(url, with_rates=True) as (telegram, pid):
        limiter = telegram.world.limiter = _CountingLimiter(Rates())
        users = count(1)

        async def poems(is_over: Callable[[int], bool]) -> list[float]:
            """The seconds of each, over the same few seeds."""
            seconds: list[float] = []
            while not is_over(len(seconds)):
                text = f"/poem 渡口 seed={len(seconds) % _SEEDS}"
                seconds.append(await timed([ask_poem(telegram, next(users), text)]))
                await asyncio.sleep(1)
            return seconds

        await poems(lambda asked: asked == 1)
        alone = await poems(lambda asked: asked == 2 * _SEEDS)
        due = (time.time() + _SETUP_SECONDS) // 60 * 60 + 60
        chats = await _schedule(telegram, url, due)
        await asyncio.sleep(due - time.time())
        beside = await poems(lambda _: all(map(_posts, chats)) or time.time() > due + _MOST_SECONDS)
        last, once = time.time() - due, sum(_posts(c) == len(c.posts) == 1 for c in chats)
        slowest = max(each / mean(alone[n % _SEEDS :: _SEEDS]) for n, each in enumerate(beside))
        return [
            Row("Chats with exactly one post", "chats", once, "all", CHATS, "at least", 1),
            Row(
                "Calls over Telegram's rates",
                "calls",
                limiter.refused,
                "posts",
                CHATS,
                "at most",
                0,
            ),
            Row("The last post came after", "s", last, "10 minutes", 600, "at most", 1),
            Row("A private poem meanwhile", "s", mean(beside), "alone", mean(alone), "at most", 2),
            Row(
                f"The slowest of {len(beside)}", "times", slowest, "its seed alone", 1, "at most", 2
            ),
            Row("The bot's memory", "MB", megabytes(pid), "the limit", 150, "at most", 1),
        ]


async def _schedule(telegram: Playground, redis_url: str, due: float) -> list[Chat]:
    chats = [telegram.world.new_chat(-(10**12) - n, "supergroup", "诗社") for n in range(CHATS)]
    async with open_redis(redis_url) as redis:
        store = Store(redis, telegram.token.partition(":")[0])
        for number, chat in enumerate(chats):
            await store.chat(chat.id).change_club(partial(_scheduled, number, due))
    return chats


def _scheduled(number: int, due: float, club: Club) -> Club:
    moment, is_weekly = datetime.fromtimestamp(due, club.tz), number % 10 < WEEKLY
    schedule = Schedule(
        at=moment.time(),
        weekday=moment.weekday() if is_weekly else None,
        since=time.time(),
        set_by=1,
        language="zh-hans",
        terms=GAMES["contest"].setup_of({}, 4 * DAY).terms,
    )
    themes = (Theme(title=f"第{number}个清晨"),) if number % 10 >= 10 - OWN_THEME else ()
    return club.changed(
        schedules={Rhythm.WEEKLY if is_weekly else Rhythm.DAILY: schedule}, themes=themes
    )


def _posts(chat: Chat) -> int:
    """A stub has no buttons, and a daily post without its poem only one."""
    keyboards = (
        post.message.get("reply_markup", {}).get("inline_keyboard", ())
        for post in chat.posts.values()
    )
    return sum(sum(map(len, rows)) > 1 for rows in keyboards)
