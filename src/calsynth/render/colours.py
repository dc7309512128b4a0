"""The colour of each piece, the same in every kind of drawing."""

import colorsys

_FIRST = ("#e6786a", "#f0b34f", "#7fbf7b", "#6aa9e0", "#b38ddb", "#55c2bb", "#e994c2", "#c9c45a", "#b5906f", "#96a3b3")
_GOLDEN_TURN = 0.381966


def piece_colour(index: int) -> str:
    """`#rrggbb`, light enough for black text."""
    if index < len(_FIRST):
        return _FIRST[index]
    channels = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, 0.6 + 0.09 * (index % 3), 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
