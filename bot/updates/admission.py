"""The first look at an update, before anything is stored: bans, the allow-list and floods."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from telegram import Update
from telegram.constants import ChatType

from bot import limits, metrics
from bot.domain.buttons import Action, Button
from bot.domain.place import Place, Slot
from bot.domain.turn import Person, message_of
from bot.games.links import LINK
from bot.games.manager import GameManager
from bot.handlers.commands import BROWSING, Command
from bot.handlers.members import is_gone
from bot.handlers.presses import Route
from bot.i18n import N_, Texts, language_of
from bot.outbox.outbox import Outbox
from bot.outbox.rates import Priority
from bot.parsing.commands import parse_command
from bot.runtime.counter import MinuteCounter
from bot.settings import BotSettings
from bot.storage.bans import Bans
from bot.views.problems import TOO_TALKATIVE
from bot.views.view import View

# These are heard past a member's share. Only the answers to them count.
_MOVES = ("line", "done", "cancel")
_NOTICES = {
    "banned": N_("Whoever runs this bot has closed it to you."),
    "stranger": N_("This bot is private. To be let in, give whoever runs it this id: {id}"),
    "flood": N_("That is too many messages at once. I will listen again within a minute."),
    "share": TOO_TALKATIVE,
}


@dataclass
class Admission:
    settings: BotSettings
    username: str
    bans: Bans
    outbox: Outbox
    games: GameManager
    commands: Mapping[str, Command]
    routes: Mapping[Action, Route]
    # People who came by a contest's link, each with that contest's id.
    entrants: dict[int, int]
    _updates: MinuteCounter = field(default_factory=MinuteCounter)
    _commands: MinuteCounter = field(default_factory=MinuteCounter)
    _notices: MinuteCounter = field(default_factory=MinuteCounter)

    def lets_in(self, update: Update) -> bool:
        if not (reason := self._objection(update)):
            return True
        metrics.REFUSALS.labels(reason).inc()
        self._tell(update, reason)
        return False

    def _objection(self, update: Update) -> str | None:
        person, chat = _sender(update), update.effective_chat
        if person is None or person in self.settings.lingxi_admins or _is_news(update):
            return None
        # A guest's private chat has the id of the other person in it.
        ids = {person, chat.id} if chat and chat.id < 0 else {person}
        if ids & self.bans.ids:
            return "banned"
        allowed = self.settings.lingxi_allowed
        is_stranger = allowed and not ids & allowed
        if is_stranger and not (self._is_for_own_data(update) or self._is_member(update, person)):
            return "stranger"
        # An inline query comes with every keystroke, and only the last is answered.
        count = 0 if update.inline_query else self._updates.add(person)
        if count > self.settings.lingxi_flood_limit:
            return "flood"
        return "share" if self._is_past_share(update, person) else None

    def _is_past_share(self, update: Update, person: int) -> bool:
        """A group takes few messages a minute, so no one member's commands may use them up."""
        message = message_of(update)
        typed = parse_command(message.text or "") if message and message.chat.id < 0 else None
        if not (message and typed and typed.is_for(self.username)):
            return False
        if typed.name not in self.commands or typed.name in _MOVES:
            return False
        share = limits.share(self.settings.lingxi_group_rate, limits.MEMBER_ANSWERS)
        return self._commands.add((message.chat.id, person)) > share

    def _is_for_own_data(self, update: Update) -> bool:
        """Anyone may see, take away and erase what is kept about them, in their private chat."""
        if not (update.effective_chat and update.effective_chat.type == ChatType.PRIVATE):
            return False
        if update.callback_query:
            button = Button.decode(update.callback_query.data or "")
            # Save undoes the removal of a saved poem.
            return bool(
                button and (self.routes[button.action].private or button.action is Action.SAVE)
            )
        typed = parse_command((update.message and update.message.text) or "")
        command = typed and self.commands.get(
            typed.argument if typed.name == "start" else typed.name
        )
        return bool(command and command.private)

    def _is_member(self, update: Update, person: int) -> bool:
        """An allowed group's members enter, vote and curate in their private chats."""
        if update.callback_query:
            button = Button.decode(update.callback_query.data or "")
            return bool(button and self.routes[button.action].for_members)
        if not update.message or update.message.chat.id != person:
            return False
        payload = (update.message.text or "").removeprefix("/start ")
        if browsing := BROWSING.fullmatch(payload):
            return int(browsing[1]) in self.settings.lingxi_allowed
        self.entrants = {who: id for who, id in self.entrants.items() if self.games.get(id)}
        link = LINK.fullmatch(payload)
        loop = self.games.get(int(link[2])) if link else None
        if link and loop and loop.session.secret == link[3]:
            self.entrants[person] = loop.session.id
        return person in self.entrants

    def _tell(self, update: Update, reason: str) -> None:
        """Once a minute in each chat, or the notices would be a flood of their own."""
        message, user = update.effective_message, update.effective_user
        query = update.callback_query
        if not (message and (query or self._is_addressed(update))):
            return
        if self._notices.add(message.chat.id) > 1:
            return
        notice = Texts(language_of(user.language_code if user else None))(
            _NOTICES[reason], id=message.chat.id
        )
        if query:
            self.outbox.answer_press(query.id, notice)
        else:
            self.outbox.show(
                Slot(Place.of(message), reply_to=message.id), View(notice), Priority.ANSWER
            )

    def _is_addressed(self, update: Update) -> bool:
        if not (message := message_of(update)):
            return False
        typed = parse_command(message.text or "")
        return not Place.of(message).is_group or bool(typed and typed.is_for(self.username))


def _sender(update: Update) -> int | None:
    if message := message_of(update) or update.guest_message:
        return Person.author_of(message).id
    return update.effective_user.id if update.effective_user else None


def _is_news(update: Update) -> bool:
    """The bot must know of its removal and of an upgrade, whoever has made them."""
    if change := update.my_chat_member:
        return is_gone(change.new_chat_member)
    message = update.message
    return bool(message and (message.migrate_to_chat_id or message.migrate_from_chat_id))
