"""The page in Chromium, in front of a real python-telegram-bot bot."""

from datetime import datetime, timedelta, timezone

import pytest
from opencc import OpenCC
from playwright.sync_api import expect

from bot.playground import crowd
from bot.playground.cast import CHANNEL_ID, GROUP_ID, HOST_ID
from tests.bot.playground import echo
from tests.bot.playground.api import keyboard
from tests.browser import DESKTOP, PHONE, chromium
from tests.standin import StandIn


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def telegram():
    with StandIn(rates=None, query_seconds=300) as telegram, echo.running(telegram):
        yield telegram


@pytest.fixture(scope="module")
def context(browser):
    return browser.new_context(**DESKTOP, locale="en-GB", reduced_motion="reduce")


@pytest.fixture
def page(context, telegram):
    """A fresh page, which may log no error and fetch nothing from elsewhere."""
    telegram.run(telegram.world.chats.clear)
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda line: "Content Security" in line.text and problems.append(line))
    page.on("request", lambda r: r.url.startswith(telegram.url) or problems.append(r.url))
    page.goto(telegram.page_url)
    expect(page.locator("#status")).to_have_text("online")
    yield page
    page.evaluate("localStorage.clear()")
    page.close()
    assert problems == []
    assert telegram.refused() == []


@pytest.fixture
def phone(browser, telegram):
    """The narrowest phone, set to Taiwan's Chinese."""
    telegram.run(telegram.world.chats.clear)
    narrow = PHONE | {"viewport": {"width": 320, "height": 568}}
    page = browser.new_page(**narrow, locale="zh-TW", reduced_motion="reduce")
    page.goto(telegram.page_url)
    expect(page.locator("#status")).to_have_class("online")
    yield page
    page.close()


def say(page, text):
    page.fill("#input", text)
    page.click("#send")


