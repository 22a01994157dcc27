"""Handing in a contest's poem, in the private chat that the board's link opens."""

import re
import time

from telegram import ChatMember

from bot import limits
from bot.handlers import admins
from bot.handlers.turn import Declined, Turn
from bot.sessions import intake
from bot.sessions.handlers.playing import play
from bot.sessions.rules.contest import CLOSED, PRIVATELY, Contest
from bot.sessions.rules.events import HandIn
from bot.sessions.rules.game import Refused
from bot.sessions.runner import Runner
from bot.sessions.views import entries
from bot.sessions.views.boards import LINK_PREFIX
from bot.storage.records import Prompt

QUESTION = "entry"
LINK = re.compile(rf"{LINK_PREFIX}(\d{{1,18}})-(\w+)", re.ASCII)


async def follow_link(turn: Turn, id: str, secret: str) -> None:
    _, runner = turn.texts, _open_contest(turn, id, secret)
    session = runner.session
    if turn.place.is_group:
        raise Declined(_(PRIVATELY))
    member = await admins.membership(turn, session.place.chat)
    if member and member.status in (ChatMember.LEFT, ChatMember.BANNED):
        raise Declined(_("This contest is for the members of its group."))
    question = entries.question(_, session.request.title)
    prompt = Prompt(question=QUESTION, args=(id, secret), text=question.plain)
    # It outlasts the contest, so that a late poem is not taken for one to continue.
    seconds = max(int(session.game.deadline - time.time()), 0) + limits.PROMPT_SECONDS
    await turn.user.set_prompt(turn.place.chat, prompt, seconds)
    turn.say(question)


async def hand_in(turn: Turn, text: str, id: str, secret: str) -> None:
    try:
        runner = _open_contest(turn, id, secret)
    except Declined:
        await turn.user.drop_prompt(turn.place.chat)
        raise
    lines = intake.read_entry(turn.texts, text, runner.session.request.title)
    await play(turn, runner, HandIn(intake.author_of(turn.person), lines))
    turn.say(entries.receipt(turn.texts, lines, runner.session.traditional))


def _open_contest(turn: Turn, id: str, secret: str) -> Runner:
    _, runner = turn.texts, turn.services.sessions.get(int(id))
    game = runner and runner.session.secret == secret and runner.session.game
    if not (runner and isinstance(game, Contest)):
        raise Declined(_(CLOSED))
    try:
        game.check_open_to(turn.person.id)
    except Refused as refusal:
        raise Declined(_(refusal.template, **refusal.values)) from None
    return runner
