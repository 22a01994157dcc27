"""Every command, in the order of the menu. /help and Telegram's menus are made from this."""

import difflib
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial

from bot.domain.turn import Turn
from bot.games.links import LINK
from bot.games.registry import GAMES
from bot.handlers.asking import Asking
from bot.handlers.cancelling import Cancelling
from bot.handlers.club.curating import Curating
from bot.handlers.entering import Entering
from bot.handlers.forgetting import Forgetting
from bot.handlers.giving import Giving
from bot.handlers.keeping import Keeping
from bot.handlers.lyrics import Lyrics
from bot.handlers.operating import Operating
from bot.handlers.playing import Playing
from bot.handlers.settings import Settings
from bot.handlers.starting import Starting
from bot.handlers.writing import Writing
from bot.i18n import N_, Texts
from bot.outbox.outbox import Outbox
from bot.views import problems, welcome
from bot.views.anthology import BROWSE_LINK

# Takes the turn and the text, and for an answer the arguments of its question too.
Handler = Callable[..., Awaitable[None]]
BROWSING = re.compile(rf"{BROWSE_LINK}(-?\d{{1,19}})", re.ASCII)
# What /help lists in a channel.
_FOR_CHANNELS = (
    "poem", "song", "acrostic", "keywords", "daily", "themes", "timezone", "anthology", "curate",
    "link", "settings", "language",
)  # fmt: skip


@dataclass(frozen=True)
class Command:
    run: Handler
    # Without one, it is in no menu.
    description: str = ""
    # What to type, shown after a mistake.
    example: str = problems.TITLE_EXAMPLE
    # It shows a person's own data, so in a group it only points to the private chat.
    private: bool = False
    # It is of use only in a group, so the private chat's menu leaves it out.
    for_groups: bool = False


def command_table(
    writing: Writing,
    asking: Asking,
    giving: Giving,
    lyrics: Lyrics,
    starting: Starting,
    playing: Playing,
    keeping: Keeping,
    options: Settings,
    cancelling: Cancelling,
    forgetting: Forgetting,
    operating: Operating,
    club: Mapping[str, Command],
) -> dict[str, Command]:
    def option(name: str, description: str, example: str) -> dict[str, Command]:
        return {name: Command(partial(options.command, name=name), description, example)}

    games = {
        kind: Command(
            partial(starting.start, kind=kind),
            game.summary,
            f"/{kind} 渡口",
            for_groups=game.needs_group,
        )
        for kind, game in GAMES.items()
    }
    return {
        "poem": Command(
            writing.poem, N_("Write a poem on a title"), N_("/poem 雪夜 q=0.6 rhyme=ang lines=8")
        ),
        "gift": Command(giving.command, N_("A poem and a card for someone"), "/gift 妈妈 生日"),
        "edit": Command(asking.edit, N_("Work on a poem, line by line"), "/edit 行李里装着__的雨"),
        "song": Command(lyrics.song, N_("Lyrics with verses and a chorus"), "/song 夏天"),
        "refill": Command(lyrics.refill, N_("New words to the shape of a lyric"), "/refill 夏天"),
        "rhymes": Command(lyrics.rhymes, N_("Words that rhyme with a word"), "/rhymes 医院"),
        "alts": Command(writing.alts, N_("Several different poems to choose from"), "/alts 渡口"),
        "acrostic": Command(
            writing.acrostic, N_("Hide words in the lines' first characters"), "/acrostic 平安如意"
        ),
        "keywords": Command(
            writing.keywords, N_("A poem that holds your words"), "/keywords 月光 河流"
        ),
        "continue": Command(
            writing.continue_, N_("Go on from your own lines"), "/continue 雨停在半山"
        ),
        "session": Command(starting.session_command, N_("Start a game, or show its board")),
        **games,
        "line": Command(playing.line_command, N_("Add your line to the game"), for_groups=True),
        "done": Command(playing.done_command, N_("Finish the game")),
        "scores": Command(keeping.scores, N_("The table of contests"), for_groups=True),
        **club,
        "settings": Command(
            options.show_or_set, N_("All settings in one panel"), "/settings q=0.5 lines=6"
        ),
        **option("rhyme", N_("Set the rhyme"), "/rhyme 江阳 ABAB"),
        **option("lines", N_("Set the number of lines"), "/lines 12"),
        **option("style", N_("The voice of the poems"), N_("/style plain")),
        **option("q", N_("Set how surprising the words are"), "/q 0.4"),
        **option("sampler", N_("Choose the sampler"), "/sampler top-k 200"),
        "compare": Command(writing.compare, N_("One title under every sampler"), "/compare 渡口"),
        "lattice": Command(
            writing.lattice, N_("Draw the lattice of possible poems"), "/lattice 渡口"
        ),
        "saved": Command(keeping.list_saved, N_("Your saved poems"), private=True),
        "export": Command(keeping.export, N_("Your poems as a file"), private=True),
        "forget": Command(forgetting.ask, N_("Erase all of your data"), private=True),
        "language": Command(options.language, N_("中文 or English"), "/language en"),
        "cancel": Command(cancelling.command, N_("Stop what I am writing, or the game")),
        "stats": Command(operating.stats),
        "ban": Command(operating.ban),
        "unban": Command(operating.unban),
    }


class Commands:
    """The table, with the two commands that read it."""

    def __init__(
        self,
        table: Mapping[str, Command],
        outbox: Outbox,
        entering: Entering,
        curating: Curating,
        username: str,
    ) -> None:
        own = {"help": Command(self._help, N_("How to use Lingxi")), "start": Command(self._start)}
        self.table = {**table, **own}
        self._outbox, self._entering, self._username = outbox, entering, username
        self._curating = curating

    def menu(self, in_group: bool) -> list[tuple[str, str]]:
        """Names, with their untranslated descriptions."""
        return [
            (name, command.description)
            for name, command in self.table.items()
            if command.description and not (command.private if in_group else command.for_groups)
        ]

    async def run(self, turn: Turn, name: str, argument: str = "") -> None:
        if name not in self.table:
            self._outbox.reply(turn, self._unknown(turn.texts, name))
        elif self.table[name].private and turn.place.is_group:
            self._outbox.reply(turn, welcome.go_private_view(turn.texts, self._username, name))
        else:
            await self.table[name].run(turn, argument)

    def _unknown(self, _: Texts, name: str) -> str:
        if close := difflib.get_close_matches(name[:32], self.table, n=1):
            return _("I do not know that command. Did you mean /{name}?", name=close[0])
        return _("I do not know that command. /help lists them all.")

    async def _start(self, turn: Turn, payload: str) -> None:
        """A deep link's payload may name a private command, a contest, or a chat's anthology."""
        if payload in self.table and self.table[payload].private:
            await self.run(turn, payload)
        elif link := LINK.fullmatch(payload):
            await self._entering.follow_link(turn, *link.groups())
        elif not turn.place.is_group and (link := BROWSING.fullmatch(payload)):
            await self._curating.browse(turn, int(link[1]))
        else:
            greeting = welcome.introduction(turn.texts, turn.person.name)
            self._outbox.reply(turn, welcome.offer_view(turn.texts, turn.place.is_group, greeting))

    async def _help(self, turn: Turn, _text: str) -> None:
        listed = self.menu(turn.place.is_group)
        if turn.place.is_channel:
            listed = [each for each in listed if each[0] in _FOR_CHANNELS]
        self._outbox.reply(turn, welcome.help_view(turn.texts, listed, self._username))
