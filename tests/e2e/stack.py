"""The real `lingxi-bot` process, and ways to read what it sends."""

import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.services import PATIENCE, clean_env, wait_until

BOT = Path(sys.executable).with_name("lingxi-bot")
# For a stand-in without rate limits. Poems then always come whole, however slow the machine.
UNHURRIED = {
    "LINGXI_CHAT_RATE": 1000,
    "LINGXI_GROUP_RATE": 10_000,
    "LINGXI_TOTAL_RATE": 10_000,
    "LINGXI_PLACEHOLDER_AFTER": 600,
    "LINGXI_USER_LIMIT": 10_000,
    "LINGXI_GROUP_LIMIT": 10_000,
    "LINGXI_FLOOD_LIMIT": 10_000,
}
# The tests share few cores.
ONE_THREAD = {"OMP_NUM_THREADS": 1}


class BotProcess:
    """Keywords are settings. It runs in an empty folder, so that no .env reaches it."""

    program = (BOT,)

    def __init__(self, **settings):
        assert "TELEGRAM_API_URL" in settings or "TELEGRAM_BOT_TOKEN" not in settings
        self._folder = tempfile.TemporaryDirectory(prefix="lingxi-bot-", dir="/tmp")
        self.folder = Path(self._folder.name)
        self._env = clean_env(**{"LINGXI_DATA_DIR": self.folder / "data"} | ONE_THREAD | settings)
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.stop()
        self._folder.cleanup()

    @property
    def log(self):
        """All that the latest start has printed."""
        return (self.folder / "log").read_text(errors="replace")

    def launch(self):
        with (self.folder / "log").open("wb") as log:
            self.process = subprocess.Popen(
                self.program,
                cwd=self.folder,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def start(self):
        def ready():
            assert self.process.poll() is None, f"The bot ended:\n{self.log}"
            return "is running as" in self.log or "chat with Lingxi at" in self.log

        self.launch()
        wait_until(ready, "the bot to start")
        return self

    def stop(self, number=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(number)
        return self.process.wait(PATIENCE)


def command(*arguments, cwd, given=None, **settings):
    """Runs `lingxi-bot ARGUMENTS` to its end. `given` is its input, and its output is bytes."""
    assert "TELEGRAM_API_URL" in settings or "TELEGRAM_BOT_TOKEN" not in settings
    env = clean_env(**{"LINGXI_DATA_DIR": cwd / "data"} | settings)
    ended = subprocess.run([BOT, *arguments], cwd=cwd, env=env, input=given, capture_output=True)
    assert b"Traceback" not in ended.stderr, ended.stderr.decode()
    return ended


def refusal(**settings):
    """What a bot says that cannot start."""
    bot = BotProcess(**settings).launch()
    try:
        assert bot.process.wait(PATIENCE) == 1
        assert "Traceback" not in bot.log
        return bot.log
    finally:
        bot.close()


@contextmanager
def paused(worker):
    worker.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        worker.process.send_signal(signal.SIGCONT)


def is_poem(message):
    return any(
        button.get("callback_data", "").startswith("1|a|")
        for row in message.keyboard
        for button in row
    )


def ask(seat, text):
    """Send a message and return the poem that it brings."""
    seat.send(text)
    return seat.wait_for(is_poem)


def press_for_poem(seat, message, label):
    seat.press(message, label)
    return seat.wait_for(is_poem)


def answer_to(seat, text):
    seat.send(text)
    return seat.wait_for()


def after_press(seat, message, label):
    """The next message that the bot sends or edits."""
    seat.press(message, label)
    return seat.wait_for()


def title(poem):
    return poem.text.split("\n\n")[0]


def verses(poem):
    return [line for line in poem.text.split("\n")[1:-1] if line]


def footer(poem):
    return poem.text.split("\n")[-1]


def silence_after(seat, command="/cancel"):
    """What the bot has said so far. A chat's updates are handled in order, so once a last
    command finds nothing being written, nothing more is on its way."""
    before = seat.send(command)
    last = seat.wait_for(lambda message: message.id > before.id and "没有要取消" in message.text)
    return [message for message in seat.bot_messages if message.id != last.id]


def after_presses(seat, message, *labels):
    for label in labels:
        message = after_press(seat, message, label)
    return message


def line_offers(seat, poem, number):
    return after_presses(seat, poem, "修改", str(number), "换一行")


def finish_editing(seat):
    """Once the editor shows the poem."""
    return press_for_poem(seat, seat.wait_for(lambda message: message.button("改好了")), "改好了")
