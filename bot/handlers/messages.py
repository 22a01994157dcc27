"""Messages: commands, answers to the bot's questions, and plain text in a private chat."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from telegram import Bot, Message

from bot.domain.buttons import BOARD_ACTIONS, Action, Button, data_under
from bot.domain.place import Place
from bot.domain.records import Prompt
from bot.domain.turn import Turn
from bot.games.boards import BOARD_TAG
from bot.games.manager import GameManager
from bot.handlers.asking import Asking
from bot.handlers.club.submitting import Submitting
from bot.handlers.commands import Commands, Handler
from bot.handlers.mentions import Mentions
from bot.handlers.playing import Playing
from bot.handlers.prompts import Prompts
from bot.handlers.quoting import daily_under, is_bots, poem_under
from bot.handlers.starting import Starting
from bot.handlers.turns import Turns
from bot.outbox.outbox import Outbox
from bot.parsing.commands import parse_command
from bot.parsing.small_talk import Talk, small_talk
from bot.runtime.outages import OUTAGES
from bot.views import problems, welcome
from lingxi_core import InputError, understand
from lingxi_core.intents import Change

_AGAIN = re.compile("(?i)再[来來写寫]|[换換]一|重[写寫来來]|again|another")
_COMMANDS = {Talk.HELP: "help", Talk.GREETING: "start", Talk.CANCEL: "cancel"}


@dataclass(frozen=True)
class Messages:
    bot: Bot
    outbox: Outbox
    turns: Turns
    prompts: Prompts
    games: GameManager
    commands: Commands
    asking: Asking
    starting: Starting
    playing: Playing
    submitting: Submitting
    mentions: Mentions
    # By Prompt.question, for the questions that are not named after their command.
    answers: Mapping[str, Handler]

    async def on_command(self, message: Message, update: str) -> None:
        typed = parse_command(message.text or "")
        if not typed or not typed.is_for(self.bot.username):
            return
        # In a group, an unknown command is most likely another bot's.
        is_known = typed.name in self.commands.table
        if is_known or typed.addressee or not Place.of(message).is_group:
            turn = await self.turns.of_message(message, update, typed.argument)
            if typed.name != "cancel":
                await self.prompts.drop(turn)
            await self.commands.run(turn, typed.name, typed.argument)

    async def on_group_text(self, message: Message, update: str) -> None:
        """Only what names the bot counts, and replies to its games, questions, offers and poems."""
        text, is_named = self.mentions.split(message)
        # A channel's post that only speaks of the bot must not bring a poem to its subscribers.
        is_named &= not Place.of(message).is_channel or self.mentions.begins(message)
        if is_named and not self.mentions.is_first(message):
            return
        handler = await self._for_reply(message, text, is_named)
        if handler := handler or (self._addressed if is_named else None):
            await handler(await self.turns.of_message(message, update, text), text)

    async def _for_reply(self, message: Message, text: str, is_named: bool) -> Handler | None:
        replied = message.reply_to_message
        if not replied or not (Place.of(message).is_channel or is_bots(replied, self.bot.id)):
            return None
        if daily := daily_under(replied):
            return None if is_named else partial(self.submitting.answer, poem=daily)
        handler = self._by_buttons(replied) or await self._by_tag(message, replied)
        return handler or (
            self.asking.text if poem_under(replied) and _is_follow_up(text) else None
        )

    async def on_private_text(self, message: Message, update: str) -> None:
        text = self.mentions.split(message)[0].strip()
        turn = await self.turns.of_message(message, update, text)
        if (daily := daily_under(turn.replied)) and "\n" in text:
            await self.submitting.answer(turn, text, daily)
            return
        talk, prompt = small_talk(text), await self.prompts.answered_by(message)
        # A game takes every line, whether or not it is a reply.
        game = self._by_buttons(turn.replied) if turn.replied else None
        game = game or (self.playing.write if self.games.at(turn.place) else None)
        # Where a line is expected, 算了 is one.
        if talk is Talk.CANCEL and not (prompt.question == "line" if prompt else game):
            await self.commands.run(turn, "cancel")
        elif prompt:
            await self._answer(turn, text, prompt)
        elif game:
            await game(turn, text)
        else:
            await self._addressed(turn, text)

    async def on_private_forward(self, message: Message, update: str) -> None:
        turn = await self.turns.of_message(message, update)
        _ = turn.texts
        hint = _("To have me go on from a forwarded text, reply to it with /continue.")
        self.outbox.reply(turn, hint)

    async def on_private_other(self, message: Message, update: str) -> None:
        turn = await self.turns.of_message(message, update)
        _ = turn.texts
        problem = _("I can only read text. Send me a title in Chinese.")
        self.outbox.reply(turn, problems.hint(_, problem))

    async def _addressed(self, turn: Turn, text: str) -> None:
        if typed := parse_command(text):
            await self.commands.run(turn, typed.name, typed.argument)
            return
        talk = small_talk(text) if text else Talk.GREETING
        await (self._chat(turn, talk) if talk else self.asking.text(turn, text))

    def _by_buttons(self, replied: Message) -> Handler | None:
        """A board and a game's menu of titles are known by their buttons."""
        for button in filter(None, map(Button.decode, data_under(replied))):
            if button.action is Action.BEGIN:
                return partial(self.starting.start, kind=button.text(0))
            if button.action in BOARD_ACTIONS:
                return partial(self.playing.write, session=button.number(0))
        return None

    async def _by_tag(self, message: Message, replied: Message) -> Handler | None:
        name, *args = await self.outbox.tag_of(Place.of(message), replied.id) or ("",)
        if name == BOARD_TAG:
            return partial(self.playing.write, session=int(args[0]) if args else None)
        if name == welcome.OFFER_TAG:
            return self.asking.text
        prompt = await self.prompts.answered_by(message) if name else None
        return partial(self._answer, prompt=prompt) if prompt else None

    async def _answer(self, turn: Turn, text: str, prompt: Prompt) -> None:
        """The question stays open after a mistake, so that the person can simply try again."""
        handler = self.answers.get(prompt.question) or self.commands.table[prompt.question].run
        await handler(turn, text.strip(), *prompt.args)
        # It has been served by now, so nobody may be told to try again.
        with suppress(*OUTAGES):
            await self.prompts.close(turn, prompt)

    async def _chat(self, turn: Turn, talk: Talk) -> None:
        _ = turn.texts
        if talk is Talk.THANKS:
            self.outbox.reply(turn, _("My pleasure. Send another title whenever you like."))
        else:
            await self.commands.run(turn, _COMMANDS[talk])


def _is_follow_up(text: str) -> bool:
    """Members also talk to each other under a poem, and that is no mistake of theirs."""
    with suppress(InputError):
        intent = understand(text)
        # With no wish in it, only a plain word for "again" is sure to be one.
        has_wish = intent.options or intent.change != Change() or _AGAIN.search(text)
        return intent.kind == "change" and bool(has_wish) and not small_talk(text)
    return False
