"""The letters that name pentominoes and tetrominoes. `I`, `L`, `T` and `Z` name one of each, unlike `L4` or `L5`."""

import re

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
_COPIES = re.compile(r"(?P<before>\d{1,9})\*(?P<piece>.+)|(?P<same>.+)\*(?P<after>\d{1,9})")
_TIMES_BEFORE = re.compile(r"(?<![^\s,;])(\d{1,9}) ?[*×x] ?(?=~?(?:[A-WYZ#.]|X\b))")
_TIMES_AFTER = re.compile(r"([A-Z#.][45]?) ?[*×x] ?(?=\d{1,9}(?![^\s,;]))")


def with_plain_copies(line: str) -> str:
    """`4*L` for `4 x L` and `4×L`, and `L*4` for `L x4`."""
    return _TIMES_AFTER.sub(r"\1*", _TIMES_BEFORE.sub(r"\1*", line))


def copies_in(word: str) -> tuple[int, str]:
    """4 and `L` for `4*L` or `L*4`. `5*1` stays whole, since it could as well be a rectangle."""
    if (match := _COPIES.fullmatch(word)) and not (piece := match["piece"] or match["same"]).isdecimal():
        return int(match["before"] or match["after"]), piece
    return 1, word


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
