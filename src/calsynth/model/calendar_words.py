"""Month, day and weekday labels in the spellings that people use. Babel knows the languages other than English."""

import calendar
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from calsynth.model.errors import InputError, quote

MONTH, DAY, WEEKDAY = "month", "day", "weekday"
GROUP_MARK = "@"
"""`2@day` is the label 2 of the group `day`, for boards on which other groups have a 2 as well."""

_LEAP_YEAR = 2000
_ENGLISH = {
    MONTH: "January February March April May June July August September October November December",
    WEEKDAY: "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
}
_SHORTEST_PREFIX = 3
_UNOFFICIAL = {"de": {(MONTH, "mrz"): 3, (MONTH, "maerz"): 3}}

MONTH_LENGTHS = tuple(calendar.monthrange(_LEAP_YEAR, month)[1] for month in range(1, 13))
STANDARD_GROUPS = {
    MONTH: tuple(name[:3] for name in _ENGLISH[MONTH].split()),
    DAY: tuple(str(day) for day in range(1, max(MONTH_LENGTHS) + 1)),
    WEEKDAY: tuple(name[:3] for name in _ENGLISH[WEEKDAY].split()),
}
_ENGLISH_SPELLINGS = {"weds": "Wed"} | {
    name[:length].lower(): name[:3]
    for name in " ".join(_ENGLISH.values()).split()
    for length in range(_SHORTEST_PREFIX, len(name) + 1)
}


