"""Hold the stand-in's methods and objects to a machine-readable copy of the Bot API's spec."""

import inspect
import json
import re
from dataclasses import is_dataclass
from pathlib import Path

import pytest

from bot.playground.dispatch import METHODS
from bot.playground.reactions import EMOJI
from tests.bot.playground.api import KEYBOARD, LIKE, article
from tests.bot.playground.echo import png
from tests.standin import InlineResult

SPEC = Path(__file__).parents[4] / "shared/telegram/api.json"
PRIMITIVES = {"Integer": int, "String": str, "Boolean": bool, "Float": float}


@pytest.fixture(scope="module")
def spec():
    if not SPEC.exists():
        pytest.skip("no copy of the Bot API's spec")
    return json.loads(SPEC.read_text(encoding="utf-8"))


def conforms(spec, value, kinds):
    return any(is_a(spec, value, kind) for kind in kinds)


def is_a(spec, value, kind):
    if kind.startswith("Array of "):
        item_kind = kind.removeprefix("Array of ")
        return isinstance(value, list) and all(is_a(spec, item, item_kind) for item in value)
    if kind in PRIMITIVES:
        return type(value) is PRIMITIVES[kind]
    if subtypes := spec["types"][kind].get("subtypes"):
        return conforms(spec, value, subtypes)
    fields = {field["name"]: field for field in spec["types"][kind].get("fields", [])}
    required = {name for name, field in fields.items() if field["required"]}
    if not isinstance(value, dict) or not required <= value.keys() <= fields.keys():
        return False
    return all(conforms(spec, item, fields[name]["types"]) for name, item in value.items())


def parameters(function):
    """Each parameter that a method reads, and whether it insists on it."""
    found = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if name in ("world", "uploads"):
            continue
        if is_dataclass(parameter.annotation):
            found |= parameters(parameter.annotation)
        else:
            found[name] = parameter.default is parameter.empty
    return found


def test_the_check_itself_rejects_what_breaks_the_spec(spec):
    chat = {"id": 1, "type": "private"}
    assert is_a(spec, chat, "Chat")
    for broken in [{"id": 1}, chat | {"id": "1"}, chat | {"colour": "red"}]:
        assert not is_a(spec, broken, "Chat")


def test_methods_read_real_parameters_and_require_the_same_ones(spec):
    methods = {name.lower(): method for name, method in spec["methods"].items()}
    for name, function in METHODS.items():
        official = {field["name"]: field["required"] for field in methods[name].get("fields", [])}
        ours = parameters(function)
        assert ours.items() <= official.items(), name
        assert {field for field, required in official.items() if required} <= ours.keys(), name


def test_the_reactions_are_those_of_the_spec(spec):
    description = spec["types"]["ReactionTypeEmoji"]["fields"][1]["description"]
    assert set(EMOJI) == set(re.findall(r'"([^"]+)"', description))


def test_every_method_returns_what_the_spec_says(spec, telegram, api, chat):
    def call(method, **parameters):
        result = api(method, **parameters)
        assert conforms(spec, result, spec["methods"][method]["returns"]), (method, result)
        return result

    use_messages(call, chat)
    use_queries(call, chat)
    use_groups(call, telegram)
    use_profile(call)
    assert {call.method.lower() for call in telegram.calls()} == METHODS.keys()


def use_messages(call, chat):
    here = {"chat_id": chat.id}
    chat.edit(chat.send("/poem 灯"), "雪")
    chat.send_sticker()
    chat.forward("转")
    reply = {"message_id": chat.send_photo("图").id}
    html = {"text": '<a href="tg://user?id=1">灯</a>', "parse_mode": "HTML"}
    sent = call("sendMessage", **here, **html, reply_parameters=reply)
    target = here | {"message_id": sent["message_id"]}
    call("editMessageText", **target, text="雨")
    call("editMessageReplyMarkup", **target, reply_markup=KEYBOARD)
    media = {"type": "photo", "media": "attach://card"}
    call("editMessageMedia", **target, media=media, files={"card": png()})
    edited = call("editMessageCaption", **target, caption="/card")
    call("sendPhoto", **here, photo=edited["photo"][0]["file_id"])
    call("sendDocument", **here, files={"document": ("诗.txt", b"x")})
    call("sendChatAction", **here, action="upload_photo")
    call("setMessageReaction", **target, reaction=[LIKE])
    call("deleteMessage", **target)


def use_queries(call, chat):
    def last(kind):
        return call("getUpdates")[-1][kind]

    chat.inline("灯", wait=False)
    call("answerInlineQuery", inline_query_id=last("inline_query")["id"], results=[article()])
    chat.choose(InlineResult("1", "灯", "", {"text": "灯", "reply_markup": KEYBOARD}, "灯"))
    inline_id = last("chosen_inline_result")["inline_message_id"]
    for message in chat.messages[-2:]:
        chat.press_data(message, "go", wait=False)
        call("answerCallbackQuery", callback_query_id=last("callback_query")["id"])
    assert call("editMessageText", inline_message_id=inline_id, text="雪") is True
    chat.summon("@lingxi_bot 灯")
    query_id = last("guest_message")["guest_query_id"]
    call("answerGuestQuery", guest_query_id=query_id, result=article())
    chat.reply(chat.messages[-1], "好")
    chat.set_bot_status("kicked")


def use_groups(call, telegram):
    editor = telegram.channel(username="shikan").join(status="administrator")
    editor.send("告示")
    call("sendMessage", chat_id=editor.id, text="灯")
    call("getChat", chat_id="@shikan")
    call("getChatMember", chat_id="@shikan", user_id=editor.user["id"])
    telegram.group(kind="group").join().migrate()
    group = telegram.group(forum=True, reactions=False)
    host, admin = group.join(status="creator"), group.join(anonymous=True)
    commenter = telegram.group().join()
    commenter.set_bot_status("administrator")
    commenter.under(commenter.group.channel_post()).send("评")
    for status in ("left", "restricted", "administrator"):
        host.set_bot_status(status)
    admin.in_topic(host.open_topic("联句")).send("灯")
    here = {"chat_id": group.id}
    call("sendPoll", **here, question="?", options=[{"text": "雨"}], is_anonymous=False)
    poll = host.bot_messages[-1]
    host.vote(poll, 0)
    call("stopPoll", **here, message_id=poll.id)
    call("getChatMember", **here, user_id=host.user["id"])
    for method in ("getChat", "getChatAdministrators", "getChatMemberCount", "leaveChat"):
        call(method, **here)
    assert {"channel_post", "poll", "poll_answer"} <= set().union(*call("getUpdates"))


def use_profile(call):
    call("setMyCommands", commands=[{"command": "poem", "description": "写诗"}])
    call("setWebhook", url="")
    for method in ("setMyName", "setMyDescription", "setMyShortDescription", "deleteWebhook"):
        call(method)
    for method in ("getMe", "getMyDescription", "getMyShortDescription", "getWebhookInfo"):
        call(method)
    assert call("getMyCommands") != []
    call("deleteMyCommands")
    assert call("getMyCommands") == []
