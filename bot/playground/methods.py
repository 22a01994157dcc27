"""The Bot API methods that the stand-in serves.

Each function is the method of the same name, and its signature says which parameters it reads.
Like Telegram, it ignores any others.
"""

import re

from bot.playground.chats import ADMINS
from bot.playground.delivery import (
    Destination,
    Edit,
    find_post,
    look_up,
    open_chat,
    post_as_guest,
    require_admin,
)
from bot.playground.dispatch import Uploads, method
from bot.playground.errors import Json, bad_request, present
from bot.playground.files import Upload
from bot.playground.inline import MAX_ID_BYTES, checked_results
from bot.playground.menus import checked_language
from bot.playground.polls import OPEN_SECONDS, Poll
from bot.playground.reactions import checked_emoji
from bot.playground.text import caption_text, message_text, units
from bot.playground.world import BOT, World

MAX_TOAST = 200
DELETABLE_SECONDS = 48 * 3600
START_PARAMETER = re.compile(r"[A-Za-z0-9_-]{1,64}")
_ACTION = re.compile(
    r"typing|choose_sticker|find_location|upload_(photo|document)"
    r"|(record|upload)_(video|voice|video_note)"
)


@method
def get_me(world: World) -> Json:
    world.bot_started = True
    world.changed()
    return BOT | {
        "can_join_groups": True,
        "can_read_all_group_messages": not world.privacy_mode,
        "supports_inline_queries": True,
        "supports_guest_queries": True,
    }


@method
async def get_updates(
    world: World,
    offset: int = 0,
    limit: int = 100,
    timeout: int = 0,
    allowed_updates: list[str] | None = None,
) -> list[Json]:
    if allowed_updates is not None:
        world.updates.allowed = allowed_updates
    return await world.updates.poll(offset, limit, timeout)


@method
def set_webhook(
    world: World,
    url: str,
    secret_token: str | None = None,
    allowed_updates: list[str] | None = None,
    drop_pending_updates: bool = False,
) -> bool:
    world.updates.set_webhook(url, secret_token)
    if allowed_updates is not None:
        world.updates.allowed = allowed_updates
    if drop_pending_updates:
        world.updates.pending.clear()
    return True


@method
def delete_webhook(world: World, drop_pending_updates: bool = False) -> bool:
    return set_webhook(world, "", drop_pending_updates=drop_pending_updates)


@method
def get_webhook_info(world: World) -> Json:
    return {
        "url": world.updates.webhook_url,
        "has_custom_certificate": False,
        "pending_update_count": len(world.updates.pending),
    }


@method
def send_message(
    world: World,
    to: Destination,
    text: str,
    parse_mode: str | None = None,
    entities: list[Json] | None = None,
) -> Json:
    return to.send(world, message_text(text, parse_mode, entities)).message


@method
def send_photo(
    world: World,
    to: Destination,
    photo: Upload | str,
    caption: str = "",
    parse_mode: str | None = None,
    caption_entities: list[Json] | None = None,
) -> Json:
    words = caption_text(caption, parse_mode, caption_entities)
    return to.send(world, words | world.files.attach("photo", photo)).message


@method
def send_document(
    world: World,
    to: Destination,
    document: Upload | str,
    caption: str = "",
    parse_mode: str | None = None,
    caption_entities: list[Json] | None = None,
) -> Json:
    words = caption_text(caption, parse_mode, caption_entities)
    return to.send(world, words | world.files.attach("document", document)).message


@method
def send_chat_action(
    world: World, chat_id: int, action: str, message_thread_id: int | None = None
) -> bool:
    if not _ACTION.fullmatch(action):
        raise bad_request("wrong parameter action in request")
    Destination(chat_id, message_thread_id).show_action(world, action)
    return True


