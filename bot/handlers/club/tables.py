"""A club's commands and buttons."""

from functools import partial

from bot.domain.buttons import Action
from bot.domain.club import Rhythm
from bot.handlers.club.curating import Curating
from bot.handlers.club.linking import Linking
from bot.handlers.club.scheduling import Scheduling
from bot.handlers.club.submitting import Submitting
from bot.handlers.commands import Command
from bot.handlers.entering import Entering
from bot.handlers.judging import Judging
from bot.handlers.presses import Route
from bot.i18n import N_


def club_commands(
    scheduling: Scheduling, linking: Linking, submitting: Submitting, curating: Curating
) -> dict[str, Command]:
    daily, weekly = (partial(scheduling.command, rhythm=rhythm) for rhythm in Rhythm)
    in_groups = partial(Command, for_groups=True)
    return {
        "daily": Command(daily, N_("A theme and a poem each day"), "/daily 08:00"),
        "weekly": in_groups(weekly, N_("A contest each week"), N_("/weekly Fri 20:00")),
        "themes": in_groups(scheduling.themes, N_("Queue the next themes"), "/themes 故乡 渡口"),
        "timezone": Command(scheduling.zone, N_("This chat's time zone"), N_("/timezone New York")),
        "submit": in_groups(submitting.submit, N_("Add your poem to the anthology"), "/submit"),
        "withdraw": in_groups(submitting.withdraw, N_("Take your poem out of it")),
        "anthology": in_groups(
            curating.book, N_("This group's poems as a book"), "/anthology 2026"
        ),
        "curate": in_groups(curating.curate, N_("Choose what goes into it"), "/curate 2026-10"),
        "link": in_groups(linking.link, N_("Publish winners in a channel"), "/link @channel"),
        "unlink": Command(linking.unlink),
    }


def club_buttons(
    scheduling: Scheduling,
    linking: Linking,
    submitting: Submitting,
    curating: Curating,
    entering: Entering,
    judging: Judging,
) -> dict[Action, Route]:
    return {
        Action.SCHEDULE: Route(scheduling.press, owned=True),
        Action.LINK: Route(linking.press),
        Action.ANSWER: Route(submitting.how_to_answer),
        Action.WITHDRAW: Route(submitting.press, private=True, owned=True),
        Action.BOOK_TEXT: Route(curating.as_text, once=True, owned=True),
        Action.CURATE: Route(curating.press, owned=True),
        Action.ERASE: Route(curating.erase, once=True, owned=True),
        Action.BROWSE: Route(curating.press_poem, for_members=True),
        Action.RETRACT: Route(entering.retract, for_members=True),
        Action.READ: Route(judging.turn_page, for_members=True),
        Action.BALLOT: Route(judging.vote, for_members=True),
        Action.REVIEW: Route(judging.turn_hosts_page, for_members=True),
        Action.STRIKE: Route(judging.strike, for_members=True),
        Action.MOVE_ON: Route(judging.move_on, once=True, for_members=True),
    }
