"""Dates as a language writes them, such as `3月14日`, by the patterns that Babel has for it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from calsynth.model.calendar_words import DAY, MONTH, STANDARD_GROUPS, WEEKDAY, calendar_names, calendar_number, visible
from calsynth.model.errors import InputError, quote

_CENTURY = 2000
"""Of a year that is written with two digits."""
_COMMON_ERA = 1


class Written(NamedTuple):
    """The part of a text that is a date in numbers or in a language's pattern."""

    numbers: Mapping[str, int]
    """Its month, day and weekday, as far as it has them."""
    year: int | None
    rest: str
    """The other words, such as `PM`."""


def as_written_in(language: str, text: str) -> Written | None:
    """By the patterns that take in most of the text. They must agree."""
    text = _plain(text)
    found = [date for pattern in _patterns(language) if (date := _matched(pattern, text, language))]
    if not found:
        return None
    first, *others = sorted(found, key=lambda date: len(date.rest))
    if any(len(other.rest) == len(first.rest) and other != first for other in others):
        raise InputError(f"{quote(text)} has two readings in {language}; write it as in 2026-03-14 or Mar 14")
    return first


def _matched(pattern: re.Pattern[str], text: str, language: str) -> Written | None:
    if not (match := pattern.search(text)):
        return None
    fields = match.groupdict()
    year, numbers = int(fields.pop("year", 0)), {}
    for group, word in fields.items():
        number = int(word) if word.isdecimal() else calendar_number(group, word, language)
        if number and number <= len(STANDARD_GROUPS[group]):
            numbers[group] = number
        elif group != WEEKDAY:  # Some languages shorten two weekdays alike.
            return None
    rest = f"{text[: match.start()]} {text[match.end() :]}".strip()
    return Written(numbers, year + _CENTURY if 0 < year < 100 else year or None, rest)


@cache
def _patterns(language: str) -> list[re.Pattern[str]]:
    from babel import Locale

    locale = Locale.parse(language)
    # A skeleton's name lists its fields. These have a month with a day or a year, since a bare number is no month.
    shorter = [each for name, each in locale.datetime_skeletons.items() if re.fullmatch("y*M+E*d+|y+M+", name)]
    patterns = {str(each) for each in (*locale.date_formats.values(), *shorter)}
    eras = [names[_COMMON_ERA] for names in locale.eras.values() if _COMMON_ERA in names]
    expressions = {_expression(pattern, language, eras) for pattern in patterns}
    return [re.compile(expression, re.IGNORECASE) for expression in sorted(filter(None, expressions))]


def _expression(pattern: str, language: str, eras: list[str]) -> str | None:
    """A regular expression for a pattern such as `y年M月d日`, or None if it has a field that no calendar shows."""
    from babel.dates import tokenize_pattern

    parts = []
    for _, token in tokenize_pattern(pattern):
        match token:
            case str():
                parts.append(_loosely(token))
            case ("y", width):
                parts.append(r"(?P<year>\d{4}|\d\d)" if width == 2 else r"(?P<year>\d{4})")
            case ("M" | "L", width):
                parts.append(f"(?P<{MONTH}>{_any_name(MONTH, language)})" if width > 2 else rf"(?P<{MONTH}>\d\d?)")
            case ("d", _):
                parts.append(rf"(?P<{DAY}>\d\d?)")
            case ("E" | "c", _):
                parts.append(f"(?P<{WEEKDAY}>{_any_name(WEEKDAY, language)})")
            case ("G", _):
                parts.append(f"(?:{_any_of(eras)})?")
            case _:
                return None
    # No number is cut in two, although the spaces around it may be left out.
    return r"(?<!\S)" + r"(?!(?<=\d)\d)".join(parts) + r"\.?(?!\S)"


def _any_name(group: str, language: str) -> str:
    forms = [(width, context) for width in ("wide", "abbreviated") for context in ("format", "stand-alone")]
    return _any_of(name for form in forms for name in calendar_names(group, language, *form))


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(_loosely, sorted(set(names), key=lambda name: (-len(name), name))))


def _loosely(words: str) -> str:
    """People leave out commas, spaces and the dot of an abbreviation."""
    dot = r"\.?" if any(map(str.isalpha, words)) else r"\."
    optional = {" ": r"\s*", ",": ",?", ".": dot + r"\s*"}
    return "".join(optional.get(mark) or re.escape(mark) for mark in _plain(words))


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", visible(text)))
