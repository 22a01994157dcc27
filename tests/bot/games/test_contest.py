from collections import Counter

import pytest
from hypothesis import given

from bot.domain.authors import NOBODY, Author
from bot.domain.scores import Scores
from bot.games import events as e
from bot.games.contest.form import Form
from bot.games.contest.rules import ENTRANTS, HOLD_SECONDS, Contest, Entry, Stage
from bot.games.rules import Refused
from tests.bot.games.plays import GUEST, HOST, MEMBERS, SEEDED, allowed, answer, contest, plays

CONTESTS = plays(contest(), contest(review_seconds=30, with_model=False))


def drawn(draw, sizes=(2, 2, 2)):
    game = contest(draw)
    for member, size in zip(MEMBERS, sizes, strict=False):
        game = game.after(e.HandIn(member, ("行",) * size), 0)
    game = game.after(e.Finish(HOST, False), 0)
    return game.after(answer(game), 0)


@SEEDED
@given(CONTESTS)
def test_each_entrant_has_one_entry_their_latest(steps):
    for before, hand_in, _now, after in allowed(steps, e.HandIn):
        assert before.stage is Stage.COLLECTING
        expected = {x.author: x.lines for x in before.entries} | {hand_in.by: hand_in.lines}
        assert {x.author: x.lines for x in after.entries} == expected
        assert len(after.entries) == len(expected) <= ENTRANTS


@SEEDED
@given(CONTESTS)
def test_the_draw_loses_no_entry_and_then_their_places_are_fixed(steps):
    for before, event, _now, after in allowed(steps):
        if after.is_drawn and not before.is_drawn:
            standing = Counter(entry for entry in before.entries if entry.stands)
            assert Counter(entry for entry in after.entries if entry.author) == standing
            assert len(after.entries) - standing.total() <= before.with_model
        elif before.is_drawn:
            assert len(after.entries) == len(before.entries)
            assert isinstance(event, e.Forget | e.Strike) or after.poems == before.poems


@SEEDED
@given(CONTESTS)
def test_no_vote_is_for_ones_own_or_cast_twice(steps):
    for *_, game in allowed(steps):
        for voter, ballot in game.ballots.items():
            assert len(set(ballot)) == len(ballot) <= game.picks
            assert not any(game.entries[at].is_by(voter) for at in ballot)


@SEEDED
@given(CONTESTS)
def test_the_table_adds_up_and_counts_a_contest_once(steps):
    game = steps[-1].before
    game = (
        game.after(e.Finish(HOST, True), 0)
        if game.stage is Stage.VOTING and not game.ending
        else game
    )
    scores = Scores().with_contest(1, game.scores).with_contest(2, game.scores)
    assert scores.with_contest(1, game.scores) == scores
    cast = Counter(game.entries[at].author for who in game.ballots for at in game.votes_of(who))
    is_decided = game.is_drawn and game.ending == "finished"
    entrants = [x.author for x in game.entries if is_decided and x.stands and x.author != NOBODY]
    assert {row.author: (row.wins, row.votes, row.entered) for row in scores.rows} == {
        who: (2 * (0 < cast[who] == max(cast.values(), default=0)), 2 * cast[who], 2)
        for who in entrants
    }
    assert [row.wins for row in scores.rows] == sorted((r.wins for r in scores.rows), reverse=True)


def test_every_entry_comes_first_for_as_many_readers():
    game = drawn(1, (2,) * 9)
    firsts = Counter(game.order_for(voter)[0] for voter in range(3000))
    assert (len(firsts), min(firsts.values()) > 250, max(firsts.values()) < 350) == (10, True, True)


def test_whoever_sets_out_to_write_keeps_a_place_for_a_day():
    others = [Author(id=100 + number, name="") for number in range(ENTRANTS)]
    game = contest().after(e.Hold(GUEST), 0)
    for member in others[1:]:
        game = game.after(e.HandIn(member, ("甲", "乙")), 1)
    with pytest.raises(Refused, match="All 100 places"):
        game.after(e.Hold(others[0]), HOLD_SECONDS - 1)
    for member, now in ((GUEST, 2), (others[0], HOLD_SECONDS)):
        assert len(game.after(e.HandIn(member, ("甲", "乙")), now).entries) == ENTRANTS


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (Form(lines=4), "asks for 4 lines, and yours has 2"),
        (Form(length=5), "line 2 has 7"),
        (Form(keywords=("船", "桥")), "the word 桥"),
        (Form(acrostic="船没人"), "begin with"),
    ],
)
def test_an_entry_that_misses_the_form_is_told_how(form, cause):
    lines = ("“船還沒有來。”", "", "没有人解开缆绳")
    Form(lines=2, keywords=("没有来",), acrostic="船沒").check(lines)
    with pytest.raises(Refused, match=cause):
        form.check(lines)


def test_the_models_entry_may_stand_anywhere():
    places = Counter([x.author for x in drawn(draw).entries].index(None) for draw in range(200))
    assert min(places[place] for place in range(4)) > 30


def test_the_models_entry_is_as_long_as_the_middle_one():
    assert [len(x.lines) for x in drawn(1, (2, 9, 30)).entries if not x.author] == [9]


def stored_with_a_poll(stage):
    entries = [Entry(lines=("甲", "乙"), author=by, votes=n) for n, by in enumerate(MEMBERS[:2])]
    fields = {"host": HOST, "seconds": 600, "deadline": 180, "entries": entries, "stage": stage}
    return Contest.model_validate(fields | {"sheets_shown": 1, "poll": "9", "poll_message": 4})


def test_a_stored_polls_count_stands_when_the_last_cannot_be_had():
    game = stored_with_a_poll(4).after(e.Tick(), 180)
    assert [game.after(e.Counted(votes), 0).winners for votes in ((), (5, 2))] == [[1], [0]]


def test_a_contest_that_was_stored_just_before_its_poll_gets_its_whole_vote():
    game = stored_with_a_poll(3)
    assert (game.stage, game.deadline) == (Stage.VOTING, 780)
    assert Contest.model_validate_json(game.model_dump_json()) == game
