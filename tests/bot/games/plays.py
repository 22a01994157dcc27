"""Random play: any event at any time, the fitting and the stale alike."""

from contextlib import suppress
from typing import NamedTuple

from hypothesis import settings
from hypothesis import strategies as st

from bot.domain.authors import Author
from bot.games import events as e
from bot.games.contest.rules import Contest
from bot.games.relay.rules import Relay
from bot.games.rules import Game, Refused
from bot.games.vote.rules import Vote

SEEDED = settings(max_examples=100, derandomize=True, deadline=None, database=None)
MEMBERS = [Author(id=number, name=f"m{number}") for number in range(1, 15)]
HOST, GUEST, OTHER = MEMBERS[:3]
SECONDS = 60


def relay(size=8):
    return Relay(host=HOST, seconds=SECONDS, size=size).begun(0)


def vote(size=4):
    return Vote(host=HOST, seconds=SECONDS, size=size, wildness=3).begun(0)


def contest(draw=1, **terms):
    return Contest(host=HOST, seconds=SECONDS, draw=draw, **terms).begun(0)


def answer(game):
    """What a model might grant the game's job."""
    count = game.job.offers or game.job.size
    return e.ModelAnswer(game.job.number, tuple(f"诗{game.job_count}之{n}" for n in range(count)))


class Step(NamedTuple):
    before: Game
    event: e.Event
    now: float
    # None if the event was refused.
    after: Game | None


def _event(game, rng):
    by, admin = rng.choice(MEMBERS[: 14 if isinstance(game, Contest) else 6]), rng.random() < 0.3
    lag = rng.random() < 0.15
    serial = game.latest.serial if isinstance(game, Relay) and game.latest else 0
    weighted = [
        (30 if game.job else 0, game.job and answer(game)),
        (1, e.ModelAnswer(game.job_count - 1, ("迟到",))),
        (1, e.ModelAnswer(game.job_count, trouble="busy")),
        (8, e.Write(by, f"句{rng.randrange(20)}")),
        (12, e.Pick(by, game.job_count - lag, rng.randrange(-1, 6))),
        (3, e.AskHints(by)),
        (3, e.Steer(by, rng.choice((-1, 1)))),
        (30 * isinstance(game, Contest), e.HandIn(by, ("甲", "", "乙", "丙")[: rng.randint(3, 4)])),
        (4, e.TakeBack(by, admin, serial - lag)),
        (4, e.Advance(by, admin, game.scene - lag)),
        *(_contest_events(game, by, admin, rng) if isinstance(game, Contest) else ()),
        (3, e.Tick()),
        (1, e.Moved()),
        (1, e.Forget(by.id)),
        (1, e.Finish(by, admin)),
        (0.5, e.Cancel(by, admin)),
        (0.1, e.Deserted()),
    ]
    weights, events = zip(*weighted, strict=True)
    return rng.choices(events, weights)[0]


def _contest_events(game, by, admin, rng):
    keys = [game.key_of(entry) for entry in game.entries] or ["none"]
    index = rng.randrange(len(keys))
    return [
        (30 * game.is_drawn, e.Pick(by, 0, index)),
        (3, e.Unpick(by, index)),
        (3, e.Hold(by)),
        (1, e.Retract(by)),
        (4, e.Strike(by, admin, keys[index], rng.random() < 0.6)),
    ]


def _play(game, rng):
    steps, now = [], 0
    for _ in range(rng.randint(10, 100)):
        now += rng.choice((0, 1, 5))
        event, after = _event(game, rng), None
        if isinstance(event, e.Tick) and rng.random() < 0.4:
            now = max(now, game.deadline)
        with suppress(Refused):
            after = game.after(event, now)
        steps.append(Step(game, event, now, after))
        game = after or game
    return steps


def plays(*games):
    """Each example is one game's steps."""
    return st.builds(_play, st.sampled_from(games), st.randoms(use_true_random=True))


def allowed(steps, kind=e.Event):
    return [step for step in steps if step.after and isinstance(step.event, kind)]
