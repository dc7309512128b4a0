"""The colour of each piece, the same in every kind of drawing."""

import colorsys
from collections.abc import Iterable

_FIRST = ("#e6786a", "#f0b34f", "#7fbf7b", "#6aa9e0", "#b38ddb", "#55c2bb", "#e994c2", "#c9c45a", "#b5906f", "#96a3b3")
_HEAT = ("#fdf3cf", "#fbc478", "#ee7f5c", "#b23f6e", "#4a2366")
_GOLDEN_TURN = 0.381966


def piece_colour(index: int) -> str:
    """`#rrggbb`, light enough for black text."""
    if index < len(_FIRST):
        return _FIRST[index]
    return _hex(colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, 0.6 + 0.09 * (index % 3), 0.55))


def shaded(colour: str, brightness: float) -> str:
    return _hex(channel * brightness for channel in _channels(colour))


def heat_colour(share: float) -> str:
    """From pale yellow at 0 to dark purple at 1, steadily darker so that it survives printing in grey."""
    place = share * (len(_HEAT) - 1)
    below = min(int(place), len(_HEAT) - 2)
    ends = zip(_channels(_HEAT[below]), _channels(_HEAT[below + 1]), strict=True)
    return _hex(low + (high - low) * (place - below) for low, high in ends)


def _channels(colour: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(colour[1:])]


def _hex(channels: Iterable[float]) -> str:
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
