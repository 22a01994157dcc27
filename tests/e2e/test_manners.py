"""Greetings, help, languages, and everything that is not a title."""

import pytest

from bot import limits
from tests.e2e.stack import after_press, answer_to, ask, paused, silence_after, title, verses


def test_start_greets_by_name_and_help_lists_the_menu(telegram):
    chat = telegram.private_chat("<i>阿&青</i>")
    assert answer_to(chat, "/start").text.startswith("<i>阿&青</i>，你好")
    commands = telegram.wait_until(lambda: "写" in chat.commands.get("poem", "") and chat.commands)
    text = answer_to(chat, "/help").text
    assert all(f"/{name} — {description}" in text for name, description in commands.items())


def test_menus_differ_by_scope_and_language(telegram):
    member = telegram.group().join()
    telegram.wait_until(lambda: "写" in member.commands.get("poem", ""))
    assert "saved" not in member.commands
    assert telegram.private_chat(language="de").commands["saved"] == "Your saved poems"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("你好", "我是灵犀"),
        ("谢谢！", "不客气"),
        ("ferry", "至少要有一个汉字"),
        ("🌸", "至少要有一个汉字"),
        ("/poem " + "长" * 41, "最多 40 个字"),
        ("长" * 301, "300"),
        ("《》", "发我一个题目"),
        ("/peom 渡口", "/poem"),
        ("/写诗", "/help"),
        ("/q 7", "/q 0.4"),
        ("/poem 渡口 line=4", "没有叫“line”的选项"),
        ("/lines 99", "行数 (lines) 要是 2 到 32 的整数"),
        ("/rhyme <b>", "“<b>”"),
    ],
)
def test_what_is_no_title_gets_a_hint_and_no_job(chat, typed, said):
    assert said in answer_to(chat, typed).text
    assert len(silence_after(chat)) == 1


def test_stickers_and_photos_get_a_hint(chat):
    chat.send_sticker()
    chat.send_photo("渡口")
    assert ["只看得懂文字" in message.text for message in silence_after(chat)] == [True, True]


def test_edits_and_forwards_start_no_job(telegram, chat):
    greeting = chat.send("谢谢")
    edited = greeting.raw | {"text": "/poem 渡口", "edit_date": greeting.raw["date"]}
    chat.edit(greeting, "/poem 渡口")
    telegram.push_update("edited_message", edited)
    chat.forward("/poem 渡口")
    assert ["转发" in message.text for message in silence_after(chat)] == [False, True]


def test_a_forwarded_text_can_be_continued(chat):
    chat.reply(chat.forward("雨停在半山"), "/continue")
    assert verses(chat.wait_for("ns-fh"))[0] == "雨停在半山"


def test_language_follows_telegram_until_it_is_chosen(telegram):
    chat = telegram.private_chat(language="en")
    poem = ask(chat, "渡口 lines=2")
    assert title(poem) == "渡口"
    assert poem.button("Wilder")
    assert "must be a number from 0 to 1" in answer_to(chat, "/q high").text
    page = after_press(chat, answer_to(chat, "/language"), "繁體中文")
    assert "語言" in page.text
    assert "設定" in answer_to(chat, "/settings").text
    assert "Which language" in after_press(chat, page, "Telegram").text
    assert "语言" in answer_to(chat, "/language 中文").text


@pytest.mark.parametrize("data", ["junk", "9|a|0|1", "1|a|0|999999999", "1|f|0", "1|t|0|main|q|9"])
def test_data_that_no_button_held_is_refused(chat, data):
    assert "过期" in chat.press_data(answer_to(chat, "/start"), data).text
    assert len(silence_after(chat)) == 1


def test_one_person_can_have_only_so_many_poems_waiting(worker, chat):
    with paused(worker):
        for _ in range(limits.PENDING_PER_USER + 1):
            chat.send("渡口")
        chat.wait_for("还没写完")
        chat.send("/cancel")
        chat.wait_for("已取消")
