"""What went wrong, and what to type next."""

from collections.abc import Mapping

from bot.i18n import N_, Texts
from bot.views.labels import option_label, value_label
from bot.views.view import View, code, lines, spaced
from worker.contract import Failed

TITLE_EXAMPLE = "/poem 渡口"
BUSY = N_("I have too many poems to write just now. Please try again in a minute.")
UNAVAILABLE = N_("I cannot reach my notebook just now. Please try again in a moment.")
NOT_TAKEN = N_("I could not take that on. Please send it again.")
BROKEN = N_("Something went wrong on my side. Please try again.")
TOO_TALKATIVE = N_(
    "I can say only so much in a group. Ask again in a minute; votes and lines still count."
)
ANTHOLOGY_FULL = N_(
    "The anthology is full, so this is not kept. An admin can take a copy with /anthology, "
    "and then make room: /curate erase 2026"
)
NO_PHOTOS = N_("I may not send pictures in this group, so here are the words alone.")
NO_PICTURE = N_("I could not draw that. Whoever runs this bot will find the reason in its log.")
_FAILURES = {
    "cancelled": N_("Cancelled."),
    "timeout": N_("That took too long, so I stopped. Try again, or ask for fewer lines."),
    "crashed": N_(
        "I tried that three times and could not finish it. Try another title or other settings."
    ),
    "expired": N_("No poet was free in time. Please send it again later."),
}


def input_problem(_: Texts, template: str, values: Mapping[str, str]) -> str:
    """An InputError in the reader's language."""
    name = values.get("name", "")
    if not (label := option_label(_, name)).isascii() and label != name:
        values = {**values, "name": f"{label} ({name})"}
    if name == "style" and "choices" in values:
        styles = values["choices"].split(", ")
        values = {**values, "choices": ", ".join(value_label(_, style) for style in styles)}
    return _(template, **values)


def hint(_: Texts, problem: str, example: str = TITLE_EXAMPLE) -> View:
    return View(lines([problem, spaced(_("Try:"), code(example))]))


def failure_text(_: Texts, failure: Failed) -> str:
    if failure.reason == "input" and failure.template:
        advice = _("Change that and send it again, or look over /settings.")
        return f"{input_problem(_, failure.template, failure.values)}\n{advice}"
    return _(_FAILURES.get(failure.reason, BROKEN))
