"""Playing the games in a test."""

import json
import re
import time
from contextlib import contextmanager

from tests.e2e.stack import UNHURRIED, BotProcess
from tests.standin import StandIn

# Longer than any test, so that no timer fires unless the test wants it to.
NO_HURRY = "time=1h"
FERRY = "渡船停在雾里，\n没有人解开缆绳。"
STONE = "石阶一级级走进水中\n我数到第七级\n天就黑了"


@contextmanager
def bot_apart(redis, standin, process=BotProcess, **settings):
    """A bot of its own on the shared Redis and worker: any other would resume its games."""
    with standin.apart(), process(REDIS_URL=redis.url, **standin.env, **settings) as bot:
        yield standin, bot


def unhurried_bot(redis, process=BotProcess):
    """With no rates to wait for, and presses that may be answered late."""
    return bot_apart(redis, StandIn(rates=None, query_seconds=300), process, **UNHURRIED)


def command(seat, text):
    """Send a command, addressed to the bot as privacy mode asks."""
    name, _, rest = text.partition(" ")
    return seat.send(f"{name}@{StandIn.username} {rest}".strip())


def told(seat, text, answer=""):
    """Send a command, and return the bot's reply to it."""
    return reply_to(seat, command(seat, text), answer)


def reply_to(seat, message, answer=""):
    return seat.wait_for(lambda m: m.reply_to == message.id and answer in m.text, old=True)


def members(telegram, count=2, **group):
    """The first is the host, and no admin."""
    chat = telegram.group(**group)
    return [chat.join(name) for name in "甲乙丙丁戊己庚辛壬癸子丑"[:count]]


def admin_beside(seat, name="群主", **standing):
    return seat.group.join(name, **{"status": "creator"} | standing)


def is_board(message):
    return message.button("收笔") or message.button("交诗")


def start(seat, text):
    command(seat, text)
    return seat.wait_for(is_board)


def board_with(seat, piece):
    """The board, once it shows this and the model has answered."""
    return seat.wait_for(
        lambda m: is_board(m) and piece in m.text and "正在想" not in m.text, old=True
    )


def ballot(seat, number):
    return board_with(seat, f"第 {number} 行用哪句")


def candidates(board):
    return re.findall(r"(?m)^\d\. (.*?)(?: — .*?)?(?: \d+ 票)?$", board.text)


def signed_lines(message):
    """Pairs of a line and its signature."""
    return re.findall(r"(?m)^(?!\d\. )(.*) — (.*)$", message.text)


def result(seat):
    return seat.wait_for(lambda m: m.button("卡片") or "/scores" in m.text, old=True)


def hand_in(seat, board, poem):
    private = seat.follow(board.button("交诗")["url"])
    private.wait_for("分好行")
    private.send(poem)
    return private, private.wait_for()


def ballot_in(seat):
    """A contest's board, once it takes votes."""
    return seat.wait_for(lambda message: "人投票" in message.text and message.keyboard, old=True)


def number_of(ballot, opening):
    return re.search(rf"(\d+) 号.*\n{re.escape(opening)}", ballot.text)[1]


def vote_for(seat, ballot, opening):
    return seat.press(ballot, number_of(ballot, opening)).text


def anthology(seat, period=""):
    return told(seat, f"/anthology {period} txt").document.content.decode("utf-8-sig")


def stored_sessions(redis, telegram, seat):
    with redis.client() as client:
        stored = map(json.loads, client.hvals(_key(telegram)))
        return [session for session in stored if session["place"]["chat"] == seat.id]


def wind_clock(redis, telegram, seat):
    """While the bot is down: as if all but a second of this chat's round had passed."""
    (session,) = stored_sessions(redis, telegram, seat)
    assert session["game"]["deadline"] > time.time() + 600
    session["game"]["deadline"] = time.time() + 1
    with redis.client() as client:
        client.hset(_key(telegram), session["id"], json.dumps(session))


def _key(telegram):
    return f"lingxi:bot:1:{telegram.namespace}:sessions"
