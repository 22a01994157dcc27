import asyncio

import pytest

from bot.playground import skipping
from bot.playground.errors import Impossible
from bot.playground.skipping import HOUR, MAX_AHEAD_HOURS, MAX_PENDING_HOURS, Skipping
from bot.playground.world import World


async def test_time_passes_an_hour_at_a_step(monkeypatch):
    monkeypatch.setattr(skipping, "STEP_SECONDS", 0)
    world, seen = World(), []
    world.watchers.add(lambda: seen.append(world.ahead / HOUR))
    clock = Skipping(world)
    clock.add(2)
    clock.add(1)
    while clock.hours_left:
        await asyncio.sleep(0)
    assert seen == [1, 2, 3]


@pytest.mark.parametrize(("ahead", "room"), [(0, MAX_PENDING_HOURS), (MAX_AHEAD_HOURS - 5, 5)])
async def test_the_pending_skip_and_the_total_are_bounded(ahead, room):
    world = World()
    world.ahead = ahead * HOUR
    clock = Skipping(world)
    clock.add(room)
    with pytest.raises(Impossible):
        clock.add(1)
    clock.stop()
    await asyncio.sleep(0)
    assert world.ahead == ahead * HOUR
