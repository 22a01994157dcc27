"""Chats, their members and their messages. Bot API objects are plain dicts, never mutated."""

import time
from collections import deque
from dataclasses import dataclass, field

from bot.playground.errors import Json, present
from bot.playground.polls import Poll
from bot.playground.updates import Ids

KEPT_MESSAGES = 500
KEPT_VERSIONS = 20
ADMINS = ("creator", "administrator")

_ADMIN_RIGHTS = [
    "can_manage_chat",
    "can_delete_messages",
    "can_manage_video_chats",
    "can_restrict_members",
    "can_promote_members",
    "can_change_info",
    "can_invite_users",
    "can_post_stories",
    "can_edit_stories",
    "can_delete_stories",
]
# A restricted member here may send text and polls, and nothing else.
_RESTRICTIONS = {"can_send_messages": True, "can_send_polls": True} | dict.fromkeys(
    [
        "can_send_audios",
        "can_send_documents",
        "can_send_photos",
        "can_send_videos",
        "can_send_video_notes",
        "can_send_voice_notes",
        "can_send_other_messages",
        "can_add_web_page_previews",
        "can_react_to_messages",
        "can_edit_tag",
        "can_change_info",
        "can_invite_users",
        "can_pin_messages",
        "can_manage_topics",
    ],
    False,
)


@dataclass
class Member:
    user: Json
    status: str = "member"
    anonymous: bool = False
    # Whoever leaves while "restricted" keeps that status, and only this tells.
    is_member: bool = True
    # An administrator's rights in a channel.
    can_post: bool = True
    can_edit: bool = True

    @property
    def gone(self) -> bool:
        return self.status in ("left", "kicked") or not self.is_member

    @property
    def may_post(self) -> bool:
        return self.status == "creator" or (self.status == "administrator" and self.can_post)

    def to_json(self, kind: str) -> Json:
        """As a member of this kind of chat."""
        in_channel = {"can_post_messages": self.can_post, "can_edit_messages": self.can_edit}
        extras: dict[str, Json] = {
            "creator": {"is_anonymous": self.anonymous},
            "administrator": {"is_anonymous": self.anonymous, "can_be_edited": False}
            | dict.fromkeys(_ADMIN_RIGHTS, True)
            | (in_channel if kind == "channel" else {"can_pin_messages": True}),
            "restricted": {"is_member": self.is_member, "until_date": 0} | _RESTRICTIONS,
            "kicked": {"until_date": 0},
        }
        return {"status": self.status, "user": self.user} | extras.get(self.status, {})


@dataclass
class Post:
    """A message, and what Telegram knows of it beyond the Message object."""

    chat: "Chat"
    message: Json
    author_id: int
    # The world's revision at the last change to this message.
    revision: int = 0
    # A ForceReply or a reply keyboard.
    prompt: Json | None = None
    # The users for whom a ForceReply opened the reply box.
    prompted: list[int] = field(default_factory=list)
    inline_id: str | None = None
    poll: Poll | None = None
    # Privacy mode kept it from the bot.
    unheard: bool = False
    # The bot's, as emoji.
    reactions: list[str] = field(default_factory=list)
    versions: deque[str] = field(default_factory=lambda: deque(maxlen=KEPT_VERSIONS))

    @property
    def id(self) -> int:
        return int(self.message["message_id"])

    @property
    def text(self) -> str:
        return str(self.message.get("text") or self.message.get("caption", ""))

    @property
    def callbacks(self) -> list[tuple[str, str]]:
        """The label and the data of each callback button."""
        rows = self.message.get("reply_markup", {}).get("inline_keyboard", [])
        return [
            (b["text"], b["callback_data"]) for row in rows for b in row if "callback_data" in b
        ]

    @property
    def topic(self) -> int | None:
        return self.message["message_thread_id"] if "is_topic_message" in self.message else None


class Chat:
    def __init__(self, chat_id: int, kind: str, bot: Json, **names: str) -> None:
        self.id = chat_id
        self.kind = kind
        self.names = names
        self.is_forum = False
        self.allows_media = True
        self.allows_reactions = True
        # A group's channel, whose posts it discusses, or that channel's group.
        self.linked_to: int | None = None
        self.bot = Member(bot)
        self.members = {bot["id"]: self.bot}
        self.posts: dict[int, Post] = {}
        # Each forum topic's opening message, by its id.
        self.topics: dict[int, Json] = {}
        self.migrated_to: int | None = None
        self.bot_has_spoken = False
        # The bot's chat action, and the time until which apps show it.
        self.action = ("", 0.0)
        self.message_ids = Ids()

    @property
    def is_group(self) -> bool:
        return self.kind in ("group", "supergroup")

    @property
    def action_seconds(self) -> float:
        return max(self.action[1] - time.monotonic(), 0)

    def signature(self, user: Json) -> Json:
        """A channel's posts name no author."""
        return {"sender_chat": self.to_json()} if self.kind == "channel" else {"from": user}

    def seen_by_bot(self, member: Member) -> Member:
        """Only another admin can tell that an anonymous admin is there."""
        is_hidden = member.anonymous and self.bot.status not in ADMINS
        return Member(member.user, "left") if is_hidden else member

    def to_json(self) -> Json:
        return present(id=self.id, type=self.kind, is_forum=self.is_forum or None, **self.names)

    def add(self, post: Post) -> None:
        self.posts[post.id] = post
        if len(self.posts) > KEPT_MESSAGES:
            del self.posts[next(iter(self.posts))]

    def threading(self, topic: int | None, replied: Post | None) -> Json:
        """The fields that place a new message in its topic and under what it answers."""
        if replied and self.is_forum:
            topic = replied.topic
        parent = replied.message if replied else self.topics.get(topic or 0)
        if parent is None:
            return {}
        quoted = {name: value for name, value in parent.items() if name != "reply_to_message"}
        fields: Json = {"reply_to_message": quoted}
        if topic:
            return fields | {"message_thread_id": topic, "is_topic_message": True}
        if self.kind == "supergroup":
            # A reply thread, such as the comments under a channel's post, has an id too.
            fields["message_thread_id"] = parent.get("message_thread_id", parent["message_id"])
        return fields
