import pytest

from bot.playground.errors import Impossible
from tests.bot.playground.api import KEYBOARD, keyboard


@pytest.fixture
def channel(telegram):
    return telegram.channel(username="shikan")


def test_a_public_chat_is_found_by_its_username(telegram, api, channel):
    editor = channel.join(status="administrator", can_post=False)
    telegram.private_chat(username="reader")
    assert api("getChat", chat_id="@ShiKan")["id"] == channel.id
    found = api("getChatMember", chat_id="@shikan", user_id=editor.user["id"])
    assert (found["can_post_messages"], found["can_edit_messages"]) == (False, True)
    for name in ("@nobody", "shikan", "@reader"):
        assert api.refusal("getChat", chat_id=name) == "400 Bad Request: chat not found"


def test_from_outside_a_channel_shows_its_name_but_not_its_members(telegram, api):
    owner = telegram.channel(username="other", with_bot=False).join(status="creator")
    assert api("getChat", chat_id="@other")["title"] == "诗刊"
    assert "inaccessible" in api.refusal(
        "getChatMember", chat_id=owner.id, user_id=owner.user["id"]
    )
    assert api.refusal("sendMessage", chat_id=owner.id, text="灯").startswith("403")


def test_a_subscriber_reads_and_presses_but_cannot_post(api, channel):
    reader = channel.join()
    sent = api("sendMessage", chat_id=channel.id, text="灯", reply_markup=KEYBOARD)
    assert ("from" in sent, sent["sender_chat"]["username"]) == (False, "shikan")
    reader.press(reader.wait_for("灯"), "go", wait=False)
    assert api.updates()[0]["callback_query"]["from"] == reader.user
    with pytest.raises(Impossible):
        reader.send("我也来")


def test_the_bot_needs_the_right_to_post(api, channel):
    channel.join(status="creator").set_bot_status("administrator", can_post=False)
    assert not api.updates()[0]["my_chat_member"]["new_chat_member"]["can_post_messages"]
    assert "need administrator rights" in api.refusal("sendMessage", chat_id=channel.id, text="灯")


def test_what_needs_a_text_box_is_refused(api, channel):
    post = {"chat_id": channel.id, "text": "灯"}
    share = keyboard({"text": "share", "switch_inline_query_current_chat": ""})
    assert "inline keyboard" in api.refusal(
        "sendMessage", **post, reply_markup={"force_reply": True}
    )
    assert "BUTTON_TYPE_INVALID" in api.refusal("sendMessage", **post, reply_markup=share)
    assert api.refusal("sendChatAction", chat_id=channel.id, action="typing").startswith("400")


def test_a_discussion_group_and_its_channel_name_each_other(telegram, api, channel):
    group = telegram.group()
    group.discuss(channel)
    assert api("getChat", chat_id=group.id)["linked_chat_id"] == channel.id
    assert api("getChat", chat_id=channel.id)["linked_chat_id"] == group.id
