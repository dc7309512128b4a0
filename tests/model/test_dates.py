"""Dates as people type them."""

import datetime

import pytest

from calsynth import InputError, load_puzzle, parse_target, parse_targets
from calsynth.model.puzzle_files import parse_puzzle

PLAIN, WEEKDAY = load_puzzle(), load_puzzle("weekday")


@pytest.mark.parametrize(
    "text",
    "mar 14|MAR 14|14 March|March 14th|the 14th of March|March 14, 2026|2026-03-14|2026/3/14|14/3|3/14|03-14|"  # noqa: SIM905
    "3 14|14 3|2026 3 14|14 3 2026|3 14, 2026|14. 3. 2026|Sat 3 14|"
    "14.3.|14.03.2026|Mar14|14-Mar|14-Mar-2026|Mar-14|Mar. 14| Mar  14 |Sat Mar 14".split("|"),
)
def test_spellings_of_one_date(text):
    assert parse_target(PLAIN, text) == "Mar 14"
    assert parse_targets(PLAIN, text) == ("Mar 14",)


@pytest.mark.parametrize(
    ("text", "target"), [("25/12", "Dec 25"), ("12-25", "Dec 25"), ("04/04", "Apr 4"), ("4 4", "Apr 4")]
)
def test_numbers_that_have_one_reading(text, target):
    assert parse_target(PLAIN, text) == target


def test_a_year_gives_the_weekday():
    for offset in range(0, 800, 13):
        day = datetime.date(2027, 12, 25) + datetime.timedelta(offset)
        assert parse_target(WEEKDAY, day.isoformat()) == f"{day:%b} {day.day} {day:%a}"
    assert parse_target(WEEKDAY, "Thursday, 1 Sept") == "Sep 1 Thu"


def test_today():
    before = datetime.date.today()
    target = parse_target(WEEKDAY, "Today")
    assert target in {parse_target(WEEKDAY, day.isoformat()) for day in (before, datetime.date.today())}


def test_an_impossible_date_can_be_named():
    assert parse_target(PLAIN, "Feb 30") in PLAIN.impossible
    assert parse_targets(PLAIN, "Feb 30") == ("Feb 30",)
    assert set(parse_targets(PLAIN, "All, Feb 30")) == {*PLAIN.targets, "Feb 30"}


@pytest.mark.parametrize(
    ("puzzle", "text", "message"),
    [
        (PLAIN, "03/04", "ambiguous: Mar 4 or Apr 3"),
        (PLAIN, "3 4", "ambiguous: Mar 4 or Apr 3"),
        (PLAIN, "Mar 3 14", "more than one day"),
        (load_puzzle(language="de"), "3 4", "ambiguous: Mar 4 or Apr 3"),
        (load_puzzle(language="mt"), "04/03/2026", "two readings in mt"),
        (PLAIN, "03/04/2026", "ambiguous: Mar 4 or Apr 3"),
        (PLAIN, "14/3/26", "write the year in full"),
        (PLAIN, "Feb 32", "from 1 to 31, not 32"),
        (PLAIN, "13/13", "not a date"),
        (PLAIN, "Marhc 14", "did you mean 'Mar'"),
        (PLAIN, "March", "names no day"),
        (PLAIN, "Mar Apr 1", "more than one month"),
        (PLAIN, "", "names no label"),
        (WEEKDAY, "Mar 14", "names no weekday"),
        (WEEKDAY, "Mon 2026-03-14", "both Mon and Sat"),
        (WEEKDAY, "2026-02-29", "impossible in 2026"),
    ],
)
def test_a_faulty_date_is_told_its_fault(puzzle, text, message):
    with pytest.raises(InputError, match=message):
        parse_target(puzzle, text)


@pytest.mark.parametrize(
    "text",
    ["Mar 1..Mar 3", "Mar 1-3", "1..3 March", "mar 1 to mar 3", "Mar 1 - Mar 3", "Mar 3, Mar 1; 2 March",
     "2026-03-01..2026-03-03", "March 1, 2026, Mar 2-Mar 3"],
)  # fmt: skip
def test_spellings_of_a_range(text):
    assert parse_targets(PLAIN, text) == ("Mar 1", "Mar 2", "Mar 3")


@pytest.mark.parametrize(("text", "cause"), [("Mar 15-1", "ends before it starts"), ("15/2027", "months run to 12")])
def test_dates_that_could_only_be_guessed_at_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_targets(PLAIN, text)


def test_dates_can_keep_the_order_of_the_text():
    assert parse_targets(PLAIN, "Dec 31..Jan 1, Mar 2", as_named=True) == ("Dec 31", "Jan 1", "Mar 2")
    assert parse_targets(WEEKDAY, "2027-12-31..2028-01-01", as_named=True) == ("Dec 31 Fri", "Jan 1 Sat")


