"""Button presses. Each is answered at once, with the text that its handler returns."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace

from telegram import Bot, CallbackQuery, MaybeInaccessibleMessage, Message
from telegram.constants import ChatType

from bot import limits
from bot.delivery.manager import DeliveryManager
from bot.domain.buttons import BOARD_ACTIONS, Action, Button, StaleButton, data_under
from bot.domain.place import Place, in_thread
from bot.domain.turn import Declined, Person, Press, Turn
from bot.games.rules import MOVED_ON
from bot.handlers.asking import Asking
from bot.handlers.cancelling import Cancelling
from bot.handlers.cards import Cards
from bot.handlers.editing import Editing
from bot.handlers.forgetting import Forgetting
from bot.handlers.giving import Giving
from bot.handlers.keeping import Keeping
from bot.handlers.lyrics import Lyrics
from bot.handlers.members import as_shown, may_post
from bot.handlers.playing import Playing
from bot.handlers.quoting import daily_under
from bot.handlers.settings import Settings
from bot.handlers.starting import Starting
from bot.handlers.turns import Turns
from bot.handlers.versions import Versions
from bot.handlers.writing import Writing
from bot.outbox.chat_queue import FELT_SECONDS
from bot.outbox.outbox import Outbox
from bot.storage.store import Store


@dataclass(frozen=True)
class Route:
    run: Callable[[Press], Awaitable[str | None]]
    # It makes something, so a double tap must make it once.
    once: bool = False
    # It touches its owner's own data, so it is refused to anyone else.
    private: bool = False
    # It makes or handles a request, which for an anonymous admin is the chat's, as their messages
    # are. Their votes and saved poems stay their own.
    owned: bool = False
    # A group has sent its member to this private page, so the allow-list lets them use it.
    for_members: bool = False


def button_table(
    writing: Writing,
    versions: Versions,
    asking: Asking,
    editing: Editing,
    giving: Giving,
    lyrics: Lyrics,
    cards: Cards,
    starting: Starting,
    playing: Playing,
    keeping: Keeping,
    options: Settings,
    cancelling: Cancelling,
    forgetting: Forgetting,
) -> dict[Action, Route]:
    return {
        Action.WRITE: Route(writing.offered_title, once=True, owned=True),
        Action.AGAIN: Route(versions.again, once=True, owned=True),
        Action.STEP: Route(versions.step, once=True, owned=True),
        Action.RHYME: Route(versions.switch_rhyme, once=True, owned=True),
        Action.ALTERNATIVES: Route(versions.alternatives, once=True, owned=True),
        Action.PAGE: Route(versions.turn_page, owned=True),
        Action.CHOOSE: Route(versions.choose, once=True, owned=True),
        Action.MORE: Route(versions.show_more),
        Action.RESIZE: Route(versions.resize, once=True, owned=True),
        Action.AS_TITLE: Route(asking.as_title, once=True, owned=True),
        Action.CONTINUE: Route(writing.continue_pasted, once=True, owned=True),
        Action.REFILL: Route(lyrics.refill_pasted, once=True, owned=True),
        Action.REVISE: Route(editing.show, once=True, owned=True),
        Action.LINE: Route(editing.show_line, owned=True),
        Action.WORDS: Route(editing.show_words, once=True, owned=True),
        Action.REWRITE: Route(editing.ask_for_offers, once=True, owned=True),
        Action.TYPE_LINE: Route(editing.ask_for_text, once=True, owned=True),
        Action.DELETE: Route(editing.delete, once=True, owned=True),
        Action.MOVE: Route(editing.move, once=True, owned=True),
        Action.UNDO: Route(editing.undo, once=True, owned=True),
        Action.DONE: Route(editing.finish, once=True, owned=True),
        Action.GIFT: Route(giving.press, once=True, owned=True),
        Action.MORE_GIFTS: Route(giving.more, once=True, owned=True),
        Action.SAVE: Route(keeping.save),
        Action.CARD: Route(cards.press, once=True, owned=True),
        Action.SIGN: Route(cards.ask_name, once=True, owned=True),
        Action.CANCEL: Route(cancelling.button, once=True, owned=True),
        Action.PANEL: Route(options.open_page),
        Action.SET: Route(options.pick_value),
        Action.TYPE_VALUE: Route(options.ask_value, once=True, owned=True),
        Action.RESET: Route(options.reset),
        Action.LANGUAGE: Route(options.pick_language),
        Action.SAVED_PAGE: Route(keeping.turn_page, private=True),
        Action.SAVED_OPEN: Route(keeping.open_saved, private=True),
        Action.SAVED_USE: Route(keeping.use_saved, once=True, private=True),
        Action.SAVED_DROP: Route(keeping.drop_saved, once=True, private=True),
        Action.FORGET: Route(forgetting.forget, private=True),
        Action.KEEP: Route(forgetting.keep, private=True),
        Action.LOCK: Route(options.pick_lock),
        Action.GAME: Route(starting.pick_game, once=True),
        Action.BEGIN: Route(starting.pick_title, once=True),
        **dict.fromkeys(BOARD_ACTIONS, Route(playing.press)),
    }


@dataclass(frozen=True)
class Presses:
    bot: Bot
    store: Store
    outbox: Outbox
    turns: Turns
    deliveries: DeliveryManager
    routes: Mapping[Action, Route]
    # Who pressed what a moment ago.
    _taps: set[tuple[int, str]] = field(default_factory=set)

    async def on_press(self, query: CallbackQuery, update: str) -> None:
        button, message = Button.decode(query.data or ""), query.message
        if button is None or message is None:
            raise StaleButton
        route, turn = self.routes[button.action], await self._turn(query, message, update)
        press = Press(**vars(turn), button=button)
        if press.place.is_channel and button.action is not Action.SAVE:
            press = await self._as_channel(press)
        elif route.owned:
            press = replace(press, person=await as_shown(self.bot, press))
        if route.once and self._is_repeat(press):
            self.outbox.answer_press(query.id)
            return
        _check(press, route, query)
        # In a group only a reply answers a question, so it can stay open.
        if not press.place.is_group:
            await self.store.user(press.person.id).drop_prompt(press.place.chat)
        if isinstance(message, Message) and daily_under(message):
            await self.store.chat(press.place.chat).note_activity()
        self.outbox.answer_press(query.id, await route.run(press) or self._delay(press))

    async def _as_channel(self, press: Press) -> Press:
        """Any subscriber can press, and what a press makes is posted to them all."""
        if not await may_post(self.bot, press.place.chat, press.person.id):
            raise Declined(
                press.texts("Only this channel's admins can. Write to me for a poem of your own.")
            )
        return replace(press, person=replace(press.person, id=press.place.chat, name=""))

    def _delay(self, press: Press) -> str | None:
        if (seconds := self.outbox.delay_in(press.place.chat)) <= FELT_SECONDS:
            return None
        return press.texts(
            "I can say only so much a minute here. It is coming in {seconds} s.",
            seconds=math.ceil(seconds),
        )

    async def _turn(
        self, query: CallbackQuery, message: MaybeInaccessibleMessage, update: str
    ) -> Turn:
        place, person = Place.of(message), Person.of(query.from_user)
        is_basic = message.chat.type == ChatType.GROUP
        if is_basic and (new := await self.store.supergroup_of(place.chat)):
            # The message has stayed behind, where it can be neither edited nor quoted.
            return await self.turns.begin(Place(chat=new), person, update=update)
        return await self.turns.begin(
            place,
            person,
            message=message.message_id,
            in_thread=in_thread(message),
            update=update,
            chat_title=message.chat.effective_name or "",
        )

    def _is_repeat(self, press: Press) -> bool:
        data = press.button.encode()
        for delivery in self.deliveries.pending(press.place.chat, press.person.id):
            # A second job for the message that this one will fill would overwrite it.
            fills_it = press.is_owners and press.message and delivery.message == press.message
            if delivery.cause == data or fills_it:
                return True
        if (tap := (press.person.id, data)) in self._taps:
            return True
        self._taps.add(tap)
        asyncio.get_running_loop().call_later(limits.DOUBLE_TAP_SECONDS, self._taps.discard, tap)
        return False


def _check(press: Press, route: Route, query: CallbackQuery) -> None:
    _ = press.texts
    # Telegram passes on any data that an app sends, but it also says what the message holds.
    # A message too old for it to quote can only be taken on trust.
    if isinstance(query.message, Message) and query.data not in data_under(query.message):
        raise Declined(_(MOVED_ON)) if press.button.action in BOARD_ACTIONS else StaleButton()
    if route.private and not press.is_owners:
        raise Declined(_("That button belongs to someone else."))
