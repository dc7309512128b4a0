"""Reads one date, whole or partial, as labels of a board."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from calsynth.model.calendar_words import (
    DAY,
    MONTH,
    STANDARD_GROUPS,
    WEEKDAY,
    calendar_number,
    group_suffix,
    refuse_false_friend,
    standard_spelling,
)
from calsynth.model.date_patterns import Written, as_written_in
from calsynth.model.errors import InputError, listing, quote, unknown_name
from calsynth.model.limits import MAX_DATE_LENGTH, check_limit
from calsynth.model.puzzles import Group, Puzzle

_NUMERIC = re.compile(r"(?<!\S)(\d{1,4})[-/.](\d{1,2})(?:[-/.](\d{1,4}))?\.?(?!\S)")
_MONTH_OF_YEAR = re.compile(r"(?<!\S)(?:(\d{1,2})[-/.](\d{4})|(\d{4})[-/.](\d{1,2}))(?!\S)")
_SPACED = re.compile(r"(?<!\S)(\d{1,2}|\d{4}(?=\.? +\d+\.? +\d))\.? +(\d{1,2})(?:[.,]? +(\d{1,4}))?\.?(?![^\s,])")
_WORD_BREAK = re.compile(r"[,/-]|(?<=[^\W\d]{3})\.?(?=\d)|(?<=\d)\.?(?=[^\W\d]{3})")
_RELATIVE_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_FILLERS = ("of", "the", "year", "de")


@dataclass(frozen=True)
class Date:
    text: str
    labels: dict[str, list[str]]
    """By the name of their group."""
    numbers: dict[str, int]
    """The month, day and weekday, whether the board has them or not."""
    year: int | None

    def with_month_of(self, other: "Date") -> "Date":
        labels = {MONTH: other.labels[MONTH]} if MONTH in other.labels else {}
        numbers = {MONTH: other.numbers[MONTH]} if MONTH in other.numbers else {}
        return replace(self, labels=labels | self.labels, numbers=numbers | self.numbers)


def read_date(puzzle: Puzzle, text: str) -> Date:
    """As labels and numbers, which mean the same in every language. Failing that, as the language writes dates."""
    check_limit(len(text), MAX_DATE_LENGTH, "characters in a date")
    try:
        return _labelled(puzzle, text, _in_numbers(puzzle, text))
    except InputError:
        if not puzzle.language or not (written := as_written_in(puzzle.language, text)):
            raise
    return _labelled(puzzle, text, written)


def with_range_mark(puzzle: Puzzle, text: str) -> str:
    """`1..15 Mar` for `1-15 Mar`. Without a month beside it, `1-15` is a date."""
    match = re.match(r"\s*\d\d?-\d\d?(?=\s+([^\W\d]\S*))", text)
    is_range = match and _names_month(puzzle, text, match) and WEEKDAY not in puzzle.lexicon.meanings(match[1])
    return text.replace("-", "..", 1) if is_range else text


def _in_numbers(puzzle: Puzzle, text: str) -> Written:
    """The month and day of `25/12` or `12 25`, or the month and year of `03/2027`, if the text has them."""
    is_labels = all(map(puzzle.lexicon.meanings, text.split()))
    if not is_labels and (match := _MONTH_OF_YEAR.search(text)) and not _names_month(puzzle, text, match):
        if not 1 <= (month := int(match[1] or match[4])) <= (months := len(STANDARD_GROUPS[MONTH])):
            raise InputError(f"{quote(match[0])} is not a month of a year: months run to {months}")
        return Written({MONTH: month}, int(match[2] or match[3]), text.replace(match[0], " ", 1))
    numeric = None if is_labels else _NUMERIC.search(text)
    if not (numeric := numeric or _spaced_numbers(puzzle, text)):
        return Written({}, None, text)
    year, month, day = _numeric_date(numeric)
    return Written({MONTH: month, DAY: day}, year, text.replace(numeric[0], " ", 1))


def _spaced_numbers(puzzle: Puzzle, text: str) -> re.Match[str] | None:
    """Numbers between spaces are labels, unless they could only be days and the month is wanting."""
    if not (match := _SPACED.search(text)):
        return None
    meanings, opened = puzzle.lexicon.meanings, {group.name: group.open for group in puzzle.groups}
    has_ordinal_dot = match[0].startswith(f"{match[1]}.")  # `3. 4.` is a written date even where 3 labels a month.
    possible = {DAY, MONTH} if has_ordinal_dot else {DAY}
    only_days = all(set(meanings(number)) <= possible for number in match.groups("") if len(number) < 4)
    wants_month = (MONTH in opened or match[3]) and not _names_month(puzzle, text, match)
    return match if only_days and wants_month and opened.get(DAY, 1) == 1 else None


def _names_month(puzzle: Puzzle, text: str, numbers: re.Match[str]) -> bool:
    """Whether the text has a month beside those numbers."""
    words = _WORD_BREAK.sub(" ", text.replace(numbers[0], " ", 1)).split()
    return any(MONTH in puzzle.lexicon.meanings(word) or MONTH in _standard(word, puzzle.language) for word in words)


def _labelled(puzzle: Puzzle, text: str, written: Written) -> Date:
    """The numbers that have been found in the text, and the rest of it word by word."""
    meanings = puzzle.lexicon.meanings
    numbers, rest, own = dict(written.numbers), written.rest, []
    years = [written.year] if written.year else []
    for word in " ".join(word if meanings(word) else _WORD_BREAK.sub(" ", word) for word in rest.split()).split():
        if word not in puzzle.labels.values():
            refuse_false_friend(word, puzzle.language)
        if meanings(word):
            own.append(word)
        elif word.lower() in _RELATIVE_DAYS:
            now = datetime.datetime.now() + datetime.timedelta(days=_RELATIVE_DAYS[word.lower()])
            years.append(now.year)
            _add_numbers(text, numbers, {MONTH: now.month, DAY: now.day})
            halves = {"am", "pm"}.intersection(text.lower().split()) or {"am" if now.hour < 12 else "pm"}
            own += filter(meanings, halves.difference(text.lower().split()))
        elif standard := _standard(word, puzzle.language):
            _add_numbers(text, numbers, standard)
        elif re.fullmatch(r"\d{4}", word):
            years.append(int(word))
        elif standard_spelling(word).isdecimal():
            raise InputError(f"{quote(text)} is not a date: days run from 1 to {STANDARD_GROUPS[DAY][-1]}, not {word}")
        elif word.lower() not in _FILLERS:
            raise unknown_name("label", word, [*puzzle.labels.values(), *_RELATIVE_DAYS])
    if len(set(years)) > 1:
        raise InputError(f"{quote(text)} names more than one year; write a range as {min(years)}..{max(years)}")
    date = Date(text, {}, numbers, year := next(iter(years), None))
    for group in puzzle.groups:
        if group.name in numbers:
            _add_numbered(date, group, numbers[group.name])
    _add_words(puzzle, date, own)
    _refuse_misnamed_group(puzzle, date)
    for group in puzzle.groups:
        if group.name in date.labels and (number := group.calendar_numbers().get(date.labels[group.name][0])):
            numbers[group.name] = number
    if not date.labels and not (year and (year_groups(puzzle) or any(g.calendar_numbers() for g in puzzle.groups))):
        known = f"whose labels are {listing(puzzle.labels.values())}" if puzzle.groups else "which has none"
        raise InputError(f"{quote(text)} names no label of this board, {known}")
    named_year = "".join(date.labels.get("year", ()))
    return (
        replace(date, year=int(named_year)) if WEEKDAY not in numbers and re.fullmatch(r"\d{4}", named_year) else date
    )


def _add_numbers(text: str, numbers: dict[str, int], more: dict[str, int]) -> None:
    for name, number in more.items():
        if numbers.setdefault(name, number) != number:
            first, second = (STANDARD_GROUPS[name][each - 1] for each in (numbers[name], number))
            raise InputError(f"{quote(text)} names more than one {name}: {first} and {second}")


def _refuse_misnamed_group(puzzle: Puzzle, date: Date) -> None:
    """A month that the board does not show is left out, unless twelve labels under another name may be the months."""
    names = {group.name for group in puzzle.groups}
    if MONTH not in date.numbers or MONTH in names or (date.year and WEEKDAY in names):
        return
    for group in puzzle.groups:
        if len(group.labels) == len(STANDARD_GROUPS[MONTH]) and group.name not in (DAY, *date.labels):
            advice = f"if {quote(group.name)} is meant, use its labels, or name that group month"
            raise InputError(f"{quote(date.text)} names a month, but the board has none; {advice}")


def settled(puzzle: Puzzle, date: Date) -> Date:
    """With the labels that the year implies: its own, and the weekday."""
    if not (year := date.year):
        return date
    date = replace(date, labels={name: list(labels) for name, labels in date.labels.items()})
    for name, choice in _year_labels(year_groups(puzzle), year).items():
        if not choice:
            raise InputError(f"{quote(date.text)}: the board cannot show the year {date.year}")
        if date.labels.setdefault(name, choice.split()) != choice.split():
            raise InputError(f"{quote(date.text)} gives the year as both {date.year} and {date.labels[name][0]}")
    for group in puzzle.groups:
        if group.name == WEEKDAY and group.calendar_numbers() and MONTH in date.numbers and DAY in date.numbers:
            try:
                day = datetime.date(year, date.numbers[MONTH], date.numbers[DAY])
            except ValueError:
                message = f"{quote(date.text)} is impossible in {date.year}, so name a weekday in place of the year"
                raise InputError(message) from None
            _add_numbered(date, group, day.isoweekday())
    return date


def day_labels(puzzle: Puzzle, days: Iterable[datetime.date]) -> Iterator[dict[str, str]]:
    """For each day, what every calendar group shows on it; an empty text if the group has nothing for it."""
    numbered = {g.name: {n: x for x, n in g.calendar_numbers().items()} for g in puzzle.groups if g.calendar_numbers()}
    years = year_groups(puzzle)
    for day in days:
        numbers = {MONTH: day.month, DAY: day.day, WEEKDAY: day.isoweekday()}
        yield {name: own.get(numbers[name], "") for name, own in numbered.items()} | _year_labels(years, day.year)


def year_groups(puzzle: Puzzle) -> list[Group]:
    """Those with `year` in their names whose labels are numerals of one length."""
    named = [group for group in puzzle.groups if "year" in group.name.lower()]
    return [group for group in named if "".join(group.labels).isdecimal() and len(set(map(len, group.labels))) == 1]


def _year_labels(groups: list[Group], year: int) -> dict[str, str]:
    """Together and in their order, the groups spell the last digits of the year."""
    digits, labels = str(year), {}
    for group in reversed(groups):
        width, words = len(group.labels[0]), []
        for _ in range(group.open):
            digits, word = digits[:-width], digits[-width:]
            words.append(word)
        shown = all(words.count(word) <= group.labels.count(word) for word in words)
        labels[group.name] = group.choice(words) if shown else ""
    return labels


def _standard(word: str, language: str | None) -> dict[str, int]:
    """A month, day or weekday that is no label of the board as it stands. English is always understood."""
    readings = ((name, calendar_number(name, word, tag)) for tag in (language, None) for name in STANDARD_GROUPS)
    return next(({name: number} for name, number in readings if number), {})


def _add_numbered(date: Date, group: Group, number: int) -> None:
    label = next((label for label, place in group.calendar_numbers().items() if place == number), None)
    if label is None:
        missing = STANDARD_GROUPS[group.name][number - 1]
        raise InputError(f"{quote(date.text)}: the board has no {group.name} {missing}")
    if (given := date.labels.setdefault(group.name, [label])[0]) != label:
        raise InputError(f"{quote(date.text)} gives the {group.name} as both {given} and {label}")


def _add_words(puzzle: Puzzle, date: Date, words: list[str]) -> None:
    """A word that several groups have goes to the one that is still free or, in a whole date, to the first such."""
    groups = {group.name: group for group in puzzle.groups}
    whole = len(words) + len(date.labels) == len(puzzle.cells) - puzzle.area
    has_year = {group.name for group in year_groups(puzzle) if date.year}
    for word in sorted(words, key=lambda word: len(_meanings(puzzle, word)) > 1):
        meanings = _meanings(puzzle, word)
        free = [n for n, group in groups.items() if n in meanings and len(date.labels.get(n, ())) < group.open]
        free = [name for name in free if name not in has_year] or free
        if len(free) > 1 and not whole and not (free[0] == DAY and MONTH in date.labels):
            spellings = " or ".join(word + group_suffix(name) for name in free)
            raise InputError(f"several groups have the label {word} of {quote(date.text)}; write {spellings}")
        name = (free or list(meanings))[0]
        named, label = date.labels.setdefault(name, []), meanings[name]
        if free and named.count(label) < groups[name].labels.count(label):
            named.append(label)
        elif groups[name].open > 1:
            fault = (
                f"{label} more often than the board has it" if free else f"more than {len(named)} labels to leave open"
            )
            raise InputError(f"{quote(date.text)} names {fault}")
        elif named != [label]:
            raise InputError(f"{quote(date.text)} names more than one {name}: {named[0]} and {label}")


def _meanings(puzzle: Puzzle, word: str) -> dict[str, str]:
    """`3rd` is a day, even where 3 labels a month too."""
    meanings = puzzle.lexicon.meanings(word)
    is_ordinal = DAY in meanings and word[0].isdecimal() and word[-1].isalpha()
    return {name: label for name, label in meanings.items() if not (is_ordinal and name == MONTH)}


def _numeric_date(match: re.Match[str]) -> tuple[int | None, int, int]:
    """Year, month and day. Unless the year comes first, only one order of the two numbers may make sense."""
    first, second, third = match.groups()
    months, days = STANDARD_GROUPS[MONTH], STANDARD_GROUPS[DAY]
    if len(first) == 4 and third:
        year, orders = first, {(int(second), int(third))}
    elif third and len(third) != 4:
        raise InputError(f"{quote(match[0])} is ambiguous; write the year in full, as in 2026-03-14")
    else:
        year, orders = third, {(int(first), int(second)), (int(second), int(first))}
    valid = sorted((month, day) for month, day in orders if 1 <= month <= len(months) and 1 <= day <= len(days))
    if not valid:
        raise InputError(f"{quote(match[0])} is not a date: months run to {len(months)} and days to {len(days)}")
    if len(valid) > 1:
        names = " or ".join(f"{months[month - 1]} {day}" for month, day in valid)
        raise InputError(f"{quote(match[0])} is ambiguous: {names}? Write the month as a word")
    return int(year) if year else None, *valid[0]
