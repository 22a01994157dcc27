"""Telegram's rules for the keyboards under a message."""

from typing import Any

from bot.playground.errors import Json, bad_request

MAX_CALLBACK_BYTES = 64
MAX_COPY_TEXT = 256
MAX_BUTTONS = 100
MAX_BUTTONS_IN_ROW = 8

_ACTIONS = (
    "callback_data",
    "url",
    "copy_text",
    "switch_inline_query",
    "switch_inline_query_current_chat",
    "switch_inline_query_chosen_chat",
)


def is_inline(markup: Json | None) -> bool:
    return not markup or "inline_keyboard" in markup


def inline_keyboard(markup: Json | None) -> Json | None:
    """The checked keyboard, or None if it has no buttons."""
    if not is_inline(markup):
        raise bad_request("inline keyboard expected")
    rows = (markup or {}).get("inline_keyboard", [])
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise bad_request('field "inline_keyboard" must be an Array of Arrays')
    if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_BUTTONS_IN_ROW for row in rows):
        raise bad_request("reply markup is too long")
    rows = [[_checked(button) for button in row] for row in rows if row]
    return {"inline_keyboard": rows} if rows else None


def _checked(button: Any) -> Json:
    unparsable = "can't parse inline keyboard button"
    if not isinstance(button, dict) or not isinstance(button.get("text"), str):
        raise bad_request(f'{unparsable}: Can\'t find field "text"')
    if not button["text"]:
        raise bad_request("BUTTON_TEXT_INVALID")
    if button.get("callback_data") == "" or not any(action in button for action in _ACTIONS):
        raise bad_request(f"{unparsable}: Text buttons are unallowed in the inline keyboard")
    if len(str(button.get("callback_data", "")).encode()) > MAX_CALLBACK_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
    if not str(button.get("url", "tg://")).startswith(("https://", "http://", "tg://")):
        raise bad_request("BUTTON_URL_INVALID")
    if "copy_text" in button and not 0 < len(button["copy_text"]["text"]) <= MAX_COPY_TEXT:
        raise bad_request("BUTTON_COPY_TEXT_INVALID")
    return button
