"""Message text as Telegram reads it: HTML becomes entities, measured in UTF-16 units."""

import re
from dataclasses import dataclass, field

from bot.playground.errors import Json, Refusal, bad_request, present

MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_ENTITIES = 100

_TAGS = {
    "a": "text_link",
    "blockquote": "blockquote",
    "code": "code",
    "pre": "pre",
    **dict.fromkeys(["b", "strong"], "bold"),
    **dict.fromkeys(["i", "em"], "italic"),
    **dict.fromkeys(["u", "ins"], "underline"),
    **dict.fromkeys(["s", "strike", "del"], "strikethrough"),
    **dict.fromkeys(["span", "tg-spoiler"], "spoiler"),
}
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_ESCAPE = re.compile(r"&(?:(lt|gt|amp|quot)(?![a-zA-Z])|#(\d{1,7})|#x([0-9a-fA-F]{1,6}));?")
_PIECE = re.compile(r"""[^<]+|<(/?)([^\s>]*)((?:"[^"]*"|'[^']*'|[^>])*)(>?)""")
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
# A command ends at a word's edge, so /poem渡口 is plain text to Telegram.
_COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])")
_MENTION = re.compile(r"(?<!\w)@[A-Za-z0-9_]{4,32}(?!\w)")
_BLANK = " \t\r\n"


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@dataclass(frozen=True)
class Text:
    plain: str
    entities: list[Json] = field(default_factory=list)

    def as_text(self) -> Json:
        return present(text=self.plain, entities=self.entities or None)

    def as_caption(self) -> Json:
        return present(caption=self.plain or None, caption_entities=self.entities or None)


def mentions(text: str, username: str) -> bool:
    return f"@{username}" in _MENTION.findall(text.lower())


def read(source: str, parse_mode: str | None = None, entities: list[Json] | None = None) -> Text:
    """Parse, trim and mark commands and mentions."""
    mode = (parse_mode or "").lower()
    if mode not in ("", "html"):
        raise bad_request("unsupported parse_mode")
    text = _parse_html(source) if mode else _with_entities(source, entities or [])
    if len(text.entities) > MAX_ENTITIES:
        raise bad_request("ENTITIES_TOO_LONG")
    return _mark(_mark(_trim(text), "bot_command", _COMMAND), "mention", _MENTION)


def message_text(
    source: str,
    parse_mode: str | None = None,
    entities: list[Json] | None = None,
    too_long: str = "message is too long",
) -> Json:
    text = read(source, parse_mode, entities)
    if not text.plain.strip():
        raise bad_request("text must be non-empty" if source else "message text is empty")
    if units(text.plain) > MAX_TEXT:
        raise bad_request(too_long)
    return text.as_text()


def caption_text(
    source: str, parse_mode: str | None = None, entities: list[Json] | None = None
) -> Json:
    text = read(source, parse_mode, entities)
    if units(text.plain) > MAX_CAPTION:
        raise bad_request("message caption is too long")
    return text.as_caption()


def _with_entities(source: str, entities: list[Json]) -> Text:
    size = units(source)
    for entity in entities:
        match entity:
            case {"type": str(), "offset": int(start), "length": int(length)} if (
                0 <= start <= start + length <= size
            ):
                pass
            case _:
                raise _unparsable("Entity lies outside the text")
    return Text(source, entities)


def _trim(text: Text) -> Text:
    plain = text.plain.strip(_BLANK)
    cut, size = len(text.plain) - len(text.plain.lstrip(_BLANK)), units(plain)
    entities = []
    for entity in text.entities:
        start = max(entity["offset"] - cut, 0)
        end = min(entity["offset"] + entity["length"] - cut, size)
        if start < end:
            entities.append(entity | {"offset": start, "length": end - start})
    return Text(plain, entities)


def _mark(text: Text, kind: str, pattern: re.Pattern[str]) -> Text:
    opaque = ("code", "pre", "text_link", "bot_command", "mention")
    code = [e for e in text.entities if e["type"] in opaque]
    entities = list(text.entities)
    for found in pattern.finditer(text.plain[: MAX_TEXT + 1]):
        start = units(text.plain[: found.start()])
        if not any(e["offset"] <= start < e["offset"] + e["length"] for e in code):
            entities.append({"type": kind, "offset": start, "length": len(found[0])})
    return Text(text.plain, sorted(entities, key=lambda e: (e["offset"], -e["length"])))


def _parse_html(source: str) -> Text:
    pieces: list[str] = []
    entities: list[Json] = []
    opened: list[tuple[str, Json]] = []
    size = 0
    for piece in _PIECE.finditer(source):
        if piece[1] is None:
            pieces.append(_unescape(piece[0]))
            size += units(pieces[-1])
        elif piece[1]:
            entity = _close_tag(piece, opened)
            entities.append(entity | {"length": size - entity["offset"]})
        else:
            opened.append((piece[2].lower(), _open_tag(piece) | {"offset": size}))
    if opened:
        raise _unparsable(f'Can\'t find end tag corresponding to start tag "{opened[-1][0]}"')
    return Text("".join(pieces), entities)


def _open_tag(tag: re.Match[str]) -> Json:
    name = tag[2].lower()
    if not tag[3] and not tag[4]:
        raise _unparsable(f"Unclosed start tag {_where(tag)}")
    if name not in _TAGS:
        raise _unparsable(f'Unsupported start tag "{name}" {_where(tag)}')
    if not tag[4]:
        raise _unparsable(f"Unclosed start tag {_where(tag)}")
    attributes = {key: _unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(tag[3])}
    if name == "span" and attributes.get("class") != "tg-spoiler":
        raise _unparsable(f'Tag "span" must have class "tg-spoiler" {_where(tag)}')
    if name == "blockquote" and "expandable" in attributes:
        return {"type": "expandable_blockquote"}
    return present(type=_TAGS[name], url=attributes.get("href", "") if name == "a" else None)


def _close_tag(tag: re.Match[str], opened: list[tuple[str, Json]]) -> Json:
    if not opened:
        raise _unparsable(f"Unexpected end tag {_where(tag)}")
    if not tag[4] or tag[3].strip():
        raise _unparsable(f"Unclosed end tag {_where(tag)}")
    name, entity = opened.pop()
    if tag[2] and tag[2].lower() != name:
        found = f'expected "</{name}>", found "</{tag[2].lower()}>"'
        raise _unparsable(f"Unmatched end tag {_where(tag)}, {found}")
    return entity


def _unescape(source: str) -> str:
    return _ESCAPE.sub(_character, source)


def _character(escape: re.Match[str]) -> str:
    if escape[1]:
        return _NAMED[escape[1]]
    code = int(escape[2]) if escape[2] else int(escape[3], 16)
    if 0xD800 <= code <= 0xDFFF:
        raise _unparsable("Text contains invalid Unicode characters after decoding HTML entities")
    return chr(code) if 0 < code < 0x10FFFF else escape[0]


def _where(tag: re.Match[str]) -> str:
    return f"at byte offset {len(tag.string[: tag.start()].encode())}"


def _unparsable(reason: str) -> Refusal:
    return bad_request(f"can't parse entities: {reason}")
