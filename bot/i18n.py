"""The bot's words, from the gettext catalogues in bot/locales/LANGUAGE. Ids are the English."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import polib  # type: ignore[import-untyped]

from lingxi_core import traditional

SIMPLIFIED, TRADITIONAL, ENGLISH = "zh-hans", "zh-hant", "en"
LANGUAGES = {SIMPLIFIED: "简体中文", TRADITIONAL: "繁體中文", ENGLISH: "English"}
# Where Taiwan and Hong Kong use another word, not just other characters.
_TRADITIONAL_WORDS = {
    "设置": "设定",
    "默认": "预设",
    "文件": "档案",
    "消息": "讯息",
    "导出": "汇出",
}


def N_(message: str) -> str:
    """Mark a text for the catalogues, to be translated where it is shown."""
    return message


def language_of(code: str | None) -> str:
    """The language for a Telegram language tag. Someone who sends none gets Chinese."""
    parts = (code or "zh").lower().replace("_", "-").split("-")
    if parts[0] != "zh":
        return ENGLISH
    return TRADITIONAL if {"hant", "tw", "hk", "mo"} & set(parts) else SIMPLIFIED


@cache
def catalogue(language: str) -> dict[str, str]:
    if language == TRADITIONAL:
        return {key: _in_traditional(text) for key, text in catalogue(SIMPLIFIED).items()}
    return dict(entries(language))


def entries(language: str) -> list[tuple[str, str]]:
    """Of every .po file in the language's folder."""
    folder = files("bot").joinpath("locales", language[:2])
    # Read as they stand, so that no build step is needed and no compiled copy can be stale.
    return [
        (entry.msgid, entry.msgstr)
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
        if file.name.endswith(".po")
        for entry in polib.pofile(file.read_text("utf-8")).translated_entries()
    ]


def _in_traditional(text: str) -> str:
    for word, usual in _TRADITIONAL_WORDS.items():
        text = text.replace(word, usual)
    return traditional(text)


class Texts:
    """Translates to one language. The result is plain text, never markup."""

    def __init__(self, language: str) -> None:
        self.language = language

    def __call__(self, message: str, /, **values: object) -> str:
        return catalogue(self.language).get(message, message).format(**values)

    def pick(self, wordings: Mapping[str, str]) -> str:
        """From a text that comes with its own translations, under "en" and "zh"."""
        text = wordings.get(self.language[:2], "")
        return _in_traditional(text) if self.language == TRADITIONAL else text
