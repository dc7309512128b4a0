"""From dates, lists and ranges as people type them to targets."""

import calendar
import datetime
import random
import re
from collections import Counter
from collections.abc import Iterable

from calsynth.model.calendar_words import DAY, MONTH, WEEKDAY
from calsynth.model.date_text import Date, day_labels, read_date, settled, with_range_mark
from calsynth.model.errors import InputError, listing, quote
from calsynth.model.limits import MAX_TARGETS, check_limit
from calsynth.model.puzzles import WHOLE_BOARD, Puzzle, Target

_RANGE_MARK = re.compile(
    r"\.{2,3}|\sto\s|\s-\s|[–:]|-(?=\s*[^\W\d])|(?<=[^\W\d]\s\d)-|(?<=[^\W\d]\s\d\d)-|(?<=\b\d{4})-(?=\d{4}\b)"
)
_SHEET_DATE = re.compile(r"\d\d?-[^\W\d]+(-\d{4})?")


def parse_target(puzzle: Puzzle, text: str) -> Target:
    """The one target that a text such as `14 March`, `2026-03-14` or `today` names. It may be an impossible one."""
    if not puzzle.groups:
        return WHOLE_BOARD
    labels = settled(puzzle, read_date(puzzle, text)).labels
    for group in puzzle.groups:
        if not (named := len(labels.get(group.name, ()))) and group.open == 1:
            raise InputError(f"{quote(text)} names no {group.name}; add one of {listing(group.choices, most=7)}")
        if named < group.open:
            raise InputError(f"{quote(text)} names {named} of the {group.open} labels to leave open")
    return " ".join(group.choice(labels[group.name]) for group in puzzle.groups)


def parse_targets(puzzle: Puzzle, text: str, seed: int = 0, *, as_named: bool = False) -> tuple[Target, ...]:
    """Dates, months and ranges between commas, or `all`, or how many real targets to draw at random.

    An impossible date is included only where it is named in full, not by way of a month or a range. The targets come in
    the board's order, unless `as_named` asks for that of the text.
    """
    if text.strip().lower() == "all":
        return puzzle.targets
    if (count := sample_size(text)) is not None:
        return sample_targets(puzzle, count, seed)
    parts = [text] if puzzle.has_target(text) else re.split(r"[,;\n](?!\s*\d{4}\b(?![-/.]\d))", text)
    parts = [with_range_mark(puzzle, part.strip()) for part in dict.fromkeys(parts) if part.strip()]
    named = {part: _part(puzzle, part) for part in parts}
    partial = [part for part in named if not _RANGE_MARK.search(part) and not _has_first_group(puzzle, part)]
    if partial and (len(partial) < len(named) or (len(named) > 1 and puzzle.groups[0].open > 1)):
        # `Jan 1, 15` could mean Jan 15 or every 15th.
        raise InputError(f"{quote(partial[0])} is ambiguous in this list; give its {puzzle.groups[0].name} too")
    chosen = dict.fromkeys(target for targets in named.values() for target in targets)
    if not chosen:
        raise InputError(f"{quote(text)} names no date")
    return tuple(chosen) if as_named else _in_order(puzzle, set(chosen))


def sample_size(text: str) -> int | None:
    """A bare number asks for so many random targets."""
    return int(text) if re.fullmatch(r"\s*-?\d{1,9}\s*", text) else None


def year_advice(count: int) -> str:
    return f"; for the days of that year, write 'year {count}'" if 1900 <= count < 2200 else ""


def sample_targets(puzzle: Puzzle, count: int, seed: int) -> tuple[Target, ...]:
    """Random real targets. With one seed, a larger sample contains every smaller one."""
    listed = puzzle.listable or puzzle.has_copies
    most = len(puzzle.targets) if listed else MAX_TARGETS // 2
    if not 1 <= count <= most:
        reason = f"{puzzle.name} has {most}" if listed else f"the limit is {most:,}"
        raise InputError(f"cannot draw {count} dates: {reason}{year_advice(count)}")
    generator = random.Random(seed)

    def shuffled(words: Iterable[str]) -> list[str]:
        # Only `random()` is promised to repeat across Python versions; `sample` and `shuffle` are not.
        return sorted(words, key=lambda _: generator.random())

    chosen = set(shuffled(puzzle.targets)[:count] if listed else ())
    while len(chosen) < count:
        target = " ".join(group.choice(shuffled(group.labels)[: group.open]) for group in puzzle.groups)
        if not puzzle.is_impossible(target):
            chosen.add(target)
    return _in_order(puzzle, chosen)


