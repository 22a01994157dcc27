"""The crowd, in front of a fake bot that answers each update at once."""

import asyncio

import pytest

from bot.playground import cast, crowd, methods
from bot.playground.crowd import Crowd
from bot.playground.delivery import Destination, Edit
from bot.playground.errors import Impossible
from bot.playground.rates import RateLimiter
from bot.playground.skipping import Skipping
from bot.playground.visitor import Visitor
from bot.playground.world import World
from tests.bot.playground.api import keyboard


def keys(*labels):
    return keyboard(*({"text": label, "callback_data": label} for label in labels))


class Club:
    """`answer` is the markup of the bot's answer to every message."""

    def __init__(self):
        self.world = World()
        self.world.limiter = RateLimiter(None)
        self.visitor = Visitor(self.world, Crowd(self.world), Skipping(self.world))
        self.visitor.look("group", cast.CROWD_ID, "zh-hans")
        self.answer = None
        self.messages, self.presses = [], []

    def post(self, markup, chat_id=cast.GROUP_ID):
        return Destination(chat_id, reply_markup=markup).send(self.world, {"text": "题"}).id

    async def settle(self):
        while self.visitor.view()["crowd"]["busy"] or self.world.updates.pending:
            while self.world.updates.pending:
                self._handle(self.world.updates.pending.popleft())
            await asyncio.sleep(0.005)
        return self.visitor.view()["crowd"]["done"]

    def _handle(self, update):
        if message := update.get("message"):
            self.messages.append(message)
            self.post(self.answer, message["chat"]["id"])
            return
        query = update["callback_query"]
        self.presses.append((query["from"]["id"], query["data"]))
        methods.answer_callback_query(self.world, query["id"])
        if query["data"].endswith("›"):
            page = query["message"]
            edit = Edit(page["chat"]["id"], page["message_id"], None, keys("♡ 3", "♥ 4"))
            methods.edit_message_reply_markup(self.world, edit)


@pytest.fixture
def club(monkeypatch):
    monkeypatch.setattr(crowd, "SPREAD_SECONDS", 0.02)
    monkeypatch.setattr(crowd, "LINGER_SECONDS", 0.02)
    return Club()


async def test_each_answers_a_prompt_once_with_a_poem_of_their_own(club):
    club.answer = {"force_reply": True}
    for _ in range(2):
        club.visitor.crowd_open("enter")
        assert await club.settle() == {"opened": 30, "poems": 30}
    poems = [message["text"] for message in club.messages if "reply_to_message" in message]
    assert len(club.messages) == 120
    assert len(set(poems)) == 60
    assert 0 < sum(poem.startswith("《") for poem in poems) < 60
    assert 0 < sum(poem.endswith("。") for poem in poems) < 60


async def test_each_casts_one_vote_and_some_turn_the_page_first(club):
    club.answer = keys("♡ 1", "♥ 2", "下一页 ›")
    club.visitor.crowd_open("vote")
    assert await club.settle() == {"opened": 30, "votes": 30}
    votes = [press for press in club.presses if not press[1].endswith("›")]
    assert sorted(member for member, _ in votes) == list(cast.CROWD)
    assert {label for _, label in votes} <= {"♡ 1", "♡ 3"}
    assert "♡ 3" in dict(votes).values()


async def test_an_answer_that_asks_nothing_is_left_alone(club):
    club.answer = keys("1", "设置")
    club.visitor.crowd_open("x")
    assert await club.settle() == {"opened": 30}
    assert club.presses == []


async def test_all_press_a_choice_and_one_presses_any_other_button(club):
    board = club.post(keys("1", "2", "收笔"))
    club.visitor.press(board, "1")
    with pytest.raises(Impossible, match="busy"):
        club.visitor.press(board, "2")
    await club.settle()
    assert len(dict(club.presses)) == 30
    assert {label for _, label in club.presses} == {"1", "2"}
    club.visitor.press(board, "收笔")
    await club.settle()
    assert club.presses[30:] == [(cast.CROWD_ID, "收笔")]


async def test_eight_reply_with_poems_and_no_prompt_draws_more(club):
    club.answer = {"force_reply": True}
    board = club.post(None)
    club.visitor.crowd_reply(board)
    assert await club.settle() == {"poems": 8}
    assert len({message["from"]["id"] for message in club.messages}) == len(club.messages) == 8
    assert {message["reply_to_message"]["message_id"] for message in club.messages} == {board}


async def test_they_give_up_on_a_silent_bot_and_stop_when_the_chats_are_cleared(club, monkeypatch):
    monkeypatch.setattr(crowd, "ANSWER_SECONDS", 0.01)
    club.visitor.crowd_open("x")
    while club.visitor.view()["crowd"]["busy"]:
        await asyncio.sleep(0.005)
    assert len(club.world.updates.pending) == 30
    club.visitor.crowd_open("x")
    club.visitor.clear()
    assert await club.settle() == {}
