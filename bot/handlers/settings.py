"""A chat's settings, by command and by panel. A group's are shared, and admins can lock them."""

from dataclasses import dataclass
from typing import Any

from telegram import Bot

from bot.domain.buttons import StaleButton
from bot.domain.records import Preferences
from bot.domain.turn import Declined, Press, Turn
from bot.handlers.members import is_admin
from bot.handlers.prompts import Prompts
from bot.i18n import LANGUAGES, Texts
from bot.outbox.outbox import Outbox
from bot.parsing.options import NAMES, Options, split_options
from bot.parsing.requests import is_reset
from bot.parsing.settings import changed, check
from bot.parsing.values import read_language, rhyme_options, sampler_options
from bot.storage.store import Store
from bot.views import settings
from lingxi_core import InputError
from lingxi_core.model.card import Card
from lingxi_core.request import OPTIONS

_LOCK_WORDS = dict.fromkeys(("lock", "锁定", "鎖定"), True) | dict.fromkeys(
    ("unlock", "解锁", "解鎖"), False
)
_READERS = {"sampler": sampler_options, "rhyme": rhyme_options}


@dataclass(frozen=True)
class Settings:
    bot: Bot
    store: Store
    outbox: Outbox
    prompts: Prompts
    card: Card
    # The model's, in tokens.
    context: int

    async def _save(self, turn: Turn, **changes: Any) -> Preferences:
        """Every change to a chat's settings passes here."""
        _ = turn.texts
        if turn.preferences.locked and not await is_admin(self.bot, turn):
            raise Declined(_("An admin has locked the settings. Options after a title still work."))
        preferences = turn.preferences.model_copy(update=changes)
        await self.store.chat(turn.place.chat).set_preferences(preferences)
        return preferences

    async def _change(self, turn: Turn, changes: Options) -> Preferences:
        _ = turn.texts
        for name in changes:
            if OPTIONS[name].scope != "setting":
                raise Declined(_("{name} is for one poem: add it after a title.", name=name))
        options = changed(turn.preferences.options, changes, self.card, self.context)
        return await self._save(turn, options=options)

    async def _change_and_confirm(self, turn: Turn, changes: Options) -> None:
        before, after = turn.preferences.options, (await self._change(turn, changes)).options
        view = settings.changed_view(turn.texts, before, after, changes, self.card)
        self.outbox.reply(turn, view)

    def _panel(
        self, turn: Turn, page: str, preferences: Preferences, texts: Texts | None = None
    ) -> None:
        options, language = preferences.options, preferences.language
        view = settings.panel(texts or turn.texts, page, options, language, self.card)
        try:
            check(options, self.card, self.context)
        except InputError as error:
            # They were stored under another release or another model.
            view = settings.with_problem(texts or turn.texts, view, error)
        if turn.place.is_group and page == settings.MAIN:
            view = settings.with_lock(turn.texts, view, preferences.locked)
        self.outbox.reply(turn, view, turn.panel_slot())

    async def command(self, turn: Turn, text: str, name: str) -> None:
        """With a value, an option's command sets it. Alone, it shows buttons."""
        if text:
            await self.typed_value(turn, text, name)
        else:
            self._panel(turn, name, turn.preferences)

    async def typed_value(self, turn: Turn, text: str, name: str) -> None:
        changes: Options
        if is_reset(text):
            changes = {name: None}
        elif name in _READERS:
            changes = _READERS[name](text) or {name: text}
        else:
            value, others = split_options(text)
            changes = ({name: value} if value else {}) | others
        await self._change_and_confirm(turn, changes)

    async def show_or_set(self, turn: Turn, text: str) -> None:
        rest, changes = split_options(" ".join(text.split()))
        if is_reset(rest):
            self._panel(turn, settings.MAIN, await self._save(turn, options={}))
        elif rest.lower() in _LOCK_WORDS and turn.place.is_group:
            await self._set_lock(turn, _LOCK_WORDS[rest.lower()])
        elif rest:
            raise InputError("Write each setting as name=value.")
        elif changes:
            await self._change_and_confirm(turn, changes)
        else:
            self._panel(turn, settings.MAIN, turn.preferences)

    async def _set_lock(self, turn: Turn, locked: bool) -> None:
        _ = turn.texts
        if not await is_admin(self.bot, turn):
            raise Declined(_("Only an admin can lock or unlock the settings."))
        self._panel(turn, settings.MAIN, await self._save(turn, locked=locked))

    async def pick_lock(self, press: Press) -> None:
        await self._set_lock(press, bool(press.button.number(0)))

    async def language(self, turn: Turn, text: str) -> None:
        if text:
            await self._set_language(turn, read_language(text))
        else:
            self._panel(turn, settings.LANGUAGE, turn.preferences)

    async def _set_language(self, turn: Turn, tag: str | None) -> None:
        preferences = await self._save(turn, language=tag)
        self._panel(turn, settings.LANGUAGE, preferences, Texts(tag or turn.person.language))

    async def pick_language(self, press: Press) -> None:
        tag = press.button.text(0)
        await self._set_language(press, tag if tag in LANGUAGES else None)

    async def open_page(self, press: Press) -> None:
        self._panel(press, press.button.text(0), press.preferences)

    async def pick_value(self, press: Press) -> None:
        page, name, value = map(press.button.text, range(3))
        if name not in NAMES.values():
            raise StaleButton
        self._panel(press, page, await self._change(press, {name: value or None}))

    async def ask_value(self, press: Press) -> None:
        name = press.button.text(0)
        if name not in settings.PAGES:
            raise StaleButton
        await self.prompts.ask(press, settings.value_question(press.texts, name), "value", name)

    async def reset(self, press: Press) -> str:
        _ = press.texts
        self._panel(press, settings.MAIN, await self._save(press, options={}))
        return _("Back to the defaults.")
