import pytest
from hypothesis import given

from bot.games import events as e
from bot.games.rules import Ending, Refused, texts_of
from bot.games.vote.rules import CANDIDATES, PROPOSALS, VOTERS, Vote
from tests.bot.games.plays import GUEST, SEEDED, allowed, answer, plays, vote

VOTES = plays(vote(2), vote(8))


def opened(game):
    return game.after(answer(game), 0)


@SEEDED
@given(VOTES)
def test_each_members_last_vote_counts_once_and_ties_go_to_the_earlier(steps):
    ballots = {}
    for before, event, _now, after in allowed(steps):
        if isinstance(event, e.Pick):
            ballots[event.by.id] = event.index
        elif isinstance(event, e.Forget):
            ballots.pop(event.member, None)
        elif len(after.lines) > len(before.lines):
            cast = list(ballots.values())
            best = min(range(len(before.candidates)), key=lambda n: (-cast.count(n), n))
            assert after.lines == (*before.lines, before.candidates[best])
            ballots = {}
        assert sum(after.tally) == len(ballots)


@SEEDED
@given(VOTES)
def test_the_ballot_stays_in_bounds_with_the_models_lines_first(steps):
    for *_, game in allowed(steps):
        proposed = [bool(line.author) for line in game.candidates]
        assert proposed == sorted(proposed)
        assert len(set(texts_of(game.candidates))) == len(proposed) <= CANDIDATES + PROPOSALS
        assert len(game.lines) < game.size or game.ending is Ending.FINISHED
        assert 1 <= game.wildness <= 5


@SEEDED
@given(VOTES)
def test_steering_changes_the_next_round_and_not_this_one(steps):
    for before, event, _now, after in allowed(steps):
        if isinstance(event, e.Steer):
            assert after.wildness == before.wildness + event.direction
            assert (after.candidates, after.job) == (before.candidates, before.job)
        elif after.job_count > before.job_count:
            assert (after.job.wildness, after.job.given) == (before.wildness, texts_of(after.lines))


@pytest.mark.parametrize("voted", [True, False])
def test_two_silent_rounds_end_it_and_only_a_poem_with_players_is_kept(voted):
    game = opened(vote(8))
    game = game.after(e.Pick(GUEST, 1, 2), 0) if voted else game
    while not (game := game.after(e.Tick(), game.deadline)).ending:
        game = opened(game)
    assert game.ending is Ending.IDLE
    assert list(map(texts_of, game.poems)) == ([("诗1之2", "诗2之0")] if voted else [])


def test_a_full_round_refuses_a_new_voter_but_not_a_change_of_mind():
    game = opened(vote()).model_copy(update={"votes": dict.fromkeys(range(VOTERS), 0)})
    assert game.after(e.Pick(GUEST, 1, 1), 0).tally == [VOTERS - 1, 1, 0, 0]
    with pytest.raises(Refused, match="up to 1000"):
        game.after(e.Pick(e.Author(id=VOTERS, name="迟"), 1, 1), 0)


def test_steering_starts_at_the_step_that_the_model_reports():
    game = Vote(host=GUEST, seconds=60, size=4).begun(0)
    with pytest.raises(Refused, match="first lines"):
        game.after(e.Steer(GUEST, 1), 0)
    game = game.after(e.ModelAnswer(1, ("一", "二"), step=4), 0)

    def next_job(*directions):
        steered = game
        for direction in directions:
            steered = steered.after(e.Steer(GUEST, direction), 0)
        return steered.after(e.Tick(), steered.deadline).job.wildness

    assert [next_job(), next_job(1), next_job(-1), next_job(1, -1)] == [None, 5, 3, None]


def test_a_late_proposal_is_news_and_gets_time_for_votes():
    game = opened(vote())
    late = game.after(e.Write(GUEST, "迟来的一句"), game.deadline - 1)
    assert (late.news != game.news, late.deadline - game.deadline) == (True, 14)
    assert game.after(e.Pick(GUEST, 1, 0), 0).news == game.news
