"""Whether the bot may write to a chat or change a message there, and what then happens."""

import secrets
import time
from dataclasses import dataclass

from bot.playground.chats import ADMINS, Chat, Post
from bot.playground.errors import Json, Refusal, bad_request, present
from bot.playground.keyboards import inline_keyboard, is_inline
from bot.playground.prompts import prompted
from bot.playground.world import BOT, World

ACTION_SECONDS = 5
_CONTENT = ("text", "entities", "caption", "caption_entities", "photo", "document")
_NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly "
    "the same as a current content and reply markup of the message"
)


def look_up(world: World, chat_id: int | str) -> Chat:
    """By id or by @username. A public chat can be looked at from outside."""
    public = (c for c in world.chats.values() if c.kind != "private" and "username" in c.names)
    for chat in public:
        if str(chat_id).lower() in (str(chat.id), f"@{chat.names['username']}".lower()):
            return chat if chat.bot.status == "left" else open_chat(world, chat.id)
    if isinstance(chat_id, str):
        raise bad_request("chat not found")
    return open_chat(world, chat_id)


def open_chat(world: World, chat_id: int | None) -> Chat:
    if chat_id is None:
        raise bad_request("chat_id is empty")
    if (chat := world.chats.get(chat_id)) is None:
        raise _stranger(world, chat_id)
    if chat.migrated_to:
        reason = "group chat was upgraded to a supergroup chat"
        raise bad_request(reason, migrate_to_chat_id=chat.migrated_to)
    if chat.bot.status == "kicked" and chat.kind == "private":
        raise Refusal(403, "Forbidden: bot was blocked by the user")
    if chat.bot.status == "kicked":
        raise Refusal(403, f"Forbidden: bot was kicked from the {chat.kind} chat")
    if chat.bot.gone:
        raise Refusal(403, f"Forbidden: bot is not a member of the {chat.kind} chat")
    return chat


def _stranger(world: World, chat_id: int) -> Refusal:
    if any(chat_id in chat.members for chat in world.chats.values()):
        return Refusal(403, "Forbidden: bot can't initiate conversation with a user")
    return bad_request("chat not found")


def find_post(chat: Chat, message_id: int | None, purpose: str) -> Post:
    if message_id not in chat.posts:
        raise bad_request(f"message to {purpose} not found")
    return chat.posts[message_id]


def require_admin(chat: Chat, refusal: str) -> None:
    if chat.kind != "private" and chat.bot.status not in ADMINS:
        raise bad_request(refusal)


def _require_media_rights(chat: Chat, content: Json) -> None:
    if chat.bot.status in ADMINS or (chat.allows_media and chat.bot.status != "restricted"):
        return
    for kind in ("photo", "document"):
        if kind in content:
            raise bad_request(f"not enough rights to send {kind}s to the chat")


def _require_channel_rules(chat: Chat, markup: Json | None) -> None:
    if chat.kind != "channel":
        return
    if not chat.bot.may_post:
        raise bad_request("need administrator rights in the channel chat")
    rows = (inline_keyboard(markup) or {}).get("inline_keyboard", [])
    if any("switch_inline_query_current_chat" in button for row in rows for button in row):
        raise bad_request("BUTTON_TYPE_INVALID")


def post_as_guest(world: World, summons: Post, content: Json) -> Post:
    """The answer to a guest message. Like an inline message, it has an id of its own."""
    chat, asked = summons.chat, summons.message
    caller = present(
        guest_bot_caller_user=asked.get("from"), guest_bot_caller_chat=asked.get("sender_chat")
    )
    fields = {"from": BOT} | caller | chat.threading(summons.topic, summons) | content
    post = world.post(chat, BOT["id"], fields)
    post.inline_id = secrets.token_urlsafe(20)
    return post


@dataclass
class Destination:
    """The parameters that every send method shares."""

    chat_id: int
    message_thread_id: int | None = None
    reply_parameters: Json | None = None
    reply_markup: Json | None = None

    def send(self, world: World, content: Json) -> Post:
        chat = self._chat(world)
        _require_channel_rules(chat, self.reply_markup)
        prompt = None if is_inline(self.reply_markup) else self.reply_markup
        keyboard = None if prompt else inline_keyboard(self.reply_markup)
        replied = self._replied(chat)
        threading = chat.threading(self.message_thread_id if chat.is_forum else None, replied)
        _require_media_rights(chat, content)
        world.limiter.spend(chat.id, chat.is_group)
        chat.bot_has_spoken, chat.action = True, ("", 0)
        fields = chat.signature(BOT) | threading | content | present(reply_markup=keyboard)
        post = world.post(chat, BOT["id"], fields)
        post.prompt = prompt
        post.prompted = prompted(post, replied)
        return post

    def show_action(self, world: World, action: str) -> None:
        if (chat := self._chat(world)).kind == "channel":
            raise bad_request("chat actions can't be sent to channel chats")
        chat.action = (action, time.monotonic() + ACTION_SECONDS)
        world.changed()

    def _chat(self, world: World) -> Chat:
        chat = open_chat(world, self.chat_id)
        is_ignored = chat.is_group and not chat.is_forum
        if self.message_thread_id and not is_ignored and self.message_thread_id not in chat.topics:
            raise bad_request("message thread not found")
        return chat

    def _replied(self, chat: Chat) -> Post | None:
        if not (reply := self.reply_parameters):
            return None
        if reply.get("allow_sending_without_reply"):
            return chat.posts.get(reply["message_id"])
        return find_post(chat, reply["message_id"], "be replied")


@dataclass
class Edit:
    """The parameters that every edit method shares."""

    chat_id: int | None = None
    message_id: int | None = None
    inline_message_id: str | None = None
    reply_markup: Json | None = None

    def find(self, world: World) -> Post:
        if self.inline_message_id:
            return self._find_inline(world)
        if self.message_id is None:
            raise bad_request("message identifier is not specified")
        post = find_post(open_chat(world, self.chat_id), self.message_id, "edit")
        if post.author_id != BOT["id"] or post.prompt:
            raise bad_request("message can't be edited")
        _require_channel_rules(post.chat, self.reply_markup)
        return post

    def apply(self, world: World, post: Post, content: Json | None) -> Json | bool:
        """Replace the content, if given, and the keyboard, which an edit without one removes."""
        replaced = ("reply_markup", *(() if content is None else _CONTENT))
        kept = {name: value for name, value in post.message.items() if name not in replaced}
        message = kept | (content or {}) | present(reply_markup=inline_keyboard(self.reply_markup))
        if message == post.message:
            raise bad_request(_NOT_MODIFIED)
        new = {name: value for name, value in message.items() if value != post.message.get(name)}
        _require_media_rights(post.chat, new)
        world.limiter.spend(post.chat.id, post.chat.is_group)
        world.rewrite(post, message | {"edit_date": world.now()})
        return True if self.inline_message_id else post.message

    def _find_inline(self, world: World) -> Post:
        for chat in world.chats.values():
            for post in chat.posts.values():
                if post.inline_id == self.inline_message_id:
                    return post
        raise bad_request("MESSAGE_ID_INVALID")
