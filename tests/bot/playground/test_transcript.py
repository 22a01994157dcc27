"""What the playground keeps across a restart."""

import contextlib
import json
import shutil
import sqlite3
import time

import pytest

from bot.playground import cast, chats
from bot.playground.errors import Unusable
from bot.playground.server import Playground
from bot.playground.transcript import Transcript
from tests.bot.playground.api import KEYBOARD, LIKE, Api
from tests.bot.playground.echo import png
from tests.standin import StandIn

USER = {"id": 1001, "is_bot": False, "first_name": "梅"}
HERE = {"chat_id": USER["id"]}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "data/playground"


@contextlib.contextmanager
def running(folder):
    with StandIn(rates=None, folder=folder) as telegram:
        api = Api(telegram)
        with api.http:
            yield telegram, api


def as_if_killed(folder):
    """A copy of the files as they are now, with nothing closed."""
    return shutil.copytree(folder, folder.with_name("killed"))


def test_all_that_the_bot_was_told_outlives_a_kill(folder):
    with running(folder) as (telegram, api):
        chat = telegram.private_chat(USER)
        chat.send("已读")
        api.updates()
        chat.send("未读")
        first = api("sendMessage", **HERE, text="灯")
        api("sendPhoto", **HERE, files={"photo": png()})
        api("sendDocument", **HERE, files={"document": ("诗.txt", b"x")})
        api("sendMessage", **HERE, text="问", reply_markup={"force_reply": True})
        api("sendPoll", **HERE, question="?", options=["雨", "雪"])
        chat.vote(chat.messages[-1], 1)
        api("setMessageReaction", **HERE, message_id=first["message_id"], reaction=[LIKE])
        waiting = api.updates()
        api(
            "editMessageText",
            **HERE,
            message_id=first["message_id"],
            text="雨",
            reply_markup=KEYBOARD,
        )
        copy, before, address = as_if_killed(folder), chat.messages, telegram.page_url
    with running(copy) as (telegram, api):
        assert api.updates() == waiting
        api("sendChatAction", **HERE, action="typing")
        chat = telegram.private_chat(USER)
        assert list(map(shown, chat.messages)) == list(map(shown, before))
        chat.vote(before[-1], 0)
        poll = api("stopPoll", **HERE, message_id=before[-1].id)
        assert [option["voter_count"] for option in poll["options"]] == [1, 0]
        assert telegram.page_url.partition("?")[2] == address.partition("?")[2]


def shown(message):
    return (
        message.raw,
        message.photo,
        message.document,
        message.prompt,
        message.reply_box_for,
        message.reactions,
    )


def test_ids_go_on_though_the_chats_were_cleared_and_the_clock_set_back(folder, monkeypatch):
    ids = []
    for clock in (1_700_003_600, 1_700_000_000):
        monkeypatch.setattr("time.time", lambda clock=clock: clock)
        with running(folder) as (telegram, api):
            ids.append((telegram.private_chat(USER).send("灯").id, api.updates()[0]["update_id"]))
            telegram.run(telegram.world.clear)
    assert ids[1] == (ids[0][0] + 1, ids[0][1] + 1)


def test_the_clock_stays_ahead_and_the_bot_a_channels_admin(folder):
    with running(folder) as (telegram, _):
        channel = telegram.channel()
        telegram.skip(86_400)
        telegram.run(telegram.world.clear)
    with running(folder) as (telegram, api):
        assert telegram.world.ahead == 86_400
        assert api("sendMessage", chat_id=channel.id, text="灯")["date"] > time.time() + 86_000


