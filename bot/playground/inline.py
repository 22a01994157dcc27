"""Telegram's rules for the results of an inline query."""

from bot.playground.errors import Json, bad_request, present
from bot.playground.files import Files
from bot.playground.keyboards import inline_keyboard
from bot.playground.text import caption_text, message_text

MAX_RESULTS = 50
MAX_ID_BYTES = 64


def checked_results(results: list[Json], files: Files) -> list[Json]:
    """Each result as its id, its title, its description and the message that it would send."""
    if len(results) > MAX_RESULTS:
        raise bad_request("RESULTS_TOO_MUCH")
    ids = [result["id"] for result in results]
    if not all(0 < len(result_id.encode()) <= MAX_ID_BYTES for result_id in ids):
        raise bad_request("RESULT_ID_INVALID")
    if len(set(ids)) < len(ids):
        raise bad_request("RESULT_ID_DUPLICATE")
    return [_checked(result, files) for result in results]


def _checked(result: Json, files: Files) -> Json:
    keyboard = present(reply_markup=inline_keyboard(result.get("reply_markup")))
    return {
        "id": result["id"],
        "title": result.get("title", ""),
        "description": result.get("description", ""),
        "content": _content(result, files) | keyboard,
    }


def _content(result: Json, files: Files) -> Json:
    if result["type"] == "photo":
        caption = caption_text(result.get("caption", ""), result.get("parse_mode"))
        return files.attach("photo", result["photo_file_id"]) | caption
    if result["type"] != "article":
        raise bad_request("RESULT_TYPE_INVALID")
    if not result["title"].strip():
        raise bad_request("ARTICLE_TITLE_EMPTY")
    content = result["input_message_content"]
    return message_text(
        content["message_text"],
        content.get("parse_mode"),
        content.get("entities"),
        too_long="MESSAGE_TOO_LONG",
    )
