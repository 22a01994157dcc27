"""The unchanged python-telegram-bot, polling the stand-in, as the driver's users see it."""

import pytest

from tests.bot.playground import echo
from tests.standin import StandIn


@pytest.fixture(scope="module")
def telegram():
    with StandIn(rates=None, query_seconds=300) as telegram, echo.running(telegram):
        yield telegram
        assert telegram.refused() == []


def test_a_message_is_answered_and_its_buttons_work(telegram):
    chat = telegram.private_chat("甲", language="en")
    chat.send("🌙<b>渡口")
    message = chat.wait_for("渡口")
    assert (message.styled("bold"), message.styled("italic")) == (["🌙<b>渡口"], ["甲 en"])
    assert chat.press(message, "alert").alert
    assert not chat.press(message, "edit").alert
    assert chat.wait_for("edited").versions == (message.text, "edited")
    assert chat.toasts == ["<b>alert</b>", "<b>edit</b>"]


def test_waiting_ignores_what_came_before_the_last_action(telegram):
    chat = telegram.private_chat()
    chat.send("一")
    first = chat.wait_for()
    chat.send("二")
    assert chat.wait_for().id > first.id
    assert chat.wait_for(old=True).id == first.id
    with pytest.raises(AssertionError, match=r"fits '一'. The chat:\n.*一"):
        chat.wait_for("一", timeout=0)


def test_pictures_and_files_arrive_whole(telegram):
    chat = telegram.private_chat()
    chat.send("/photo")
    assert chat.wait_for("a picture").photo == echo.png()
    chat.send("/file")
    document = chat.wait_for().document
    assert (document.name, document.content.decode()) == ("诗.txt", "灯还亮着")


def test_an_inline_result_is_shared_and_then_edited(telegram):
    member = telegram.group().join()
    [result] = member.inline("灯")
    shared = member.choose(result)
    assert (result.title, shared.text) == ("result 灯", "shared 灯")
    member.press(shared, "edit")
    assert member.refresh(shared).text == "edited"


def test_a_deep_link_starts_the_private_chat(telegram):
    member = telegram.group().join()
    member.send(f"/hello@{telegram.username}")
    private = member.follow(member.wait_for().button("link")["url"])
    assert private.id == member.user["id"]
    assert private.wait_for().styled("bold") == ["/start door"]


def test_a_forum_reply_stays_in_its_topic(telegram):
    member = telegram.group(forum=True).join()
    topic = member.in_topic(member.open_topic("联句"))
    topic.send(f"/ask@{telegram.username}")
    question = topic.wait_for("well?")
    assert question.prompt["force_reply"]
    line = topic.reply(question, "船")
    assert topic.wait_for("船").reply_to == line.id
    assert member.messages == []


def test_the_menu_follows_scope_and_language(telegram):
    assert telegram.private_chat(language="zh-hans").commands["ask"] == "试试 ask"
    assert telegram.private_chat(language="fr").commands["ask"] == "try ask"
    assert telegram.group().join().commands == {"poll": "group poll"}
