"""From dates as people type them to targets."""

import datetime
import random
import re
from collections.abc import Iterable

from calsynth.model.calendar_words import DAY, MONTH, STANDARD_GROUPS, WEEKDAY, label_key, standard_spelling
from calsynth.model.errors import InputError, listing, quote, unknown_name
from calsynth.model.limits import MAX_DATE_LENGTH, check_limit
from calsynth.model.puzzles import Puzzle, Target

_NUMERIC = re.compile(r"(?<!\S)(\d{1,4})[-/.](\d{1,2})(?:[-/.](\d{1,4}))?\.?(?!\S)")
_RELATIVE_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_RANGE_MARK = re.compile(r"\.{2,3}|\sto\s|\s-\s|[–:]|-(?=\s*[^\W\d])|(?<=[^\W\d]\s\d)-|(?<=[^\W\d]\s\d\d)-")

_Labels = dict[str, str]
"""A label for some of the groups, by the group's name."""


def parse_target(puzzle: Puzzle, text: str) -> Target:
    """The one target that a text such as `14 March`, `2026-03-14` or `today` names. It may be an impossible one."""
    if not puzzle.groups:
        return puzzle.all_targets[0]
    labels = _labels(puzzle, text)
    for group in puzzle.groups:
        if group.name not in labels:
            raise InputError(f"{quote(text)} names no {group.name}; add one of {listing(group.labels, most=7)}")
    return " ".join(labels[group.name] for group in puzzle.groups)


def parse_targets(puzzle: Puzzle, text: str, seed: int = 0) -> tuple[Target, ...]:
    """Dates, months and ranges between commas, or `all`, or how many real targets to draw at random.

    An impossible date is included only where it is named in full, not by way of a month or a range.
    """
    if text.strip().lower() == "all":
        return puzzle.targets
    if re.fullmatch(r"\s*-?\d{1,9}\s*", text):
        return sample_targets(puzzle, int(text), seed)
    parts = [text] if text in puzzle.all_targets else re.split(r"[,;\n](?!\s*\d{4}\b(?![-/.]\d))", text)
    named = {part.strip(): _part(puzzle, part.strip()) for part in dict.fromkeys(parts) if part.strip()}
    partial = [part for part in named if not _RANGE_MARK.search(part) and not _has_first_group(puzzle, part)]
    if 0 < len(partial) < len(named):
        # `Jan 1, 15` could mean Jan 15 or every 15th.
        raise InputError(f"{quote(partial[0])} is ambiguous in this list; give its {puzzle.groups[0].name} too")
    chosen = {target for targets in named.values() for target in targets}
    if not chosen:
        raise InputError(f"{quote(text)} names no date")
    return tuple(target for target in puzzle.all_targets if target in chosen)


def sample_targets(puzzle: Puzzle, count: int, seed: int) -> tuple[Target, ...]:
    """Random real targets. With one seed, a larger sample contains every smaller one."""
    if not 1 <= count <= len(puzzle.targets):
        raise InputError(f"cannot draw {count} dates: {puzzle.name} has {len(puzzle.targets)}")
    generator = random.Random(seed)
    # Only `random()` is promised to repeat across Python versions; `sample` and `shuffle` are not.
    chosen = set(sorted(puzzle.targets, key=lambda _: generator.random())[:count])
    return tuple(target for target in puzzle.targets if target in chosen)


def _has_first_group(puzzle: Puzzle, text: str) -> bool:
    return text in puzzle.all_targets or puzzle.groups[0].name in _labels(puzzle, text)


def _part(puzzle: Puzzle, text: str) -> list[Target]:
    if text in puzzle.all_targets:
        return [text]
    ends = _RANGE_MARK.split(text)
    if len(ends) != 2 or re.fullmatch(r"\d\d?-[^\W\d]+(-\d{4})?", text):  # Spreadsheets write 14-Mar.
        labels = _labels(puzzle, text)
        whole_date = MONTH in labels and DAY in labels
        return _matching(puzzle.all_targets if whole_date else puzzle.targets, labels)
    start, end = (_labels(puzzle, end) for end in ends)
    if DAY in start and DAY in end and (month := start.get(MONTH) or end.get(MONTH)):
        start.setdefault(MONTH, month)
        end.setdefault(MONTH, month)
    if (first_group := puzzle.groups[0].name) not in start or first_group not in end:
        raise InputError(f"the range {quote(text)} needs a {first_group} at both ends")
    order = puzzle.all_targets
    first, last = order.index(_matching(order, start)[0]), order.index(_matching(order, end)[-1])
    span = order[first : last + 1] if first <= last else order[first:] + order[: last + 1]
    return list(set(span).intersection(puzzle.targets))