@method
def send_poll(
    world: World,
    to: Destination,
    question: str,
    options: list[Json | str],
    is_anonymous: bool = True,
    allows_multiple_answers: bool = False,
    allows_revoting: bool = True,
    open_period: int | None = None,
    close_date: int | None = None,
) -> Json:
    texts = [option if isinstance(option, str) else option["text"] for option in options]
    poll = Poll(question, texts, is_anonymous, allows_multiple_answers, allows_revoting)
    seconds = close_date - world.now() if close_date else open_period
    if seconds is not None and seconds not in OPEN_SECONDS:
        raise bad_request("wrong poll open period specified")
    post = to.send(world, {"poll": poll.to_json()})
    post.poll = poll
    poll.close_date = world.now() + seconds if seconds else None
    world.close_poll_when_due(post)
    return post.message


@method
def stop_poll(world: World, chat_id: int, message_id: int) -> Json:
    post = open_chat(world, chat_id).posts.get(message_id)
    if post is None or post.poll is None:
        raise bad_request("message with poll to stop not found")
    if post.poll.closed:
        raise bad_request("poll has already been closed")
    world.close_poll(post)
    return post.poll.to_json()


@method
def edit_message_text(
    world: World,
    edit: Edit,
    text: str = "",
    parse_mode: str | None = None,
    entities: list[Json] | None = None,
) -> Json | bool:
    content = message_text(text, parse_mode, entities, too_long="MESSAGE_TOO_LONG")
    post = edit.find(world)
    if "text" not in post.message:
        raise bad_request("there is no text in the message to edit")
    return edit.apply(world, post, content)


@method
def edit_message_caption(
    world: World,
    edit: Edit,
    caption: str = "",
    parse_mode: str | None = None,
    caption_entities: list[Json] | None = None,
) -> Json | bool:
    post = edit.find(world)
    media = present(photo=post.message.get("photo"), document=post.message.get("document"))
    if not media:
        raise bad_request("there is no caption in the message to edit")
    return edit.apply(world, post, media | caption_text(caption, parse_mode, caption_entities))


@method
def edit_message_media(world: World, edit: Edit, media: Json, uploads: Uploads) -> Json | bool:
    post = edit.find(world)
    if media["type"] not in ("photo", "document") or post.poll:
        raise bad_request("message media can't be edited")
    source = uploads.get(media["media"].removeprefix("attach://")) or str(media["media"])
    if edit.inline_message_id and isinstance(source, Upload):
        raise bad_request("invalid message content specified")
    words = caption_text(
        media.get("caption", ""), media.get("parse_mode"), media.get("caption_entities")
    )
    return edit.apply(world, post, words | world.files.attach(media["type"], source))


@method
def edit_message_reply_markup(world: World, edit: Edit) -> Json | bool:
    return edit.apply(world, edit.find(world), None)


@method
def delete_message(world: World, chat_id: int, message_id: int) -> bool:
    post = find_post(open_chat(world, chat_id), message_id, "delete")
    if post.author_id != BOT["id"]:
        require_admin(post.chat, "message can't be deleted")
    if world.now() - post.message["date"] > DELETABLE_SECONDS:
        raise bad_request("message can't be deleted for everyone")
    world.delete(post)
    return True


@method
def set_message_reaction(
    world: World, chat_id: int, message_id: int, reaction: list[Json] | None = None
) -> bool:
    post = find_post(open_chat(world, chat_id), message_id, "react")
    world.react(post, checked_emoji(post.chat, reaction or []))
    return True


@method
def answer_callback_query(
    world: World,
    callback_query_id: str,
    text: str = "",
    show_alert: bool = False,
    url: str | None = None,
) -> bool:
    if units(text) > MAX_TOAST:
        raise bad_request("MESSAGE_TOO_LONG")
    if url and not re.match(rf"(https://)?t\.me/{BOT['username']}\?start=", url):
        raise bad_request("URL_INVALID")
    answer = {"text": text, "alert": show_alert, "url": url}
    world.answer("callback_query", callback_query_id, answer)
    return True


