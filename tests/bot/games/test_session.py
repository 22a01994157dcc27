"""Between the rules and the world: the stored form, jobs, typed options, and views."""

import pytest
from hypothesis import given
from markupsafe import escape

from bot.domain.authors import Author
from bot.domain.place import Place
from bot.domain.scores import Score, Scores
from bot.games import inputs
from bot.games.contest import entries, pages
from bot.games.contest.rules import Entry, Stage
from bot.games.jobs import request_for
from bot.games.registry import GAMES, read_session
from bot.games.rules import Ending, JobSpec, Line
from bot.games.session import Session
from bot.i18n import LANGUAGES, SIMPLIFIED, Texts
from bot.playground.text import message_text
from bot.views.scores import scores_view
from lingxi_core import InputError, Request
from tests.bot.games.plays import SEEDED, allowed, contest, plays, relay, vote

VERSION_1 = """{"version":1,"id":7,"place":{"chat":-5,"topic":3},"request":{"title":"渡口"},
"language":"zh-hans","traditional":false,"secret":"ab","board":9,"game":{"host":{"id":1,"name":"甲",
"hinted":false},"seconds":60.0,"deadline":100.0,"wish":null,"wishes":2,"trouble":"","ending":null,
"kind":"vote","size":4,"wildness":3,"lines":[{"text":"一","author":null,"serial":0}],"candidates":
[{"text":"二","author":null,"serial":0}],"votes":{"1":0},"silent_rounds":0,"anyone_played":true}}"""


def session_of(game, title="渡口", language=SIMPLIFIED):
    request = Request(title=title)
    return Session(id=2**40, place=Place(chat=-1), request=request, language=language, game=game)


def board_view(session, username, now):
    game = GAMES[session.game.kind]
    return game.closed_board(session) if session.game.ending else game.board(session, username, now)


def result_view(session):
    return GAMES[session.game.kind].result(session)


def as_sent(view):
    """Raises if Telegram would refuse the text."""
    return message_text(str(escape(view.text)), "HTML", None)["text"]


def test_a_session_stored_by_version_1_opens_whole():
    session = read_session(VERSION_1)
    assert (session.game.tally, session.game.votes, session.board) == ([1], {1: 0}, 9)
    assert session.game.job_count == 2
    assert '"wish":null,"wishes":2' in session.model_dump_json()
    assert "1. 二 1 票" in as_sent(board_view(session, "bot", 0))


@SEEDED
@given(plays(relay(), vote(), contest()))
def test_every_state_has_a_board_and_every_job_a_request(steps):
    for *_, now, game in allowed(steps)[::3]:
        session = session_of(game)
        assert "渡口" in as_sent(board_view(session, "bot", now))
        if game.job:
            assert request_for(session.request, game.job).given == game.job.given
        if game.poems and game.ending in (Ending.FINISHED, Ending.IDLE):
            assert as_sent(result_view(session))
        assert read_session(session.model_dump_json()).game == game


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_largest_games_fit_in_their_messages(language):
    author = Author(id=1, name="𠮷" * inputs.NAME_CHARS, hinted=True)
    line = Line(text="长" * 60, author=author)
    entry = Entry(lines=("𠮷" * 49,) * 10, title="𠮷" * 40, author=author, votes=10**6)
    drawn = {"entries": (entry,) * 101, "stage": Stage.VOTING, "as_typed": True}
    ballot = {"candidates": (Line(text="长" * 60, author=author),) * 8, "votes": {1: 0}}
    games = [
        relay(32).model_copy(update={"lines": (line,) * 31, "hints": ("长" * 30,) * 3}),
        contest().changed(**drawn),
    ]
    plain = Line(text="长" * 60, author=author.model_copy(update={"hinted": False}))
    games.append(vote(32).model_copy(update=ballot | {"lines": (plain,) * 31, "job": None}))
    sessions = [session_of(game, "𠮷" * 40, language) for game in games]
    won = (entry, *[entry.changed(votes=10**5)] * 100)
    ended = [
        session_of(games[1].changed(entries=each, ending=Ending.FINISHED), "𠮷" * 40, language)
        for each in (games[1].entries, won)
    ]
    views = [
        *(board_view(session, "bot", 0) for session in sessions),
        *map(result_view, sessions[:2]),
        pages.ballot_page(Texts(language), sessions[1], 2, 0, 0),
        pages.host_page(Texts(language), sessions[1], 0),
        *(GAMES["contest"].publication(ended[0])),
        *map(result_view, ended),
        scores_view(Texts(language), Scores(rows=(Score(author=author),) * 500)),
    ]
    assert all(map(as_sent, views))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  船还没有来。", "船还没有来"),
        ("雾, 散了!! 🌊", "雾，散了"),
        ("他说：“走吧。”", "他说：走吧"),
        ("我在读《诗经》", "我在读诗经"),
        ("看著這條河……", "看着这条河"),
        ("等……再等——", "等……再等"),
    ],
)
def test_entries_are_set_alike(typed, shown):
    assert entries.set_alike((typed,), traditional=False) == (shown,)


