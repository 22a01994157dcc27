"""The real bot, on a clock that a test sets. The file `ahead` in its folder says by how much."""

import sys
import time
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

if __name__ == "__main__":
    from bot.main import main
    from bot.runtime.clock import Clock

    sys.exit(main(Clock(lambda: float(Path("ahead").read_text()))))

from tests.e2e.stack import BotProcess


class ClockedBot(BotProcess):
    program = (sys.executable, "-P", __file__)

    def __init__(self, **settings):
        super().__init__(**settings)
        (self.folder / "ahead").write_text("0")

    def set_clock(self, moment, zone="Asia/Shanghai"):
        """It runs on from there, whether or not the bot is up."""
        wanted = datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(zone)).timestamp()
        (self.folder / "next").write_text(str(wanted - time.time()))
        (self.folder / "next").replace(self.folder / "ahead")
