"""The arguments of /sampler, /rhyme and /language."""

import re

from bot.i18n import ENGLISH, SIMPLIFIED, TRADITIONAL
from bot.parsing.commands import narrow
from bot.parsing.options import Options, split_options
from bot.parsing.requests import KNOBS, read_sampler
from lingxi_core import InputError
from lingxi_core.text.normalise import canonical

_LANGUAGES = {
    SIMPLIFIED: "zh zh-hans zh-cn cn chinese 中文 简体 简体中文 汉语",
    TRADITIONAL: "zh-hant zh-tw zh-hk tw 繁体 繁体中文 正体中文",
    ENGLISH: "en english 英文 英语",
    None: "auto default 自动 默认",
}


def sampler_options(text: str) -> Options:
    """From `top-k`, `top-k 200`, `top k=200` or `ns-fh q=0.4 p=0.9`."""
    rest, options = split_options(re.sub(r"(?i)\btop[\s-]?([kp])\s?=", r"top-\1 ", narrow(text)))
    if not rest:
        return options
    name = re.split(r"[\d.]", rest)[0]
    sampler = read_sampler(name.strip(" ,:") or rest)
    value = rest[len(name) :]
    return {"sampler": sampler} | ({KNOBS[sampler]: value} if value else {}) | options


def rhyme_options(text: str) -> Options:
    """From `江阳`, `江阳 ABAB`, `ABAB` or `off`."""
    rest, options = split_options(narrow(text))
    words = re.findall(r"[A-Za-z]{2,}(?=[一-鿿])|[一-鿿]+|[^\s,;、一-鿿]+", rest)
    schemes = [word for word in words if re.fullmatch("(?i)[xa-g]{2,}", word)]
    names = " ".join(word for word in words if word not in schemes)
    if names:
        options["rhyme"] = names
    return options | ({"scheme": "".join(schemes)} if schemes else {})


def read_language(text: str) -> str | None:
    """None follows Telegram."""
    for language, names in _LANGUAGES.items():
        if canonical(text).lower().replace("_", "-") in names.split():
            return language
    raise InputError("I speak 简体中文, 繁體中文 and English.")
