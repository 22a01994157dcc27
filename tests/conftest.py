from pathlib import Path

import pytest

# Every test under these starts processes or a browser, or waits for real rates and leases.
SLOW = (
    "e2e",
    "deploy",
    "scripts",
    "worker",
    "bot/ops",
    "bot/playground",
    "bot/test_outbox.py",
    "bot/test_pictures.py",
)


def pytest_collection_modifyitems(items):
    slow = [Path(__file__).parent / name for name in SLOW]
    waiting = {item for item in items if any(map(item.path.is_relative_to, slow))}
    for item in waiting:
        item.add_marker(pytest.mark.slow)
    # These go first, or the run would end on tests that leave the cores idle.
    items.sort(key=lambda item: item not in waiting)