def tap(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def last_answer(page):
    return page.locator(".bot .text").last


def test_on_a_phone_the_first_poem_is_one_tap_away_and_nothing_overflows(browser, telegram):
    page = browser.new_page(**PHONE, locale="zh-CN")
    page.goto(telegram.page_url)
    suggestion = page.get_by_role("button", name="渡口")
    expect(suggestion).to_be_in_viewport(ratio=1)
    suggestion.tap()
    expect(last_answer(page)).to_have_text("渡口\n梅 zh-hans")
    say(page, "w" * 900)
    expect(last_answer(page)).to_contain_text("www")
    expect(page.get_by_role("button", name="share").last).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("Math.max(scroller.scrollWidth, document.body.scrollWidth)") == 390
    page.close()


def test_buttons_edit_toast_and_alert(page):
    say(page, "灯")
    tap(page, "edit")
    expect(page.locator(".bot .text")).to_have_text(["edited"])
    tap(page, "toast")
    expect(page.locator("#toast")).to_have_text("<b>toast</b>")
    tap(page, "alert")
    expect(page.get_by_role("alertdialog")).to_contain_text("<b>alert</b>")
    tap(page, "OK")
    expect(page.locator("#alert")).to_be_hidden()


def test_a_tap_counts_though_the_message_is_edited_under_the_finger(page, api):
    say(page, "灯")
    page.get_by_role("button", name="toast").hover()
    page.mouse.down()
    message_id = page.locator("article.bot").get_attribute("id").rpartition("-")[2]
    edit = {"text": "雨\n雪", "reply_markup": echo.KEYBOARD.to_dict()}
    api("editMessageText", chat_id=HOST_ID, message_id=message_id, **edit)
    expect(last_answer(page)).to_have_text("雨\n雪")
    page.mouse.up()
    expect(page.locator("#toast")).to_have_text("<b>toast</b>")


def test_text_stays_text_and_survives_a_reload(page):
    text = '🌙<img src="x"> &amp; _灯_'
    say(page, text)
    expect(page.locator(".bot .text b")).to_have_text(text)
    page.reload()
    expect(page.locator(".mine .text")).to_have_text(text)
    expect(page.locator("#messages img")).to_have_count(0)


def test_enter_does_not_send_a_new_line_or_an_unfinished_word(page):
    page.fill("#input", "dukou")
    page.dispatch_event("#input", "keydown", {"key": "Enter", "isComposing": True})
    page.press("#input", "Shift+Enter")
    expect(page.locator("#input")).to_have_value("dukou\n")


def test_the_menu_sends_commands_and_pictures_and_files_open(page):
    tap(page, "Command menu")
    page.locator("#popup").get_by_text("try photo").click()
    expect(page.locator(".picture img")).to_have_js_property("naturalWidth", 300)
    page.click(".picture")
    expect(page.locator("#viewer img")).to_be_visible()
    page.keyboard.press("Escape")
    page.fill("#input", "/fi")
    expect(page.locator("#popup b")).to_have_text(["/file"])
    page.click("#popup button")
    with page.expect_download() as download:
        page.get_by_role("link", name="诗.txt").click()
    assert download.value.path().read_text(encoding="utf-8") == "灯还亮着"


def test_the_language_reaches_the_page_the_menu_and_the_bot(page):
    tap(page, "中文")
    tap(page, "命令菜单")
    expect(page.locator("#popup")).to_contain_text("试试 photo")
    say(page, "雨")
    expect(last_answer(page)).to_contain_text("zh-hans")
    say(page, "/typing")
    expect(page.locator("#status")).to_have_text("正在写…")


def test_a_forced_reply_opens_the_reply_bar(page):
    say(page, "/ask")
    expect(page.locator("#input")).to_have_attribute("placeholder", "a line")
    say(page, "船")
    expect(page.locator("#replying")).to_be_hidden()
    expect(page.locator(".mine .quote")).to_contain_text("well?")
    expect(last_answer(page)).to_contain_text("船")


def test_inline_mode_shares_a_result_whose_buttons_work(page):
    say(page, "雪")
    tap(page, "share")
    tap(page, "result 灯")
    expect(page.locator(".mine").last).to_contain_text("via @lingxi_bot")
    tap(page, "edit")
    expect(page.locator(".mine .text").last).to_have_text("edited")


def test_members_of_the_group_vote_reply_and_follow_a_deep_link(page):
    page.click("[data-chat=group]")
    say(page, "闲聊")
    expect(page.locator(".unheard")).to_be_visible()
    say(page, "/poll")
    tap(page, "rain")
    expect(page.locator(".poll button small")).to_have_text(["100%", "0%"])
    tap(page, "兰")
    expect(page.locator(".poll button small")).to_have_count(0)
    tap(page, "snow")
    expect(page.locator(".poll button small")).to_have_text(["50%", "50%"])
    tap(page, "Reply")
    say(page, "风")
    expect(page.locator(".bot .text")).to_have_text(["风\n兰 en"])
    tap(page, "link")
    expect(page.locator(".bot .text")).to_have_text(["/start door\n兰 en"])


def test_a_draft_outlives_a_lost_connection(page, telegram):
    with telegram.unreachable():
        expect(page.locator("#status")).to_have_text("reconnecting…")
        page.fill("#input", "桥")
        page.press("#input", "Enter")
    expect(page.locator("#status")).to_have_text("online")
    page.press("#input", "Enter")
    expect(last_answer(page)).to_contain_text("桥")


def test_the_bots_descriptions_show_before_the_first_message(page, api):
    api("setMyDescription", description="I write poems.", language_code="en")
    api("setMyShortDescription", short_description="A poet")
    expect(page.locator("#invitation")).to_have_text("I write poems.")
    expect(page.locator("#bio")).to_have_text("A poet")


def test_a_draft_and_what_it_answers_outlive_the_menu_and_a_reload(page):
    say(page, "灯")
    expect(last_answer(page)).to_contain_text("灯")
    tap(page, "Reply")
    page.fill("#input", "桥")
    tap(page, "Command menu")
    page.locator("#popup").get_by_text("try file").click()
    expect(page.locator(".file")).to_be_visible()
    expect(page.locator("#input")).to_have_value("桥")
    page.reload()
    expect(page.locator("#input")).to_have_value("桥")
    expect(page.locator("#replying")).to_contain_text("灯")


def test_a_message_that_arrives_out_of_sight_is_announced(page, api):
    for _ in range(3):
        api("sendMessage", chat_id=HOST_ID, text="雨\n" * 30)
    expect(page.locator("article")).to_have_count(3)
    expect(page.locator("#news")).to_be_hidden()
    page.locator("#headline").scroll_into_view_if_needed()
    api("sendMessage", chat_id=HOST_ID, text="雪")
    expect(page.locator("#news")).to_be_visible()
    expect(page.locator("#headline")).to_be_in_viewport()
    page.click("#news")
    expect(last_answer(page)).to_be_in_viewport()
    expect(page.locator("#news")).to_be_hidden()


def test_a_tapped_card_fits_the_screen_and_can_be_saved_and_closed(phone, api):
    card = echo.png(1080, 2400)
    api("sendPhoto", chat_id=HOST_ID, files={"photo": card})
    phone.tap(".picture")
    expect(phone.locator("#viewer img")).to_be_in_viewport(ratio=1)
    with phone.expect_download() as download:
        phone.tap("#viewer a")
    assert download.value.path().read_bytes() == card
    assert download.value.suggested_filename.endswith(".png")
    phone.tap("#viewer img")
    expect(phone.locator("#viewer img")).not_to_be_in_viewport(ratio=1)
    tap(phone, "關閉")
    expect(phone.locator("#viewer")).to_be_hidden()


def test_on_a_phone_enter_starts_a_new_line(phone):
    phone.fill("#input", "雨")
    phone.press("#input", "Enter")
    expect(phone.locator("#input")).to_have_value("雨\n")


def test_on_a_narrow_phone_no_button_breaks_a_word_or_overflows(phone, api):
    words = ["Calmer", "Anthology", "Settings", "做成卡片", "Wilder"]
    keys = [{"text": text, "callback_data": "go"} for text in [*words, "长" * 40]]
    api("sendMessage", chat_id=HOST_ID, text="灯", reply_markup=keyboard(*keys))
    expect(phone.locator(".keyboard button")).to_have_count(len(keys))
    lines = phone.locator(".keyboard button").evaluate_all(
        """(keys) => keys.map((key) => {
            const range = new Range();
            range.selectNodeContents(key);
            return range.getClientRects().length;
        })"""
    )
    assert lines[:-1] == [1] * len(words)
    assert phone.evaluate("scroller.scrollWidth") == 320


def test_a_taiwanese_browser_gets_traditional_characters(phone):
    expect(phone.locator("html")).to_have_attribute("lang", "zh-Hant")
    phone.tap("#menu")
    expect(phone.locator("#popup")).to_contain_text("試試 photo")
    every_word = "import('./words.js').then((m) => Object.values(m.WORDS['zh-hant']).join())"
    text = phone.title() + phone.inner_text("body") + phone.text_content("#members")
    text += phone.evaluate(every_word)
    assert text == OpenCC("s2tw").convert(text)


def test_every_language_has_every_word(page):
    keys = page.evaluate(
        "import('./words.js').then((m) => Object.values(m.WORDS).map(Object.keys))"
    )
    assert keys[0] == keys[1] == keys[2]


def test_the_menu_clears_the_chats_once_that_is_confirmed(page):
    say(page, "灯")
    for answer, left in [("dismiss", 2), ("accept", 0)]:
        expect(page.locator("article")).to_have_count(2)
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        tap(page, "Command menu")
        page.get_by_text("Clear chats").click()
        expect(page.locator("article")).to_have_count(left)


def test_a_bookmark_needs_no_token_but_the_cookie_alone_shows_no_chat(page, telegram):
    say(page, "灯")
    assert page.url == f"{telegram.url}/"
    page.goto(f"{telegram.url}/?token=old")
    expect(last_answer(page)).to_contain_text("灯")
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("make run")
    expect(page.locator("article")).to_have_count(0)


def test_a_web_page_sent_as_a_file_is_saved_and_never_opened(page):
    say(page, "/html")
    with page.expect_download() as download:
        page.get_by_role("link", name="集.html").click()
    assert download.value.path().read_bytes().startswith(b"<script>")
    with page.expect_download() as download:
        page.evaluate("location = document.querySelector('.file').href")
    assert download.value.suggested_filename == "集.html"


def test_a_reaction_shows_under_its_message(page):
    say(page, "/like")
    expect(page.locator(".mine .reaction")).to_have_text("👍")


@pytest.mark.parametrize("text", ["@lingxi_bot 渡口", "写雪 @Lingxi_Bot"])
def test_a_mention_in_the_group_summons_the_bot_as_a_guest(page, text):
    page.click("[data-chat=group]")
    expect(page.locator("body")).to_have_class("group")
    say(page, text)
    expect(last_answer(page)).to_have_text(f"guest {text}")
    expect(page.locator(".mine .unheard")).to_be_hidden()


def test_the_channels_owner_posts_and_a_subscriber_only_presses(page, api):
    page.click("[data-chat=channel]")
    say(page, "告示")
    expect(page.locator("article")).to_have_count(1)
    keys = keyboard({"text": "toast", "callback_data": "toast"})
    api("sendMessage", chat_id=CHANNEL_ID, text="灯", reply_markup=keys)
    expect(page.locator(".byline")).to_have_text(["诗刊", "诗刊"])
    tap(page, "兰")
    expect(page.locator("#input")).to_be_hidden()
    expect(page.locator(".reply")).to_have_count(0)
    tap(page, "toast")
    expect(page.locator("#toast")).to_have_text("<b>toast</b>")
    page.click("#suggestions button")
    expect(page.locator(".group .mine .text")).to_have_text("/link @shikan")


def test_the_group_suggests_the_clubs_commands_that_the_bot_has(page, api):
    scope = {"type": "chat", "chat_id": GROUP_ID}
    api("setMyCommands", commands=[{"command": "weekly", "description": "w"}], scope=scope)
    page.click("[data-chat=group]")
    expect(page.locator("#suggestions button")).to_have_text(["WeeklyFri 20:00"])
    page.click("#suggestions button")
    expect(page.locator(".mine .text")).to_have_text("/weekly Fri 20:00")
    api("deleteMyCommands", scope=scope)


def test_skipping_a_day_moves_the_clock_and_the_dates_in_shanghai(page, telegram, api):
    first = api("sendMessage", chat_id=HOST_ID, text="今")
    ahead = telegram.world.ahead
    tap(page, "+1 day")
    expect(page.locator("#skipping")).to_be_visible()
    expect(page.locator("#skipping")).to_be_hidden()
    assert telegram.world.ahead - ahead == 86_400
    second = api("sendMessage", chat_id=HOST_ID, text="明")
    dates = [
        datetime.fromtimestamp(m["date"], timezone(timedelta(hours=8))) for m in (first, second)
    ]
    expect(page.locator(".day")).to_contain_text([f"{date.day} {date:%b}" for date in dates])
    expect(page.locator("article time")).to_have_text([f"{date:%H:%M}" for date in dates])
    expect(page.locator("#now")).to_contain_text(f"{dates[1]:%a}")


def test_a_skip_can_be_stopped_and_fits_a_narrow_phone(phone, telegram):
    ahead = telegram.world.ahead
    phone.tap("[data-chat=group]")
    tap(phone, "+1 週")
    expect(phone.locator("#skipping")).to_be_visible()
    assert phone.evaluate("side.scrollWidth") == 320
    phone.tap("#skipping")
    expect(phone.locator("#skipping")).to_be_hidden()
    assert 0 < telegram.world.ahead - ahead < 7 * 86_400


def test_the_crowd_replies_votes_and_opens_a_link_at_one_tap(page, api, monkeypatch):
    monkeypatch.setattr(crowd, "SPREAD_SECONDS", 0.2)
    monkeypatch.setattr(crowd, "LINGER_SECONDS", 0)
    link = {"text": "enter", "url": "https://t.me/lingxi_bot?start=door"}
    keys = keyboard(link, {"text": "♡ 1", "callback_data": "one"})
    api("sendMessage", chat_id=GROUP_ID, text="题", reply_markup=keys)
    page.click("[data-chat=group]")
    tap(page, "Crowd")
    tap(page, "Reply with poems")
    expect(page.locator("#note")).to_have_text("8 sent a poem")
    expect(page.locator("article.theirs")).to_have_count(8)
    tap(page, "♡ 1")
    expect(page.locator("#note")).to_have_text("30 pressed a choice\nLingxi: <b>one</b>")
    tap(page, "enter")
    expect(page.locator("#note")).to_have_text("30 opened the link")
    page.click("[data-chat=private]")
    expect(page.locator(".bot .text")).to_have_text(["/start door\n松 en"])
