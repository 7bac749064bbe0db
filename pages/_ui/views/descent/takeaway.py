"""A descent to keep: a page that plays by itself, or an animation for slides."""

import base64
import io
from collections.abc import Mapping
from typing import Any

from PIL import Image

from core.progress import watched

from ...browser import offline_page

_MOST_FRAMES, _SIZE = 120, (1280, 720)
_MILLISECONDS_A_FRAME, _MILLISECONDS_AT_THE_END = 120, 2_000


def page_that_plays(shown: Mapping[str, Any], title: str) -> bytes:
    views = [view | {"clickable": False} for view in shown["views"]]
    return offline_page("player/player", title, {**shown, "views": views, "cue": ""})


def animation(backdrop: str, marks: list[str]) -> bytes:
    """Return a GIF of what the browser drew: the still parts once, and each frame's marks."""
    still = _image(backdrop)

    def frame(drawn: str) -> Image.Image:
        return Image.alpha_composite(still, _image(drawn)).convert("RGB")

    # One palette for all, so that the still parts neither flicker nor need storing again.
    palette = frame(marks[-1]).quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (
        frame(each).quantize(palette=palette, dither=Image.Dither.NONE)
        for each in watched(marks[:_MOST_FRAMES], len(marks))
    )
    waits = [_MILLISECONDS_A_FRAME] * len(rest) + [_MILLISECONDS_AT_THE_END]
    first.save(
        file := io.BytesIO(),
        "GIF",
        save_all=True,
        append_images=rest,
        duration=waits if rest else waits[0],
        loop=0,
    )
    return file.getvalue()


def _image(encoded: str) -> Image.Image:
    image = Image.open(io.BytesIO(base64.b64decode(encoded)), formats=["PNG"])
    if image.size != _SIZE:
        raise ValueError(image.size)
    return image.convert("RGBA")
