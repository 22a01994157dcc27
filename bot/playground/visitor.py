"""Someone at the page: who they are playing, what they see, and what they can do."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field, validate_call

from bot.playground import cast
from bot.playground.chats import Post
from bot.playground.crowd import Crowd, is_choice
from bot.playground.errors import Impossible, Json, present
from bot.playground.people import Person, typed
from bot.playground.skipping import Skipping
from bot.playground.text import mentions
from bot.playground.world import BOT, Query, World


class Visitor:
    def __init__(self, world: World, crowd: Crowd, skipping: Skipping) -> None:
        self._world = world
        self._crowd = crowd
        self._skipping = skipping
        self._inline: tuple[str, Query] | None = None
        self.look("private", cast.HOST_ID, "zh-hans")

    @validate_call
    def look(
        self,
        chat: Literal["private", "group", "channel"],
        member: int,
        language: Annotated[str, Field(pattern=r"^[a-z]{2}(-[a-z]{2,4})?$")],
    ) -> None:
        if member not in (*cast.MEMBERS, cast.CROWD_ID):
            raise Impossible("There is no such member.")
        world, user = self._world, cast.user(member, language)
        chats = {
            "private": world.private_chat(user),
            "group": cast.group(world),
            "channel": cast.channel(world),
        }
        self._me, self._place = Person(world, chats[chat], user), chat
        # The crowd's private chat is that of its first member, who is alone there.
        self._is_crowd = member == cast.CROWD_ID and chat != "private"

    @validate_call
    def send(self, text: str, reply_to: int | None = None) -> None:
        post = self._me.send(typed(text), reply_to if reply_to in self._me.chat.posts else None)
        if post.unheard and mentions(post.text, BOT["username"]):
            self._me.summon(post)

    @validate_call
    def press(self, message: int, data: str) -> Query | None:
        post = self._me.find(message)
        if self._is_crowd and any(is_choice(label) for label, d in post.callbacks if d == data):
            self._crowd.choose(self._me, post)
            return None
        return self._me.press(message, data)

    @validate_call
    def crowd_open(self, parameter: str) -> None:
        self._crowd.open_link(self._me, parameter)

    @validate_call
    def crowd_reply(self, message: int) -> None:
        self._crowd.reply(self._me, self._me.find(message))

    @validate_call
    def skip(self, hours: int) -> None:
        self._skipping.add(hours)

    def stop_skipping(self) -> None:
        self._skipping.stop()

    @validate_call
    def vote(self, message: int, choices: list[int]) -> None:
        self._me.vote(message, choices)

    @validate_call
    def inline(self, query: str) -> Query:
        self._inline = (query, self._me.ask_inline(query))
        return self._inline[1]

    @validate_call
    def choose(self, result: str) -> None:
        if self._inline and self._inline[1].answer.done():
            query, asked = self._inline
            for offered in asked.answer.result()["results"]:
                if offered["id"] == result:
                    self._me.choose_inline(query, offered)
                    return
        raise Impossible("That result is no longer on offer.")

    def clear(self) -> None:
        self._crowd.stop()
        self._world.clear()

    def view(self) -> Json:
        world, chat, user = self._world, self._me.chat, self._me.user
        spell = partial(cast.spelled, language=user["language_code"])
        commands = world.menus.shown_to(user, chat)
        return {
            "bot": BOT | {"started": world.bot_started},
            "description": spell(world.profile_shown_to(user, "description")),
            "short_description": spell(world.profile_shown_to(user, "short_description")),
            "members": [{"id": each, "name": spell(name)} for each, name in cast.MEMBERS.items()],
            "crowd_id": cast.CROWD_ID,
            "crowd": self._crowd.report() if self._is_crowd else None,
            "can_write": self._me.may_write and not self._is_crowd,
            "clock": self._clock(),
            "member": user["id"],
            "chat": self._place,
            "commands": [each | {"description": spell(each["description"])} for each in commands],
            "busy_seconds": chat.action_seconds,
            "messages": [self._shown(post) for post in chat.posts.values()],
        }

    def _clock(self) -> Json:
        skipping = self._skipping
        return {"now": self._world.now(), "hours_left": skipping.hours_left, "room": skipping.room}

    def _shown(self, post: Post) -> Json:
        votes = post.poll.votes.get(self._me.user["id"], []) if post.poll else None
        prompt = post.prompt if self._me.user["id"] in post.prompted else None
        extras = present(
            prompt=prompt, votes=votes, author=post.author_id, reactions=post.reactions
        )
        return post.message | extras | {"revision": post.revision, "unheard": post.unheard}
