"""A club's schedules, its themes and its channel, and what the schedules post."""

from itertools import chain, repeat

from markupsafe import Markup

from bot.domain.buttons import Action, button
from bot.domain.club import Club, Link, Rhythm, Round, Schedule, State
from bot.domain.place import Place
from bot.domain.records import StoredPoem
from bot.i18n import N_, Texts
from bot.views import times
from bot.views.poems import keeping_row
from bot.views.view import Row, View, bold, code, italic, lines, paragraphs, spaced, ticked

THEMES_SHOWN = 15
_NAMES = {Rhythm.DAILY: N_("Theme of the day"), Rhythm.WEEKLY: N_("Weekly contest")}
_ABOUT = {
    Rhythm.DAILY: N_("Each day I post a theme and a poem, and you answer with your own."),
    Rhythm.WEEKLY: N_("Each week I open a contest, close it, take the vote and name the winner."),
}
_EXAMPLES = {Rhythm.DAILY: "/daily 08:00", Rhythm.WEEKLY: N_("/weekly Fri 20:00")}


def schedule_view(_: Texts, club: Club, rhythm: Rhythm, now: float) -> View:
    name, schedule = bold(_(_NAMES[rhythm])), club.schedules.get(rhythm)
    if not schedule or schedule.state is State.OFF:
        how = spaced(
            _("It is off. An admin can pick a time, or type one:"), code(_(_EXAMPLES[rhythm]))
        )
        return View(
            paragraphs(lines([name, _(_ABOUT[rhythm])]), lines([how, _zone_note(_, club)])),
            [_times(_, rhythm)],
        )
    if schedule.state is State.PAUSED:
        return paused_view(_, rhythm)
    coming = next(schedule.upcoming(now, club.tz)).timestamp()
    facts = [name, _when(_, schedule), *(_terms(_, schedule) if rhythm is Rhythm.WEEKLY else ())]
    facts.append(_("Next: {time}", time=times.moment_label(_, coming, club.zone)))
    hints = _("/themes queues your own themes, and /timezone sets the time zone.")
    return View(
        paragraphs(lines(facts), hints), [[button(_("Stop it"), Action.SCHEDULE, rhythm, "off")]]
    )


def _times(_: Texts, rhythm: Rhythm) -> Row:
    if rhythm is Rhythm.DAILY:
        return [
            button(at, Action.SCHEDULE, rhythm, at) for at in ("07:00", "08:00", "12:00", "21:00")
        ]
    return [
        button(f"{times.weekday_name(_, day)} 20:00", Action.SCHEDULE, rhythm, f"{name} 20:00")
        for day, name in ((0, "mon"), (4, "fri"), (6, "sun"))
    ]


def _when(_: Texts, schedule: Schedule) -> str:
    at = f"{schedule.at:%H:%M}"
    if schedule.weekday is None:
        return _("Every day at {time}", time=at)
    return _("Every {day} at {time}", day=times.weekday_name(_, schedule.weekday), time=at)


def _terms(_: Texts, schedule: Schedule) -> list[str]:
    terms = schedule.terms
    stages = (
        (N_("entries {time}"), terms["seconds"]),
        (N_("review {time}"), terms["review_seconds"]),
        (N_("vote {time}"), terms["vote_seconds"]),
    )
    return [
        " → ".join(_(name, time=times.duration(_, seconds)) for name, seconds in stages if seconds),
        _("I enter a poem too.") if terms["with_model"] else _("I do not enter."),
        _("Entries keep their titles and punctuation.")
        if terms["as_typed"]
        else _("Entries are shown without titles or marks at line ends."),
    ]


def _zone_note(_: Texts, club: Club) -> str:
    return _(
        "Times here are in {zone}. /timezone changes that.", zone=times.zone_label(_, club.zone)
    )


