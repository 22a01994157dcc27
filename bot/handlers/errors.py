"""The one error handler: whatever a handler raises becomes one message or one toast."""

import logging
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, replace

from telegram import Message, Update
from telegram.error import TelegramError

from bot import metrics
from bot.domain.buttons import StaleButton
from bot.domain.place import Place
from bot.domain.records import Preferences
from bot.domain.turn import Declined, Person, TryAgain, Turn, message_of
from bot.games.rules import Refused
from bot.handlers.commands import Commands
from bot.handlers.prompts import Prompts
from bot.handlers.quoting import daily_under
from bot.handlers.turns import Turns
from bot.i18n import Texts
from bot.outbox.outbox import Outbox
from bot.parsing.commands import parse_command
from bot.runtime.outages import OUTAGES
from bot.views import problems
from bot.views.view import View, lines
from lingxi_core import InputError, LingxiError
from worker.connection import explain

log = logging.getLogger(__name__)
_MISTAKES = (InputError, Declined, StaleButton)


@dataclass(frozen=True)
class Errors:
    outbox: Outbox
    turns: Turns
    prompts: Prompts
    commands: Commands

    async def report(self, update: Update, error: Exception) -> Awaitable[bool] | None:
        """Returns the message that is on its way, if there is one."""
        _log(error)
        if query := update.callback_query:
            place = Place.of(query.message) if query.message else Place(chat=query.from_user.id)
            turn = await self._turn(place, Person.of(query.from_user), error)
            self.outbox.answer_press(query.id, _explain(turn.texts, error))
        elif (message := message_of(update)) and (
            message.text or message.caption or not Place.of(message).is_group
        ):
            turn = await self._turn(Place.of(message), Person.author_of(message), error)
            advice = await self._advice(turn.texts, message, error)
            return self.outbox.reply(replace(turn, message=message.id), advice)
        return None

    async def _turn(self, place: Place, person: Person, error: Exception) -> Turn:
        """Without Redis, the person's Telegram language has to do."""
        if not isinstance(error, OUTAGES):
            with suppress(Exception):
                return await self.turns.begin(place, person)
        return Turn(place, person, Preferences(), Texts(person.language))

    async def _advice(self, _: Texts, message: Message, error: Exception) -> View:
        problem = _explain(_, error)
        with suppress(*OUTAGES):
            if isinstance(error, _MISTAKES) and (prompt := await self.prompts.answered_by(message)):
                text = lines([problem, _("Try again, or /cancel."), "", prompt.text])
                return View(text, asks="", tag=prompt.tag)
        if not isinstance(error, InputError) or isinstance(error, Refused):
            return View(problem)
        typed = parse_command(message.text or "")
        if not typed and daily_under(message.reply_to_message):
            return View(problem)
        command = self.commands.table.get(typed.name) if typed else None
        return problems.hint(_, problem, _(command.example) if command else "渡口")


def invites_retry(error: Exception) -> bool:
    return isinstance(error, TryAgain) or not isinstance(error, _MISTAKES)


def _log(error: Exception) -> None:
    if isinstance(error, _MISTAKES):
        return
    metrics.HANDLER_ERRORS.inc()
    if isinstance(error, TelegramError):
        log.warning("%s: %s", type(error).__name__, error)
    elif isinstance(error, OUTAGES):
        # Redis's own text may quote the command, and so what someone wrote.
        log.warning("%s", error if isinstance(error, LingxiError) else explain(error))
    else:
        log.error("A handler failed", exc_info=error)


def _explain(_: Texts, error: Exception) -> str:
    if isinstance(error, InputError):
        return problems.input_problem(_, error.template, error.values)
    if isinstance(error, Declined):
        return str(error) or _(problems.NOT_TAKEN)
    if isinstance(error, StaleButton):
        return _("That button has expired. Send the title again for a new poem.")
    return _(problems.UNAVAILABLE if isinstance(error, OUTAGES) else problems.BROKEN)
