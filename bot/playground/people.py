"""What a person can do in a chat, and which of it Telegram tells the bot."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.playground.chats import ADMINS, Chat, Member, Post
from bot.playground.errors import Impossible, Json, present
from bot.playground.text import MAX_TEXT, read, units
from bot.playground.world import BOT, Query, World

MAX_INLINE_QUERY = 256
ANONYMOUS_ADMIN: Json = {
    "id": 1087968824,
    "is_bot": True,
    "first_name": "Group",
    "username": "GroupAnonymousBot",
}
# An upgrade's three updates, in their usual order. Telegram promises none across two chats.
UPGRADE_ORDER = ("join", "from", "to")


def new_user(user_id: int, name: str, language: str | None, username: str | None = None) -> Json:
    return present(
        id=user_id, is_bot=False, first_name=name, username=username, language_code=language
    )


def typed(text: str) -> Json:
    words = read(text)
    if not 0 < units(words.plain) <= MAX_TEXT:
        raise Impossible(f"A message holds 1 to {MAX_TEXT} characters.")
    return words.as_text()


@dataclass
class Person:
    """One user in one chat, and in one topic if that is a forum."""

    world: World
    chat: Chat
    user: Json
    topic: int | None = None

    @property
    def may_write(self) -> bool:
        return self.chat.kind != "channel" or self._member.may_post

    @property
    def _member(self) -> Member:
        return self.chat.members.get(self.user["id"], Member(self.user))

    def write(self, content: Json, reply_to: int | None = None) -> Post:
        """Post a message without telling the bot."""
        if not self.may_write:
            raise Impossible("Only a channel's admins can post in it.")
        replied = None if reply_to is None else self.find(reply_to)
        return self._post(self.chat.threading(self.topic, replied) | content)

    def send(self, content: Json, reply_to: int | None = None) -> Post:
        post = self.write(content, reply_to)
        post.unheard = not self._bot_hears(post)
        if not post.unheard:
            self._tell("channel_post" if self.chat.kind == "channel" else "message", post)
        return post

    def summon(self, post: Post) -> None:
        """Hand one's message to the bot as a guest, which need not be in this chat."""
        post.unheard = False
        self.world.ask("guest_message", post.message, post)

    def edit(self, message_id: int, text: str) -> Post:
        post = self.find(message_id)
        if post.author_id != self.user["id"]:
            raise Impossible("Only its author can edit a message.")
        kept = {name: value for name, value in post.message.items() if name != "entities"}
        self.world.rewrite(post, kept | typed(text) | {"edit_date": self.world.now()})
        if self._bot_hears(post):
            is_channel = self.chat.kind == "channel"
            self._tell("edited_channel_post" if is_channel else "edited_message", post)
        return post

    def delete(self, message_id: int) -> None:
        """Telegram does not tell the bot."""
        self.world.delete(self.find(message_id))

    def press(self, message_id: int, data: str) -> Query:
        post = self.find(message_id)
        source = present(inline_message_id=post.inline_id) or {"message": post.message}
        fields = {"from": self.user, "chat_instance": str(self.chat.id), "data": data}
        return self.world.ask("callback_query", fields | source)

    def ask_inline(self, query: str) -> Query:
        chat_type = "sender" if self.chat.kind == "private" else self.chat.kind
        fields = {"from": self.user, "query": query[:MAX_INLINE_QUERY], "offset": ""}
        return self.world.ask("inline_query", fields | {"chat_type": chat_type})

    def choose_inline(self, query: str, result: Json) -> Post:
        post = self.send(result["content"] | {"via_bot": BOT})
        if "reply_markup" in post.message:
            post.inline_id = secrets.token_urlsafe(20)
        chosen = present(result_id=result["id"], query=query, inline_message_id=post.inline_id)
        self.world.updates.push("chosen_inline_result", chosen | {"from": self.user})
        return post

    def vote(self, message_id: int, choices: list[int]) -> None:
        post = self.find(message_id)
        if (poll := post.poll) is None:
            raise Impossible("That message is not a poll.")
        poll.vote(self.user["id"], choices)
        self.world.count_votes(post)
        if not poll.anonymous:
            ids = {"option_ids": choices, "option_persistent_ids": list(map(str, choices))}
            self.world.updates.push("poll_answer", {"poll_id": poll.id, "user": self.user} | ids)

    def set_bot_status(self, status: str, is_member: bool = True, can_post: bool = True) -> None:
        """Block or remove the bot ("kicked"), let it back in ("member"), or promote it."""
        bot, old = self.chat.bot, replace(self.chat.bot)
        bot.status, bot.is_member, bot.can_post = status, is_member, can_post
        self._tell_bot_status(old)
        if self.chat.is_group and old.gone and not bot.gone:
            self.announce({"new_chat_members": [BOT]})

    def announce(self, content: Json) -> Post:
        """A service message, which a bot gets whatever its privacy mode."""
        post = self._post(content)
        self._tell("message", post)
        return post

    def open_topic(self, name: str) -> int:
        post = self._post({"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}})
        topic = {"message_thread_id": post.id, "is_topic_message": True}
        self.chat.topics[post.id] = post.message = post.message | topic
        self._tell("message", post)
        return post.id

    def migrate(self, new_id: int, order: Sequence[str] = UPGRADE_ORDER) -> Chat:
        """Make the group a supergroup. Its messages stay behind under the old id."""
        old, new = self.chat, self.world.new_chat(new_id, "supergroup", self.chat.names["title"])
        new.members, new.bot, new.bot_has_spoken = old.members, old.bot, old.bot_has_spoken
        new.allows_media, old.migrated_to = old.allows_media, new_id
        new.allows_reactions = old.allows_reactions
        moved = Person(self.world, new, self.user)
        as_group = {"from": ANONYMOUS_ADMIN, "sender_chat": new.to_json()}
        steps: dict[str, Callable[[], object]] = {
            "join": lambda: moved._tell_bot_status(Member(BOT, "left")),
            "from": lambda: moved.announce(as_group | {"migrate_from_chat_id": old.id}),
            "to": lambda: self.announce({"migrate_to_chat_id": new_id}),
        }
        for step in order:
            steps[step]()
        return new

    def _tell_bot_status(self, old: Member) -> None:
        kind, new = self.chat.kind, self.chat.bot
        change = {"old_chat_member": old.to_json(kind), "new_chat_member": new.to_json(kind)}
        origin = {"chat": self.chat.to_json(), "from": self.user, "date": self.world.now()}
        self.world.updates.push("my_chat_member", origin | change)

    def find(self, message_id: int) -> Post:
        if message_id not in self.chat.posts:
            raise Impossible("That message is gone.")
        return self.chat.posts[message_id]

    def _post(self, fields: Json) -> Post:
        return self.world.post(self.chat, self.user["id"], self._signature() | fields)

    def _signature(self) -> Json:
        if self.chat.is_group and self._member.anonymous:
            return {"from": ANONYMOUS_ADMIN, "sender_chat": self.chat.to_json()}
        return self.chat.signature(self.user)

    def _tell(self, kind: str, post: Post) -> None:
        if not self.chat.bot.gone:
            self.world.updates.push(kind, post.message)

    def _bot_hears(self, post: Post) -> bool:
        """Privacy mode: only commands, replies to the bot and messages sent through it."""
        chat, message = self.chat, post.message
        if not chat.is_group or not self.world.privacy_mode or chat.bot.status in ADMINS:
            return True
        replied = message.get("reply_to_message", {})
        if BOT in (replied.get("from"), replied.get("via_bot"), message.get("via_bot")):
            return True
        match message.get("entities"):
            case [{"type": "bot_command", "offset": 0, "length": length}, *_]:
                addressee = post.text[:length].partition("@")[2].lower()
                return addressee == BOT["username"] if addressee else chat.bot_has_spoken
        return False
