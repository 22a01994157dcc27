"""Each game, played in Chromium by the members of the playground's group."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, WAIT_MS, chromium
from tests.e2e.games import unhurried_bot


@pytest.fixture(scope="module")
def shared(redis, worker):
    with unhurried_bot(redis) as stack:
        yield stack


class Player:
    def __init__(self, page):
        self.page = page

    def be(self, name):
        self.page.click("[data-chat=group]")
        member = self.page.locator("#members button", has_text=name)
        member.click()
        expect(member).to_have_attribute("aria-pressed", "true")

    def say(self, text):
        self.page.fill("#input", text)
        self.page.click("#send")

    def tap(self, label):
        self.page.get_by_role("button", name=label, exact=True).last.click()

    def sees(self, text):
        message = self.page.locator("article.bot", has_text=text).last
        expect(message).to_be_visible()
        return message

    def reply(self, board, text):
        self.sees(board).locator(".reply").click()
        self.say(text)


def relay(player):
    player.page.locator("#suggestions button", has_text="联句").click()
    player.reply("谁来起头", "雪落在渡口")
    player.sees("谁来接")
    player.be("兰")
    player.tap("提示")
    player.tap("2")
    board = player.sees("(4/12)")
    for _ in range(12):
        player.say("闲聊")
    expect(board).not_to_be_in_viewport()
    player.page.locator(".jump").last.click()
    expect(board).to_be_in_viewport()
    player.be("梅")
    player.tap("收笔")
    player.sees("联句 · 梅、灵犀、兰")


def vote(player):
    player.say("/vote 渡口 time=1h")
    player.be("竹")
    player.reply("第 1 行用哪句", "船还没有来")
    player.tap("5")
    player.sees("船还没有来 — 竹 1 票")
    player.be("梅")
    player.say("/done")
    player.sees("选句 · 竹")


def contest(player):
    player.say("/contest 故乡 time=1h")
    player.be("菊")
    player.tap("交诗")
    player.sees("分好行")
    player.say("井还在原处\n只是照不见我")
    player.sees("收到")
    player.be("梅")
    player.tap("截稿")
    player.tap(re.search(r"(\d) 号\n井还在原处", player.sees("内揭晓").inner_text())[1])
    player.sees("已有 1 人投票")
    player.tap("揭晓")
    player.sees("菊 夺魁")


def test_all_three_games_can_be_played_on_a_phone(telegram):
    with chromium() as browser:
        page = browser.new_page(**PHONE, locale="zh-CN", reduced_motion="reduce")
        page.set_default_timeout(WAIT_MS)
        page.goto(telegram.page_url)
        player = Player(page)
        player.be("梅")
        for game in (relay, vote, contest):
            game(player)
        assert page.evaluate("Math.max(scroller.scrollWidth, document.body.scrollWidth)") == 390