def _in_order(puzzle: Puzzle, targets: set[Target]) -> tuple[Target, ...]:
    return tuple(filter(targets.__contains__, puzzle.all_targets) if puzzle.listable else sorted(targets))


def _has_first_group(puzzle: Puzzle, text: str) -> bool:
    if puzzle.has_target(text) or text.lower() == "all":
        return True
    date, first = read_date(puzzle, text), puzzle.groups[0]
    return len(date.labels.get(first.name, ())) == first.open or not date.labels


def _part(puzzle: Puzzle, text: str) -> list[Target]:
    if puzzle.has_target(text):
        return [text]
    if text.lower() == "all":
        return list(puzzle.targets)
    if len(ends := _RANGE_MARK.split(text)) == 2 and not _SHEET_DATE.fullmatch(text):
        return _range(puzzle, text, read_date(puzzle, ends[0]), read_date(puzzle, ends[1]))
    date = settled(puzzle, read_date(puzzle, text))
    if puzzle.groups and sum(map(len, date.labels.values())) == len(puzzle.cells) - puzzle.area:
        return [parse_target(puzzle, text)]
    if MONTH in date.numbers and DAY in date.numbers:
        return _matching(puzzle, puzzle.all_targets, date)
    if date.year:
        whole = Date(text, {}, {name: number for name, number in date.numbers.items() if name == MONTH}, date.year)
        return _matching(puzzle, _calendar_days(puzzle, text, whole, whole), date)
    return _matching(puzzle, puzzle.targets, date)


def _range(puzzle: Puzzle, text: str, start: Date, end: Date) -> list[Target]:
    if DAY in start.numbers and DAY in end.numbers:
        has_one_month = MONTH not in start.numbers or MONTH not in end.numbers
        if has_one_month and end.numbers[DAY] < start.numbers[DAY]:
            raise InputError(f"the range {quote(text)} ends before it starts; give a month at both ends")
        start, end = start.with_month_of(end), end.with_month_of(start)
    if start.year or end.year:
        span = _calendar_days(puzzle, text, start, end)
    else:
        if (first_group := puzzle.groups[0].name) not in start.labels or first_group not in end.labels:
            raise InputError(f"the range {quote(text)} needs a {first_group} at both ends")
        if first_group != WEEKDAY and WEEKDAY in start.labels | end.labels:
            raise InputError(f"the range {quote(text)} is ambiguous; give a year in place of the weekday")
        span = list(puzzle.all_targets)
    starts, ends = _matching(puzzle, span, start), _matching(puzzle, span, end)
    if not starts or not ends:
        raise InputError(f"the range {quote(text)} has an end that is no date of its year")
    first, last = span.index(starts[0]), len(span) - span[::-1].index(ends[-1])
    span = span[first:last] if first < last else span[first:] + span[:last]
    return [target for target in span if not puzzle.is_impossible(target)]


def _calendar_days(puzzle: Puzzle, text: str, start: Date, end: Date) -> list[Target]:
    """The targets that the calendar shows from one date to the other, day by day. One of the two has a year."""
    opening = start.numbers.get(MONTH, 1), start.numbers.get(DAY, 1)
    month, day = end.numbers.get(MONTH, 12), end.numbers.get(DAY)
    new_year = opening > (month, day or 31)
    first_year = start.year or (end.year or 0) - new_year
    last_year = end.year or first_year + new_year
    try:
        first = datetime.date(first_year, *opening)
        last = datetime.date(last_year, month, day or calendar.monthrange(last_year, month)[1])
    except ValueError:
        raise InputError(f"{quote(text)} names a day that its year does not have") from None
    if last < first:
        raise InputError(f"the range {quote(text)} ends before it starts")
    check_limit((last - first).days, MAX_TARGETS, "days in a range")
    days = list(day_labels(puzzle, map(datetime.date.fromordinal, range(first.toordinal(), last.toordinal() + 1))))
    by_day: dict[tuple[str, ...], list[Target]] = {}
    for target in puzzle.targets:
        labels = puzzle.labels_of(target)
        by_day.setdefault(tuple(" ".join(labels[name]) for name in days[0]), []).append(target)
    shown = [tuple(labels.values()) for labels in days]
    shown[1:-1] = dict.fromkeys(shown[1:-1])  # The ends stay, since the range may take only a part of each.
    return [target for labels in shown for target in by_day.get(labels, ())]


def _matching(puzzle: Puzzle, targets: Iterable[Target], date: Date) -> list[Target]:
    words = {label for labels in date.labels.values() for label in labels}
    return [
        target
        for target in targets
        if words.issubset(target.split())
        and all(Counter(own) <= Counter(puzzle.labels_of(target)[name]) for name, own in date.labels.items())
    ]
