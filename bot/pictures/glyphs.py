"""Text drawn one character at a time, so that a rare one can come from another font."""

import shutil
import subprocess
from contextlib import suppress
from functools import lru_cache

from PIL import ImageDraw, ImageFont

from lingxi_core.text.normalise import ANY_HAN

# How Chinese books print a character that the printer lacks.
MISSING = "□"
_UNASSIGNED = "\U0010fffd"


class Pen:
    def __init__(self, size: int) -> None:
        from lingxi_core.fonts import load_font

        self.size = size
        self._font = load_font(size)
        self._nothing = bytes(self._font.getmask(_UNASSIGNED))
        self._fonts: dict[str, ImageFont.FreeTypeFont | None] = {}

    def drawable(self, text: str) -> str:
        """Without emoji and the like, which no font here can draw in ink."""
        kept = (c if self._font_for(c) else MISSING if ANY_HAN.match(c) else "" for c in text)
        return "".join(kept).strip()

    def width(self, text: str) -> float:
        return sum(map(self._advance, text))

    def write(self, canvas: ImageDraw.ImageDraw, x: float, y: float, text: str, ink: str) -> None:
        """`y` is the baseline."""
        for character in text:
            canvas.text((x, y), character, ink, self._font_for(character), anchor="ls")
            x += self._advance(character)

    def _advance(self, character: str) -> float:
        spacing = self.size * 0.06 if not character.isascii() else 0
        return (self._font_for(character) or self._font).getlength(character) + spacing

    def _font_for(self, character: str) -> ImageFont.FreeTypeFont | None:
        if character not in self._fonts:
            known = character.isspace() or bytes(self._font.getmask(character)) != self._nothing
            self._fonts[character] = self._font if known else self._other_font(character)
        return self._fonts[character]

    def _other_font(self, character: str) -> ImageFont.FreeTypeFont | None:
        if ANY_HAN.match(character) and (path := _system_font_with(character)):
            with suppress(OSError):
                return ImageFont.truetype(path, self.size)
        return None


@lru_cache(maxsize=1024)
def _system_font_with(character: str) -> str | None:
    if not (program := shutil.which("fc-list")):
        return None
    command = [program, "--format=%{file}\n", f":charset={ord(character):x}:scalable=true"]
    with suppress(OSError, subprocess.SubprocessError):
        listed = subprocess.run(command, capture_output=True, text=True, timeout=5, check=True)
        return min(listed.stdout.splitlines(), default=None)
    return None