def language_tag(text: str) -> str | None:
    """`pt_BR` for `pt-br`, and None for plain English."""
    from babel import Locale, UnknownLocaleError

    try:
        tag = str(Locale.parse(text.strip().replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise InputError(f"unknown language {quote(text)}; give a code such as de, fr or pt-BR") from None
    return None if tag == "en" else tag


def calendar_names(
    group: str, language: str | None, width: str = "wide", context: str = "stand-alone"
) -> tuple[str, ...]:
    """The months from January or the weekdays from Monday, `wide` or `abbreviated`."""
    if language is None:
        return tuple(_ENGLISH[group].split()) if width == "wide" else STANDARD_GROUPS[group]
    from babel import Locale

    locale = Locale.parse(language)
    names = (locale.months if group == MONTH else locale.days)[context][width]
    return tuple(unicodedata.normalize("NFC", names[number]) for number in sorted(names))


@cache
def standard_groups(language: str | None) -> dict[str, tuple[str, ...]]:
    """The labels that need no declaring. Names are abbreviated, unless that makes them numbers or alike.

    They stay English if the language has none that will do, as when its script is newer than Python's Unicode tables.
    """
    groups = dict(STANDARD_GROUPS)
    for group in _ENGLISH if language else ():
        for width in ("wide", "abbreviated"):
            labels = tuple(map(_as_label, calendar_names(group, language, width)))
            distinct = all(len(set(map(key, labels))) == len(labels) for key in (label_key, _folded))
            if distinct and all(label.isprintable() and not label.isdecimal() for label in labels):
                groups[group] = labels
    return groups


def _as_label(name: str) -> str:
    """One capitalised word. A closing dot is dropped, unless there are dots within."""
    word = "".join(visible(name).split())
    return word[0].title() + (word[1:].rstrip(".") if word.count(".") < 2 else word[1:])


def calendar_number(group: str, word: str, language: str | None = None) -> int | None:
    """Which month, day or weekday the word is, from 1. None if it is none, or could be several."""
    if language and group in _ENGLISH:
        exact, bare, begun = _spellings(language)
        folded = _folded(word)
        plain = _without_accents(folded)
        numbers = exact.get((group, folded)) or bare.get((group, plain)) or begun.get((group, plain), set())
        return min(numbers) if len(numbers) == 1 else None
    labels, spelled = STANDARD_GROUPS.get(group, ()), standard_spelling(word)
    return labels.index(spelled) + 1 if spelled in labels else None


def refuse_false_friend(word: str, language: str | None) -> None:
    """`Mar` is March in English, and the beginning of November's name in Finnish."""
    if not language:
        return
    for group in _ENGLISH:
        own, english = calendar_number(group, word, language), calendar_number(group, word)
        if own and english and own != english and (group, _folded(word)) not in _spellings(language)[0]:
            names = calendar_names(group, language)
            raise InputError(f"{quote(word)} is ambiguous; write {names[english - 1]} or {names[own - 1]}")


def label_numbers(group: str, labels: Sequence[str], language: str | None) -> dict[str, int]:
    """Each label's number from 1: by its name or, in a full list of other words, by its place."""
    labels = list(dict.fromkeys(labels))
    numbers = {label: number for label in labels if (number := calendar_number(group, label, language))}
    if len(set(numbers.values())) < len(labels) == len(STANDARD_GROUPS.get(group, ())):
        return {label: place for place, label in enumerate(labels, 1)}
    return numbers


@cache
def _spellings(language: str) -> list[dict[tuple[str, str], set[int]]]:
    """The numbers that each spelling stands for: as written, without accents, and as the beginning of a name."""
    exact, bare, begun = (defaultdict[tuple[str, str], set[int]](set) for _ in range(3))
    for group in _ENGLISH:
        for number, name in _official_names(group, language):
            plain = _without_accents(name)
            if not name.isdecimal():
                exact[group, name].add(number)
                bare[group, plain].add(number)
            for length in range(_SHORTEST_PREFIX, len(plain)):
                begun[group, plain[:length]].add(number)
        # Where Babel's lists disagree about a word, it means what it does on a board in this language.
        for number, label in enumerate(standard_groups(language)[group], 1):
            exact[group, _folded(label)] = {number}
    for key, number in _UNOFFICIAL.get(language.partition("_")[0], {}).items():
        exact[key].add(number)
    return [exact, bare, begun]


def _official_names(group: str, language: str) -> Iterator[tuple[int, str]]:
    for width in ("wide", "short", "abbreviated") if group == WEEKDAY else ("wide", "abbreviated"):
        for context in ("format", "stand-alone"):
            yield from enumerate(map(_folded, calendar_names(group, language, width, context)), 1)
    yield from enumerate(map(_folded, standard_groups(language)[group]), 1)


def _folded(word: str) -> str:
    """Without case, dots and spaces."""
    return re.sub(r"[.\s]", "", unicodedata.normalize("NFD", visible(word).upper().casefold()))


def _without_accents(folded: str) -> str:
    """Those of European scripts, which people leave out. In other scripts the marks are vowels."""
    return re.sub(r"[\u0300-\u036f]", "", folded)


def visible(word: str) -> str:
    """Without the marks that only steer the direction or the joining of letters."""
    return "".join(character for character in word if unicodedata.category(character) != "Cf")


def standard_spelling(word: str) -> str:
    """`Sep` for `SEPT.`, `1` for `01` or `1st`. Any other word is returned as it is."""
    if number := re.fullmatch(r"(\d{1,4})(st|nd|rd|th|er|\.)?", word, re.IGNORECASE):
        return str(int(number[1]))
    return _ENGLISH_SPELLINGS.get(word.lower().removesuffix("."), word)


@lru_cache(maxsize=1024)
def label_key(word: str) -> str:
    """Equal for all spellings of one label. Turkish has an i with and without a dot in both cases."""
    folded = unicodedata.normalize("NFC", standard_spelling(word).casefold())
    return folded.replace("i\N{COMBINING DOT ABOVE}", "i").replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")


class Lexicon:
    """Which labels of some groups a typed word can mean."""

    def __init__(self, groups: Mapping[str, Sequence[str]], language: str | None) -> None:
        self.groups, self._language = groups, language
        self._by_key: dict[str, dict[str, str]] = {}
        for name, labels in groups.items():
            for label in labels:
                self._by_key.setdefault(label_key(label), {}).setdefault(name, label)
        self._by_number = {
            name: {number: label for label, number in label_numbers(name, groups[name], language).items()}
            for name in _ENGLISH
            if language and name in groups
        }

    def meanings(self, word: str) -> dict[str, str]:
        """For each group that has the word, its label."""
        found = {
            name: labels[number]
            for name, labels in self._by_number.items()
            if (number := calendar_number(name, word, self._language)) in labels
        } | self._by_key.get(label_key(word), {})
        if found or GROUP_MARK not in word:
            return found
        return {
            name: label
            for name in self.groups
            if word.casefold().endswith(mark := group_suffix(name).casefold()) and GROUP_MARK not in word[: -len(mark)]
            if (label := self.meanings(word[: -len(mark)]).get(name))
        }


def group_suffix(name: str) -> str:
    return GROUP_MARK + "-".join(name.split())
