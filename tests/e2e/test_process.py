"""`lingxi-bot` on its own: its settings, its private services, signals, and the playground."""

import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.bot.ops.embedded.processes import alive, children
from tests.browser import PHONE, chromium
from tests.e2e.stack import BotProcess, after_press, answer_to, ask, footer, is_poem, refusal
from tests.services import PATIENCE, RedisServer, free_port, wait_until
from tests.standin import StandIn

MOST_MEGABYTES = 150
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def descendants(pid):
    return [each for child in children(pid) for each in (child, *descendants(child))]


def test_help_names_the_settings():
    command = [Path(sys.executable).with_name("lingxi-bot"), "--help"]
    assert "TELEGRAM_BOT_TOKEN" in subprocess.check_output(command, text=True)


def test_a_bad_token_is_named_but_never_shown(redis):
    with StandIn() as telegram:
        for token in ("my secret token", "123456:wrong-secret"):
            settings = telegram.env | {"TELEGRAM_BOT_TOKEN": token, "LINGXI_LOG_LEVEL": "debug"}
            log = refusal(REDIS_URL=redis.url, **settings)
            assert "TELEGRAM_BOT_TOKEN" in log
            assert "secret" not in log.replace("[secret]", "")


def test_a_playground_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "LINGXI_PLAYGROUND_PORT" in refusal(LINGXI_PLAYGROUND_PORT=taken.getsockname()[1])


def test_people_are_told_when_there_is_no_worker_or_no_redis():
    with (
        RedisServer(password="hunter2") as redis,
        StandIn() as telegram,
        BotProcess(REDIS_URL=redis.url, LINGXI_LOG_LEVEL="debug", **telegram.env) as bot,
    ):
        chat = telegram.private_chat()
        waiting = answer_to(chat, "渡口")
        assert "不在线" in waiting.text
        assert "已取消" in after_press(chat, waiting, "取消").text
        redis.kill()
        assert "稍后再试" in answer_to(chat, "渡口").text
        redis.start()
        assert "q：0.6" in answer_to(chat, "/q 0.6").text
        assert not any(secret in bot.log for secret in (telegram.token, "hunter2", "渡口"))


@linux_only
def test_the_bot_stays_small_and_never_loads_the_model(shared, chat):
    poem = ask(chat, "故鄉 rhyme=銀行 lines=32")
    assert "押唐韵" in poem.text
    after_press(chat, poem, "卡片")
    assert answer_to(chat, "/lattice 渡口 lines=2").photo
    process = Path(f"/proc/{shared[1].process.pid}")
    peak = int(re.search(r"VmHWM:\s+(\d+) kB", (process / "status").read_text())[1])
    assert peak < MOST_MEGABYTES * 1000
    assert not re.search("torch|thulac", (process / "maps").read_text())


def test_importing_the_bot_loads_neither_torch_nor_thulac():
    code = "import sys, bot.main; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "telegram" in loaded
    assert not loaded & {"torch", "thulac", "transformers", "numpy", "PIL", "rich"}


def test_private_services_stop_with_the_bot_and_keep_its_data():
    with StandIn() as telegram, BotProcess(**telegram.env) as bot:
        chat = telegram.private_chat()
        answer_to(chat, "/q 0.65")
        family = descendants(bot.process.pid)
        assert len(family) >= 2
        assert bot.stop(signal.SIGTERM) == 0
        assert not alive(family)

        family = descendants(bot.start().process.pid)
        assert "q=0.65" in footer(ask(chat, "渡口 lines=2"))
        assert sum(map(is_poem, chat.bot_messages)) == 1
        bot.stop(signal.SIGKILL)
        wait_until(lambda: not alive(family), "the bot's children to end")


def test_with_no_token_the_browsers_chat_outlives_a_kill_and_ctrl_c_stops_all():
    settings = {"LINGXI_PLAYGROUND_PORT": free_port(), "LINGXI_LOG_FORMAT": "json"}
    with chromium() as browser, BotProcess(**settings) as bot:
        page = browser.new_page(**PHONE, locale="zh-CN")
        [printed] = [line for line in bot.log.splitlines() if "?token=" in line]
        assert printed.startswith("No TELEGRAM_BOT_TOKEN")
        page.goto(printed.split()[-1])
        page.fill("#input", "渡口")
        page.click("#send")
        page.get_by_role("button", name="大胆些").click()
        poems = page.locator(".bot .text", has_text="ns-fh")
        expect(poems).to_have_count(2)
        assert all(re.match(r"渡口\n\n\w+", text) for text in poems.all_inner_texts())

        bot.stop(signal.SIGKILL)
        expect(page.locator("#status")).to_have_class("offline")
        assert printed in bot.start().log
        expect(page.locator("#status")).to_have_class("online")
        page.get_by_role("button", name="卡片").last.click()
        expect(page.locator(".picture img")).to_have_js_property("naturalWidth", 1080)

        family = descendants(bot.process.pid)
        # A terminal sends Ctrl-C to the whole process group.
        os.killpg(bot.process.pid, signal.SIGINT)
        assert bot.process.wait(PATIENCE) == 0
        assert not alive(family)
        assert "Traceback" not in bot.log