def test_in_a_traditional_contest_every_entry_is_traditional():
    assert entries.set_alike(("这条河", "這條河"), traditional=True) == ("這條河",) * 2


def test_a_job_may_have_options_of_its_own():
    job = JobSpec(number=1, size=4, offers=3, given=("光",), options={"acrostic": "光明"})
    assert request_for(Request(title="渡口"), job).acrostic == "光明"


def test_steering_overrides_the_chats_own_value_only_once_it_is_used():
    base = Request(task="lines", title="渡口", sampler="top-k", k=7, seed=1)
    steady, wilder = (
        request_for(base, JobSpec(number=number, size=4, offers=4, wildness=wildness))
        for number, wildness in ((1, None), (2, 4))
    )
    assert (steady.k, wilder.k, wilder.wildness, wilder.sampler) == (7, None, 4, "top-k")
    assert steady.seed != wilder.seed


@pytest.mark.parametrize(
    ("options", "scheme"), [({}, "AA"), ({"scheme": "ABAB"}, "ABAB"), ({"rhyme": "off"}, None)]
)
def test_a_chats_own_rhyme_settings_come_before_the_relays(options, scheme):
    job = JobSpec(number=1, size=4, offers=1, given=("光",), scheme="AA")
    assert request_for(Request(**options), job).scheme == scheme


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("渡口", 1800),
        ("渡口 time=5", 300),
        ("渡口 TIME = 90s lines=4", 90),
        ("渡口，時限＝１０分鐘", 600),
        ("渡口 时限=十分钟", 600),
        ("渡口 时限：2小时", 7200),
        ("渡口 限时=半小时", 1800),
        ("time=1.5h 渡口", 5400),
    ],
)
def test_times_as_people_type_them(typed, seconds):
    setup = GAMES["relay"].read_setup(typed)
    assert (setup.options["title"], setup.terms["seconds"]) == ("渡口", seconds)


@pytest.mark.parametrize("typed", ["0", "25h", "soon", "", "-1", "5x", "9" * 99])
def test_a_bad_time_is_explained(typed):
    with pytest.raises(InputError, match="1 second to 24 hours"):
        GAMES["vote"].read_setup(f"渡口 time={typed}")


@pytest.mark.parametrize(
    ("typed", "days"),
    [("time=14d", (14, 2)), ("时限=一周 投票=3天", (7, 3)), ("時限＝12小時", (0.5, 0.5))],
)
def test_a_contest_lasts_up_to_two_weeks(typed, days):
    terms = GAMES["contest"].read_setup(f"渡口 {typed}").terms
    assert (terms["seconds"] / 86400, terms["vote_seconds"] / 86400) == days
    with pytest.raises(InputError, match="vote takes from 1 second to 14 days"):
        GAMES["contest"].read_setup(f"渡口 {typed} vote=15d")


@pytest.mark.parametrize(
    ("head", "title"),
    [("", ""), ("\n 渡口 \n\n", "渡口"), ("《别的》\r\n\r\n", "别的"), ("標題：雨\n", "雨")],
)
def test_an_entrys_title_is_kept_apart(head, title):
    read = entries.read_entry(f"{head}《诗经》里的雨\r\n\r\n\r\n　落在渡口\n", "渡口", False)
    assert read == (title, ("《诗经》里的雨", "", "　落在渡口"))


@pytest.mark.parametrize("as_typed", [False, True])
def test_a_first_line_that_equals_the_theme_is_a_line(as_typed):
    assert entries.read_entry("渡口\n没有船", "渡口", as_typed) == ("", ("渡口", "没有船"))