@pytest.mark.parametrize(
    ("text", "first", "days"),
    [
        ("2027-01-01..2027-01-07", "2027-01-01", 7),
        ("Jan 1..Jan 7 2027", "2027-01-01", 7),
        ("1..7 January 2027", "2027-01-01", 7),
        ("Dec 30..Jan 2 2027", "2026-12-30", 4),
        ("2027-02-27..Mar 1", "2027-02-27", 3),
        ("Feb 2027", "2027-02-01", 28),
        ("02/2027", "2027-02-01", 28),
        ("2027-02", "2027-02-01", 28),
        ("2.2027..3.2027", "2027-02-01", 59),
        ("Feb 3/2027", "2027-02-03", 1),
        ("Jan..Mar 2028", "2028-01-01", 91),
        ("year 2027", "2027-01-01", 365),
        ("2027..2029", "2027-01-01", 1096),
    ],
)
def test_with_a_year_only_the_days_of_the_calendar_count(text, first, days):
    dates = [datetime.date.fromisoformat(first) + datetime.timedelta(offset) for offset in range(days)]
    assert set(parse_targets(WEEKDAY, text)) == {f"{day:%b} {day.day} {day:%a}" for day in dates}
    assert set(parse_targets(PLAIN, text)) == {f"{day:%b} {day.day}" for day in dates}


def test_a_year_combines_with_other_labels():
    assert parse_targets(WEEKDAY, "Fri 13 2026") == ("Feb 13 Fri", "Mar 13 Fri", "Nov 13 Fri")
    halves = parse_targets(load_puzzle("ampm"), "2027-01-01 PM..2027-01-03 AM")
    assert halves == ("Jan 1 PM", "Jan 2 AM", "Jan 2 PM", "Jan 3 AM")


def test_months_and_ranges_hold_real_dates_only():
    assert len(parse_targets(PLAIN, "Feb")) == 29
    assert len(parse_targets(PLAIN, "Jan-Mar")) == 91
    assert parse_targets(PLAIN, "Feb 29..Mar 1") == ("Feb 29", "Mar 1")
    assert parse_targets(PLAIN, "Dec 31..Jan 1") == ("Jan 1", "Dec 31")
    assert parse_targets(PLAIN, "all") == PLAIN.targets
    assert len(parse_targets(WEEKDAY, "Sat, Sun")) == 2 * 366


@pytest.mark.parametrize(
    ("puzzle", "text", "message"),
    [
        (PLAIN, "Jan 1, 15", "'15' is ambiguous"),
        (WEEKDAY, "Monday, March 14", "'Monday' is ambiguous"),
        (PLAIN, "1..15", "needs a month at both ends"),
        (WEEKDAY, "Mon..Fri", "needs a month at both ends"),
        (WEEKDAY, "Jan 1 Fri..Jan 7 Thu", "give a year in place of the weekday"),
        (PLAIN, "2027-01-07..2027-01-01", "ends before it starts"),
        (PLAIN, "2027-02-01..2027-02-29", "a day that its year does not have"),
        (PLAIN, "2027", "write 'year 2027'"),
        (PLAIN, "0", "cannot draw 0"),
        (PLAIN, "367", "has 366"),
        (PLAIN, " , ", "names no date"),
    ],
)
def test_a_faulty_list_is_told_its_fault(puzzle, text, message):
    with pytest.raises(InputError, match=message):
        parse_targets(puzzle, text)


def test_drawn_dates_repeat_and_nest():
    assert parse_targets(PLAIN, "3", seed=1) == ("Jan 14", "Apr 1", "Jun 28")
    assert set(parse_targets(PLAIN, "3", seed=1)) < set(parse_targets(PLAIN, "20", seed=1))
    assert parse_targets(PLAIN, "3", seed=1) != parse_targets(PLAIN, "3", seed=2)


def with_months(labels, group="month", language=None):
    days = "\n".join(" ".join(map(str, range(start, min(start + 12, 32)))) for start in (1, 13, 25))
    text = f'board = """\n{" ".join(labels)}\n{days}\n"""\n[groups]\n{group} = {labels}'
    return parse_puzzle(text, language=language)


@pytest.mark.parametrize(
    ("text", "target"), [("3 4", "3 4"), ("3. 4.", "4 3"), ("3.4.", "4 3"), ("3rd 4", "4 3"), ("4 3rd", "4 3")]
)
def test_an_ordinal_is_the_day_where_months_are_numbers_too(text, target):
    assert parse_target(with_months(list(map(str, range(1, 13))), language="de"), text) == target


def test_a_month_is_not_dropped_where_the_months_go_by_another_name():
    board = with_months(list("ABCDEFGHIJKL"), group="Monat")
    assert len(parse_targets(board, "4th")) == 12
    with pytest.raises(InputError, match="if 'Monat' is meant"):
        parse_targets(board, "Oct 4")


@pytest.mark.parametrize("text", ["Feb 2027, 2028", "year 2026, 2027", "2026-03-14 1200", "today 1999"])
def test_a_second_year_does_not_replace_the_first(text):
    with pytest.raises(InputError, match="more than one year"):
        parse_targets(WEEKDAY, text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2026-2027", "2026..2027"),
        ("year 2026-2027", "2026..2027"),
        ("1-15 Mar", "Mar 1..15"),
        ("3-14 Sat", "Mar 14 Sat"),
    ],
)
def test_a_hyphen_between_two_years_or_before_a_month_makes_a_range(text, meant):
    assert parse_targets(WEEKDAY, text) == parse_targets(WEEKDAY, meant)
