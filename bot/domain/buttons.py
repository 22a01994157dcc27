"""Callback data. Buttons outlive releases, so an action keeps its code and arguments for good."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from telegram import InlineKeyboardButton, Message

VERSION = "1"
MAX_BYTES = 64
ANYONE = 0


class Action(StrEnum):
    WRITE = "w"  # title
    AGAIN = "a"  # poem
    STEP = "s"  # poem, -1 for calmer or 1 for wilder
    RHYME = "r"  # poem
    ALTERNATIVES = "o"  # poem
    REVISE = "v"  # poem
    LINE = "vm"  # poem, line
    WORDS = "vw"  # poem, line
    REWRITE = "vl"  # poem, line; then any other kind of edit, and a word's start and end
    TYPE_LINE = "vt"  # the same
    DELETE = "vd"  # poem, line
    MOVE = "vv"  # poem, line, its new place
    UNDO = "vu"  # poem, -1 to undo or 1 to redo
    DONE = "vk"  # poem
    MORE = "mo"  # poem, 1 to show the other buttons or 0 to hide them
    RESIZE = "z"  # poem, -1 for shorter or 1 for longer
    CONTINUE = "n"  # poem
    REFILL = "nr"  # poem
    AS_TITLE = "ti"  # poem or choices
    GIFT = "d"  # form, answer
    MORE_GIFTS = "dm"  # choices
    SAVE = "k"  # poem
    CARD = "c"  # poem; then a design
    SIGN = "cs"  # poem, design, to or sender
    PAGE = "p"  # choices, index
    CHOOSE = "ch"  # choices, index
    CANCEL = "x"  # delivery
    PANEL = "m"  # page of the settings
    SET = "t"  # page, option, value
    TYPE_VALUE = "tv"  # option
    RESET = "tr"
    LANGUAGE = "l"  # language
    SAVED_PAGE = "kp"  # page
    SAVED_OPEN = "ko"  # page, poem
    SAVED_USE = "ku"  # poem
    SAVED_DROP = "kd"  # page, poem
    FORGET = "f"
    KEEP = "fk"
    LOCK = "tl"  # 1 to lock a group's settings, 0 to unlock them
    GAME = "g"  # game
    BEGIN = "gb"  # game, title
    HINTS = "gh"  # session
    PICK = "gp"  # session, offer, index
    TAKE_BACK = "gt"  # session, serial of the line
    STEER = "gs"  # session, -1 for calmer or 1 for wilder
    ADVANCE = "ga"  # session, scene
    FINISH = "gf"  # session
    READ = "er"  # session, page
    BALLOT = "ev"  # session, page, entry, 1 to vote for it or 0 to take that back
    RETRACT = "ew"  # session
    REVIEW = "eh"  # session, page
    STRIKE = "ex"  # session, page, the entry's key, 1 to remove it or 0 to put it back
    MOVE_ON = "ea"  # session, scene
    SCHEDULE = "sc"  # rhythm, what could be typed after its command
    ANSWER = "sa"  # the daily poem
    LINK = "sl"  # channel, 1 with the daily poem or 0 without
    BOOK_TEXT = "bt"  # period
    CURATE = "bc"  # a period; or a section, and 1 to take it in or 0 to leave it out
    BROWSE = "bb"  # chat, page; then a poem, and 1 to leave it out or 0 to take it in
    ERASE = "be"  # first day, last day
    WITHDRAW = "bw"  # page; then a poem


BOARD_ACTIONS = (
    Action.HINTS, Action.PICK, Action.TAKE_BACK, Action.STEER, Action.ADVANCE, Action.FINISH
)  # fmt: skip


@dataclass(frozen=True)
class Button:
    action: Action
    args: tuple[str, ...] = ()
    # Whose message this is. Only their press may change it.
    owner: int = ANYONE

    def encode(self) -> str:
        data = "|".join((VERSION, self.action, str(self.owner), *self.args))
        if len(data.encode()) > MAX_BYTES or any("|" in arg for arg in self.args):
            raise ValueError(f"The arguments of {self.action.name} do not fit in callback data")
        return data

    @classmethod
    def decode(cls, data: str) -> Self | None:
        """None for data that no button of ours holds."""
        try:
            version, action, owner, *args = data.split("|")
            return cls(Action(action), tuple(args), int(owner)) if version == VERSION else None
        except ValueError:
            return None

    def text(self, index: int) -> str:
        if index >= len(self.args):
            raise StaleButton
        return self.args[index]

    def number(self, index: int) -> int:
        try:
            return int(self.text(index))
        except ValueError:
            raise StaleButton from None


class StaleButton(Exception):
    """The button names something that is not there, or no longer."""


def data_under(message: Message) -> list[str]:
    rows = message.reply_markup.inline_keyboard if message.reply_markup else ()
    return [str(key.callback_data) for row in rows for key in row if key.callback_data]


def button(label: str, action: Action, *args: object, owner: int = ANYONE) -> InlineKeyboardButton:
    data = Button(action, tuple(map(str, args)), owner).encode()
    return InlineKeyboardButton(label, callback_data=data)
