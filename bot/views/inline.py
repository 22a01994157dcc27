"""A poem as an inline result."""

from telegram import InlineQueryResultArticle, InputTextMessageContent, LinkPreviewOptions
from telegram.constants import ParseMode

from bot.domain.records import StoredPoem
from bot.i18n import Texts
from bot.views.poems import poem_text, title_of
from bot.views.problems import BROKEN, input_problem
from bot.views.view import shorten
from worker.contract import Failed

PREVIEW_CHARS = 100


def article(_: Texts, stored: StoredPoem) -> InlineQueryResultArticle:
    poem = stored.draft.poem
    content = InputTextMessageContent(
        str(poem_text(_, poem)),
        parse_mode=ParseMode.HTML,
        link_preview_options=LinkPreviewOptions(is_disabled=True),
    )
    preview = shorten(" / ".join(stored.draft.verses), PREVIEW_CHARS)
    return InlineQueryResultArticle(str(stored.id), title_of(_, poem), content, description=preview)


def notice(text: str) -> InlineQueryResultArticle:
    return InlineQueryResultArticle("notice", "Lingxi", InputTextMessageContent(text))


def failure_hint(_: Texts, failure: Failed | None) -> str:
    """None is a job that did not end in time."""
    if failure is None or failure.reason in ("timeout", "expired"):
        return _("Busy just now. Ask me in private.")
    return input_problem(_, failure.template, failure.values) if failure.template else _(BROKEN)