def _matching(targets: Iterable[Target], labels: _Labels) -> list[Target]:
    wanted = set(labels.values())
    return [target for target in targets if wanted.issubset(target.split())]


def _labels(puzzle: Puzzle, text: str) -> _Labels:
    check_limit(len(text), MAX_DATE_LENGTH, "characters in a date")
    own = {label_key(label): (group.name, label) for group in puzzle.groups for label in group.labels}
    labels: _Labels = {}
    numbers: dict[str, int] = {}
    year = None
    rest = text
    if not all(label_key(word) in own for word in text.split()):
        if numeric := _NUMERIC.search(text):
            year, numbers[MONTH], numbers[DAY] = _numeric_date(numeric)
            rest = text.replace(numeric[0], " ", 1)
        rest = " ".join(
            word
            if label_key(word) in own
            else re.sub(r"[,/-]|(?<=[^\W\d]{3})\.?(?=\d)|(?<=\d)(?=[^\W\d]{3})", " ", word)
            for word in rest.split()
        )
    now = None
    for word in rest.split():
        spelled = standard_spelling(word)
        standard = next((name for name, words in STANDARD_GROUPS.items() if spelled in words), None)
        if label_key(word) in own:
            name, label = own[label_key(word)]
            if labels.setdefault(name, label) != label:
                raise InputError(f"{quote(text)} names more than one {name}: {labels[name]} and {label}")
        elif word.lower() in _RELATIVE_DAYS:
            now = datetime.datetime.now() + datetime.timedelta(days=_RELATIVE_DAYS[word.lower()])
            year, numbers[MONTH], numbers[DAY] = now.year, now.month, now.day
        elif standard:
            numbers[standard] = STANDARD_GROUPS[standard].index(spelled) + 1
        elif re.fullmatch(r"\d{4}", word):
            year = int(word)
        elif spelled.isdecimal():
            raise InputError(f"{quote(text)} is not a date: days run from 1 to {STANDARD_GROUPS[DAY][-1]}, not {word}")
        elif word.lower() not in ("of", "the"):
            raise unknown_name("label", word, [*puzzle.labels.values(), *_RELATIVE_DAYS])
    if now and (half := own.get("am" if now.hour < 12 else "pm")):
        labels.setdefault(*half)
    _add_numbered(puzzle, text, labels, numbers, year)
    if not labels:
        raise InputError(
            f"{quote(text)} names no label of this board, whose targets are like {puzzle.all_targets[0]!r}"
        )
    return labels


def _add_numbered(puzzle: Puzzle, text: str, labels: _Labels, numbers: dict[str, int], year: int | None) -> None:
    """Adds the labels for a month, day and weekday given by number. A year also settles the weekday."""
    numbering = {group.name: group.calendar_numbers() for group in puzzle.groups}
    named = {name: numbering[name][label] for name, label in labels.items() if label in numbering[name]}
    date = named | numbers
    if year and MONTH in date and DAY in date and numbering.get(WEEKDAY):
        try:
            numbers[WEEKDAY] = datetime.date(year, date[MONTH], date[DAY]).isoweekday()
        except ValueError:
            raise InputError(f"{quote(text)} is impossible in {year}, so name a weekday in place of the year") from None
    for name, number in numbers.items():
        if name in numbering:
            label = next((label for label, place in numbering[name].items() if place == number), None)
            if label is None:
                raise InputError(f"{quote(text)}: the board has no {name} {STANDARD_GROUPS[name][number - 1]}")
            if labels.setdefault(name, label) != label:
                raise InputError(f"{quote(text)} gives the {name} as both {labels[name]} and {label}")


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
