"""Part of a tiling."""

from collections import Counter
from collections.abc import Sequence

from calsynth.model.errors import InputError
from calsynth.model.tilings import LETTERS, OPEN, Tiling


def hint(tiling: Sequence[str], count: int) -> Tiling:
    """The tiling with only its `count` largest pieces. So each hint extends the one before."""
    if count < 0:
        raise InputError(f"a hint shows zero or more pieces, not {count}")
    sizes = Counter(mark for row in tiling for mark in row if mark in LETTERS)
    hidden = sorted(sizes, key=lambda letter: (-sizes[letter], LETTERS.index(letter)))[count:]
    return tuple(row.translate(dict.fromkeys(map(ord, hidden), OPEN)) for row in tiling)
