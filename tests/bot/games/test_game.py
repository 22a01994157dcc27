"""What holds in every game, whatever happens in whatever order."""

from hypothesis import given

from bot.games import events as e
from bot.games.registry import GAMES
from tests.bot.games.plays import SEEDED, allowed, contest, plays, relay, vote

BEGUN = (relay(), vote(), contest())
ANY_GAME = plays(*BEGUN)


def test_every_game_of_the_registry_is_played_here():
    assert [game.kind for game in BEGUN] == list(GAMES)


@SEEDED
@given(ANY_GAME)
def test_a_stored_game_goes_on_exactly_as_the_live_one(steps):
    for before, event, now, after in allowed(steps):
        stored = type(before).model_validate_json(before.model_dump_json())
        assert stored.after(event, now) == after


@SEEDED
@given(ANY_GAME)
def test_only_a_members_move_is_ever_refused(steps):
    assert all(isinstance(step.event, e.Move) for step in steps if not step.after)


@SEEDED
@given(ANY_GAME)
def test_time_alone_ends_a_game_from_any_state(steps):
    for step in steps[::5]:
        game = step.before
        for _ in range(6):
            game = game.after(e.Tick(), game.deadline)
        assert game.ending


@SEEDED
@given(ANY_GAME)
def test_a_tick_does_nothing_early_and_never_leaves_a_deadline_behind(steps):
    for before, _event, now, after in allowed(steps, e.Tick):
        assert after == before if now < before.deadline else after.ending or after.deadline > now


@SEEDED
@given(ANY_GAME)
def test_an_ended_game_takes_no_move_and_wants_nothing(steps):
    for before, event, _now, after in steps:
        if before.ending and not isinstance(event, e.Forget):
            assert before.job is None
            assert after == (None if isinstance(event, e.Move) else before)


@SEEDED
@given(ANY_GAME)
def test_only_the_host_and_admins_lead(steps):
    for before, order, _now, _after in allowed(steps, e.Finish | e.Cancel | e.Advance | e.Strike):
        assert order.admin or order.by == before.host


@SEEDED
@given(ANY_GAME)
def test_an_answer_to_an_earlier_job_is_ignored(steps):
    for before, written, _now, after in allowed(steps, e.ModelAnswer):
        is_wanted = bool(before.job and before.job.number == written.job)
        assert (after != before) == is_wanted


@SEEDED
@given(ANY_GAME)
def test_nothing_names_a_forgotten_member(steps):
    for _before, forget, _now, after in allowed(steps, e.Forget):
        assert f'"m{forget.member}"' not in after.model_dump_json()
        assert forget.member not in {
            who for name in ("votes", "ballots", "held") for who in getattr(after, name, {})
        }