@method
def answer_inline_query(
    world: World,
    inline_query_id: str,
    results: list[Json],
    next_offset: str = "",
    button: Json | None = None,
) -> bool:
    if len(next_offset.encode()) > MAX_ID_BYTES:
        raise bad_request("NEXT_OFFSET_INVALID")
    if button and not START_PARAMETER.fullmatch(button["start_parameter"]):
        raise bad_request("unallowed characters in start_parameter are used")
    answer = {"results": checked_results(results, world.files), "button": button}
    world.answer("inline_query", inline_query_id, answer)
    return True


@method
def answer_guest_query(world: World, guest_query_id: str, result: Json) -> Json:
    [checked] = checked_results([result], world.files)
    summons = world.answer("guest_message", guest_query_id, checked).summons
    assert summons
    return {"inline_message_id": post_as_guest(world, summons, checked["content"]).inline_id}


@method
def set_my_commands(
    world: World, commands: list[Json], scope: Json | None = None, language_code: str = ""
) -> bool:
    world.menus.set(scope, language_code, commands)
    world.changed()
    return True


@method
def get_my_commands(world: World, scope: Json | None = None, language_code: str = "") -> list[Json]:
    return world.menus.get(scope, language_code)


@method
def delete_my_commands(world: World, scope: Json | None = None, language_code: str = "") -> bool:
    return set_my_commands(world, [], scope, language_code)


@method
def set_my_name(world: World, name: str = "", language_code: str = "") -> bool:
    return _set_profile(world, "name", language_code, name, limit=64)


@method
def set_my_description(world: World, description: str = "", language_code: str = "") -> bool:
    return _set_profile(world, "description", language_code, description, limit=512)


@method
def set_my_short_description(
    world: World, short_description: str = "", language_code: str = ""
) -> bool:
    return _set_profile(world, "short_description", language_code, short_description, limit=120)


@method
def get_my_description(world: World, language_code: str = "") -> Json:
    return {"description": world.profile.get(("description", language_code), "")}


@method
def get_my_short_description(world: World, language_code: str = "") -> Json:
    return {"short_description": world.profile.get(("short_description", language_code), "")}


def _set_profile(world: World, field: str, language: str, value: str, limit: int) -> bool:
    if units(value) > limit:
        raise bad_request(f"BOT_{field.upper()}_INVALID")
    world.profile[field, checked_language(language)] = value
    world.changed()
    return True


@method
def get_chat(world: World, chat_id: int | str) -> Json:
    chat = look_up(world, chat_id)
    kinds = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription")
    gifts = dict.fromkeys((*kinds, "gifts_from_channels"), False)
    required = {"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": gifts}
    reactions: Json = {} if chat.allows_reactions else {"available_reactions": []}
    return chat.to_json() | required | reactions | present(linked_chat_id=chat.linked_to)


@method
def get_chat_member(world: World, chat_id: int | str, user_id: int) -> Json:
    chat = look_up(world, chat_id)
    if chat.kind == "channel" and user_id != BOT["id"]:
        require_admin(chat, "member list is inaccessible")
    if (member := chat.members.get(user_id)) is None:
        raise bad_request("member not found")
    return chat.seen_by_bot(member).to_json(chat.kind)


@method
def get_chat_administrators(world: World, chat_id: int) -> list[Json]:
    chat = open_chat(world, chat_id)
    if chat.kind == "private":
        raise bad_request("there are no administrators in the private chat")
    members = map(chat.seen_by_bot, chat.members.values())
    return [member.to_json(chat.kind) for member in members if member.status in ADMINS]


@method
def get_chat_member_count(world: World, chat_id: int) -> int:
    return sum(not member.gone for member in open_chat(world, chat_id).members.values())


@method
def leave_chat(world: World, chat_id: int) -> bool:
    chat = open_chat(world, chat_id)
    if chat.kind == "private":
        raise bad_request("chat member status can't be changed in private chats")
    chat.bot.status = "left"
    return True