def zone_view(_: Texts, club: Club, now: float) -> View:
    present = _("Here it is now {time}.", time=times.moment_label(_, now, club.zone))
    how = spaced(_("To change it, name a city:"), code(_("/timezone New York")))
    return View(lines([present, how]))


def paused_view(_: Texts, rhythm: Rhythm) -> View:
    text = _("Nobody has taken part for two weeks, so I have paused this. Anyone can resume it.")
    resume = button(_("Resume"), Action.SCHEDULE, rhythm, "on")
    return View(lines([bold(_(_NAMES[rhythm])), text]), [[resume]])


def themes_view(_: Texts, club: Club, now: float) -> View:
    queues = [_queue(_, club, rhythm, now) for rhythm in Rhythm if club.themes_for(rhythm)]
    how = [
        spaced(_("Add some:"), code("/themes 故乡 渡口 初雪")),
        spaced(_("For the daily post:"), code(_("/themes daily 晚风"))),
        spaced(_("Take one out:"), code(_("/themes remove 故乡"))),
    ]
    note = _("With none queued, I pick one for the season, solar term or festival.")
    return View(paragraphs(*queues, note, lines(how)))


def _queue(_: Texts, club: Club, rhythm: Rhythm, now: float) -> Markup:
    themes, schedule = club.themes_for(rhythm), club.schedules.get(rhythm)
    coming = schedule.upcoming(now, club.tz) if schedule and schedule.state is State.ON else ()
    days = chain((f" · {times.near_day(_, day)}" for day in coming), repeat(""))
    listed = [f"{n}. {theme.title}{next(days)}" for n, theme in enumerate(themes[:THEMES_SHOWN], 1)]
    more = len(themes) - len(listed)
    rest = [_("and {count} more", count=more)] if more else []
    off = [] if coming else [italic(_("It is not running: /{command} starts it.", command=rhythm))]
    return lines([bold(_(_NAMES[rhythm])), *listed, *rest, *off])


def _heading(_: Texts, round: Round) -> Markup:
    occasion = round.occasion if round.occasion.removesuffix("节") != round.theme else ""
    return bold(" · ".join(filter(None, (occasion, _(_NAMES[Rhythm.DAILY]), round.theme))))


def stub_view(_: Texts, round: Round) -> View:
    """Holds a post's place, and is what a phone's notice shows."""
    return View(lines([_heading(_, round), "…"]) if round.theme else "⏸ …")


def daily_view(_: Texts, round: Round, stored: StoredPoem, place: Place) -> View:
    poem = stored.draft.poem.lines
    parts = [_heading(_, round), *([lines(poem), italic(f"— {_('Lingxi')} 🤖")] if poem else [])]
    keeping = keeping_row(_, stored) if poem else []
    if place.is_channel:
        return View(paragraphs(*parts), [keeping[:1]] if poem else [])
    invitation = _("Reply to this message with a poem of your own, and it goes into the anthology.")
    answer = button("✍ " + _("My turn"), Action.ANSWER, stored.id)
    return View(paragraphs(*parts, invitation), [[answer, *keeping]])


def link_view(_: Texts, link: Link) -> View:
    text = _(
        "This group's winners are published in {channel}. /unlink ends that.", channel=link.title
    )
    label = ticked(_("The daily poem too"), link.with_daily)
    return View(text, [[button(label, Action.LINK, link.channel, int(not link.with_daily))]])


def link_help(_: Texts) -> View:
    text = lines([
        _("To publish in a channel, make me an admin there, and then send its name here:"),
        code("/link @channel"),
        _("If it is private, post /link in it, and I will tell you what to send."),
    ])  # fmt: skip
    return View(text)


def link_code(_: Texts, channel: int) -> View:
    text = _("To publish a group's winners here, send this in that group:")
    return View(lines([text, code(f"/link {channel}")]))


def link_question(_: Texts, channel: int) -> View:
    text = _("You are anonymous, so press this to show me that you are an admin of both.")
    return View(text, [[button(_("Link them"), Action.LINK, channel, 1)]])
