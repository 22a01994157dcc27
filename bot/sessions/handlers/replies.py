"""Text that is meant for a game, though it is no command."""

from telegram import Message

from bot.buttons import BOARD_ACTIONS, Action, Button, data_under
from bot.handlers.turn import Turn
from bot.sessions.handlers import playing, starting


def _button_under(message: Message | None) -> Button | None:
    """A board or a menu is known by its buttons, even in the instant after it was sent."""
    buttons = map(Button.decode, data_under(message)) if message else ()
    return next((b for b in buttons if b and b.action in (*BOARD_ACTIONS, Action.BEGIN)), None)


def invites_reply(message: Message) -> bool:
    return _button_under(message) is not None


def is_for_game(turn: Turn) -> bool:
    """In a private chat, a relay takes every line, whether or not it is a reply."""
    return bool(_button_under(turn.replied) or turn.services.sessions.at(turn.place))


async def take(turn: Turn, text: str) -> None:
    button = _button_under(turn.replied)
    if button is None:
        await playing.line_command(turn, text)
    elif button.action is Action.BEGIN:
        await starting.start(turn, button.text(0), text)
    else:
        await playing.write(turn, playing.named(turn, button.number(0)), text)