def test_a_file_of_the_first_format_opens_and_gains_the_crowd(folder):
    member = {"user": USER, "status": "creator", "anonymous": False, "is_member": True}
    chat = {"id": cast.GROUP_ID, "kind": "supergroup", "names": {"title": "诗社"}}
    chat |= {"members": [member], "bot_has_spoken": True, "message_id": 1}
    post = {"message": {"message_id": 1, "chat": {"id": cast.GROUP_ID}, "text": "旧"}}
    post |= {"author_id": USER["id"], "revision": 1, "poll": None}
    rows = [(f"chat {cast.GROUP_ID}", chat), (f"post {cast.GROUP_ID} 1", post)]
    folder.mkdir(parents=True)
    with contextlib.closing(sqlite3.connect(folder / "chats.sqlite")) as database, database:
        database.execute("PRAGMA user_version = 1")
        database.execute("CREATE TABLE records (key TEXT PRIMARY KEY, body, content)")
        for key, body in rows:
            database.execute("INSERT INTO records VALUES (?, ?, '')", (key, json.dumps(body)))
    for hours in (0, 1):
        with running(folder) as (telegram, api):
            assert telegram.world.ahead == hours * 3600
            group = telegram.run(cast.group, telegram.world)
            assert [post.text for post in group.posts.values()] == ["旧"]
            assert api("getChatMemberCount", chat_id=group.id) == 35
            telegram.skip(3600)


def test_a_poll_that_fell_due_meanwhile_closes(folder, monkeypatch):
    with running(folder) as (telegram, api):
        telegram.private_chat(USER)
        sent = api("sendPoll", **HERE, question="?", options=["雨"], open_period=600)
    monkeypatch.setattr("time.time", lambda: sent["date"] + 3600)
    with running(folder) as (telegram, api):
        [update] = api("getUpdates", timeout=50)
        assert update["poll"]["is_closed"]


def test_the_files_are_private_and_clearing_leaves_no_text_in_them(folder):
    def on_disk():
        return b"".join(path.read_bytes() for path in folder.iterdir())

    with running(folder) as (telegram, api):
        telegram.private_chat(USER).send("a secret")
        api("sendDocument", **HERE, files={"document": ("a.txt", b"a secret" * 100_000)})
        assert b"a secret" in on_disk()
        assert not any(path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir()])
        telegram.run(telegram.world.clear)
        api("getMe")
        assert b"a secret" not in on_disk()
        assert len(on_disk()) < 100_000


def test_what_the_chat_forgets_leaves_the_file(folder, monkeypatch):
    with monkeypatch.context() as patch, running(folder) as (telegram, _):
        patch.setattr(chats, "KEPT_MESSAGES", 2)
        for text in "一二三":
            telegram.private_chat(USER).send(text)
    with running(folder) as (telegram, _):
        assert [message.text for message in telegram.private_chat(USER).messages] == ["二", "三"]


def test_a_full_disk_is_logged_once_and_the_chat_goes_on(folder, monkeypatch, caplog):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with running(folder) as (telegram, api), monkeypatch.context() as patch:
        patch.setattr(Transcript, "_write", full)
        telegram.private_chat(USER).send("一")
        api("sendMessage", **HERE, text="二")
    assert caplog.text.count("disk is full") == 1
    with running(folder) as (telegram, _):
        assert len(telegram.private_chat(USER).messages) == 2


def refusal(folder):
    with pytest.raises(Unusable) as raised, Playground().kept_in(folder):
        pass
    return str(raised.value)


def test_a_folder_that_cannot_be_used_says_why(folder):
    file = folder / "chats.sqlite"
    with Playground().kept_in(folder):
        pass
    with Playground().kept_in(folder):
        assert "already using" in refusal(folder)
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 99")
    assert f"{file} is from another version" in refusal(folder)
    file.write_bytes(b"nonsense" * 1000)
    assert f"{file} is damaged" in refusal(folder)
    assert "LINGXI_DATA_DIR cannot be used" in refusal(file / "playground")


def test_an_empty_token_file_gets_a_new_token(folder):
    folder.mkdir(parents=True)
    (folder / "token").touch()
    playground = Playground()
    with playground.kept_in(folder):
        assert len(playground.page_token) == 32
