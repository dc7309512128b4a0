"""The letters that name pentominoes and tetrominoes. `I`, `L`, `T` and `Z` name one of each, unlike `L4` or `L5`."""

import re
import warnings
from collections.abc import Mapping, Sequence

from calsynth.model.errors import InputError, InputWarning, listing
from calsynth.model.shapes import Pieces

PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "##../.###",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "###/#../#..",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}
TETROMINOES = {
    "I": "####",
    "O": "##/##",
    "T": "###/.#.",
    "S": ".##/##.",
    "Z": "##./.##",
    "L": "###/#..",
    "J": "###/..#",
}
FAMILIES = {4: TETROMINOES, 5: PENTOMINOES}


def _words_of(name: str) -> re.Pattern[str]:
    """Names run together, all in one letter case. `XX` is left out, as it draws two cells."""
    return re.compile(f"(?!~?[Xx]{{2,}}$)((~?(?:{name}))++|(~?(?:{name.lower()}))++)")


_FIVES, _FOURS = "".join(PENTOMINOES), "".join(TETROMINOES)
PENTOMINO_NAMES = _words_of(f"[{_FIVES}]")
ANY_NAMES = _words_of(f"[{_FOURS}]4|[{_FIVES}]5|[{_FOURS}{_FIVES}]")


def names_in(word: str) -> list[str]:
    """`L4`, `~T` and `O` for `L4~TO`."""
    return re.findall("~?[A-Z][45]?", word.upper())


def sizes_of(name: str) -> set[int]:
    """The families that a name could belong to, by the size of their pieces."""
    bare = name.removeprefix("~")
    letter, size = bare[:1], bare[1:]
    return {each for each, family in FAMILIES.items() if letter in family and size in ("", str(each))}


def with_size(name: str, shared_size: int) -> str:
    """`L4` or `L5` for `L`. A name that only one family has stays as it is."""
    return f"{name}{shared_size}" if len(sizes_of(name)) > 1 else name


def drawing_named(name: str) -> str | None:
    """By itself, a letter that both families have is the pentomino."""
    sizes = sizes_of(name)
    return FAMILIES[max(sizes)][name.removeprefix("~")[0]] if sizes else None


def chosen_family(readings: Mapping[int, Pieces], names: Sequence[str], area: int | None, place: str) -> Pieces:
    """`readings` has a set for each size that its shared letters may have. `place` is where the first of them stands.

    The area decides, and else the company that the letters keep. With neither to go by they are pentominoes.
    """
    areas = {size: sum(piece.size for piece in pieces) for size, pieces in readings.items()}
    company = {min(sizes) for name in names if len(sizes := sizes_of(name)) == 1 and name[-1].isalpha()}
    shared = list(dict.fromkeys(name.removeprefix("~") for name in names if len(sizes_of(name)) > 1))
    if not shared or company == {5}:
        return readings[5]
    if fitting := [size for size in readings if areas[size] == area]:
        return readings[fitting[0]]
    if company == {4}:
        return readings[4]
    letters, advice = listing(shared), f"write {shared[0]}4 for the tetromino and {shared[0]}5 for the pentomino"
    if area is None and not company:
        warnings.warn(InputWarning(f"{place}: read {letters} as having 5 cells; {advice}"), stacklevel=1)
        return readings[5]
    needed = "" if area is None else f", but {area} are to be covered"
    raise InputError(
        f"{place}: {letters} could have 4 cells or 5, which gives the set {areas[4]} or {areas[5]}{needed}; {advice}"
    )
