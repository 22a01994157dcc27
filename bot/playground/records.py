"""The world's clock, chats, files and waiting updates as plain records, and back.

Menus and descriptions are left out: the bot sets them at every start.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from typing import NamedTuple

from bot.playground.chats import Chat, Member, Post
from bot.playground.errors import Json
from bot.playground.files import File, Upload
from bot.playground.polls import Poll
from bot.playground.world import BOT, World

# Raise it with any change that an older or a newer reader would get wrong.
FORMAT = 2
# Format 1 only lacks fields, which take their defaults.
OLDER_FORMATS = (1,)
_POST_FIELDS = (
    "message",
    "author_id",
    "revision",
    "prompt",
    "prompted",
    "inline_id",
    "unheard",
    "reactions",
)


class Record(NamedTuple):
    key: str
    # Differs whenever the body does, and costs less to make.
    stamp: object
    body: Callable[[], Json]
    content: bytes = b""


def records(world: World) -> Iterator[Record]:
    """Each comes after those that it needs, and after older ones of its kind."""
    ids = {"update_id": world.updates.ids.last}
    yield Record("ids", ids, ids.copy)
    yield Record("clock", world.ahead, {"ahead": world.ahead}.copy)
    for chat in world.chats.values():
        fields = _chat_fields(chat)
        yield Record(f"chat {chat.id}", fields, fields.copy)
        for post in chat.posts.values():
            yield Record(f"post {chat.id} {post.id}", post.revision, partial(_post_fields, post))
    for file in world.files:
        yield Record(f"file {file.id}", None, partial(_file_fields, file), file.upload.content)
    for update in world.updates.pending:
        yield Record(f"update {update['update_id']}", None, update.copy)


def restore(world: World, rows: Iterable[tuple[str, str, bytes]]) -> None:
    for key, body, content in rows:
        fields = json.loads(body)
        match key.split()[0]:
            case "ids":
                world.updates.ids.skip_past(fields["update_id"])
            case "clock":
                world.ahead = float(fields["ahead"])
            case "chat":
                _restore_chat(world, fields)
            case "post":
                _restore_post(world, fields)
            case "file":
                world.files.keep(File(Upload(fields.pop("name"), content), **fields))
            case "update":
                world.updates.pending.append(fields)


def _chat_fields(chat: Chat) -> Json:
    return {
        "id": chat.id,
        "kind": chat.kind,
        "names": chat.names,
        "members": [vars(member).copy() for member in chat.members.values()],
        "bot_has_spoken": chat.bot_has_spoken,
        "message_id": chat.message_ids.last,
    }


def _restore_chat(world: World, fields: Json) -> None:
    chat = world.chats[fields["id"]] = Chat(fields["id"], fields["kind"], BOT, **fields["names"])
    chat.members |= {member["user"]["id"]: Member(**member) for member in fields["members"]}
    chat.bot = chat.members[BOT["id"]]
    chat.bot_has_spoken = fields["bot_has_spoken"]
    chat.message_ids.skip_past(fields["message_id"])


def _post_fields(post: Post) -> Json:
    fields = {name: getattr(post, name) for name in _POST_FIELDS}
    return fields | {"poll": post.poll and asdict(post.poll)}


def _restore_post(world: World, fields: Json) -> None:
    poll = fields.pop("poll")
    post = Post(world.chats[fields["message"]["chat"]["id"]], **fields)
    post.chat.add(post)
    world.revision = max(world.revision, post.revision)
    if poll:
        votes = {int(user_id): choices for user_id, choices in poll["votes"].items()}
        post.poll = Poll(**poll | {"votes": votes})
        world.close_poll_when_due(post)


def _file_fields(file: File) -> Json:
    return {
        "name": file.upload.name,
        "kind": file.kind,
        "content_type": file.content_type,
        "description": file.description,
    }
