"""Months and weekdays in other languages."""

import datetime

import pytest
from babel.dates import format_date
from babel.localedata import locale_identifiers

from calsynth import InputError, load_puzzle, parse_target, parse_targets
from calsynth.model.calendar_words import calendar_names, calendar_number, language_tag, standard_groups
from calsynth.model.puzzle_files import parse_puzzle, puzzle_from_record, puzzle_record

ENGLISH = load_puzzle("weekday")
SPANISH = """\
ENE FEB MAR ABR MAY JUN
JUL AGO SEP OCT NOV DIC
1 2 3 4 5 6 7
8 9 10 11 12 13 14
15 16 17 18 19 20 21
22 23 24 25 26 27 28
29 30 31 DOM LUN MAR MIE
- - - - JUE VIE SAB
"""


@pytest.mark.parametrize("language", ["de", "fr", "es", "it", "pt-BR", "fi", "pl", "tr", "ru", "el", "hu", "ja", "ar"])
def test_a_translated_board_keeps_its_calendar(language):
    puzzle = load_puzzle("weekday", language)
    assert puzzle_from_record(puzzle_record(puzzle)) == puzzle
    assert puzzle.translated(None) == ENGLISH
    assert parse_puzzle(puzzle.board_text(), language=language).groups == puzzle.groups
    assert list(map(puzzle.open_cells, puzzle.impossible)) == list(map(ENGLISH.open_cells, ENGLISH.impossible))
    for day in (datetime.date(2027, month, 2 * month) for month in range(1, 13)):
        cells = ENGLISH.open_cells(parse_target(ENGLISH, day.isoformat()))
        for text in (day.isoformat(), format_date(day, "EEEE d MMMM", language.replace("-", "_"))):
            assert puzzle.open_cells(parse_target(puzzle, text)) == cells


def test_every_locale_tells_its_months_and_weekdays_apart():
    seen = set()
    for language in filter(None, map(language_tag, sorted(locale_identifiers()))):
        labels = standard_groups(language)
        for group in ("month", "weekday"):
            for number, (label, name) in enumerate(zip(labels[group], calendar_names(group, language), strict=True), 1):
                assert calendar_number(group, label, language) == number, (language, label)
                assert calendar_number(group, name, language) in (number, None), (language, name)
        if (words := (labels["month"], labels["weekday"])) not in seen:  # Most regions share their language's.
            seen.add(words)
            puzzle = ENGLISH.translated(language)
            assert puzzle_from_record(puzzle_record(puzzle)) == puzzle, language
            assert puzzle.translated(None) == ENGLISH, language
    assert len(seen) > 200


@pytest.mark.parametrize(
    "language",
    [
        "zh",
        "ja",
        "ko",
        "vi",
        "th",
        "ar",
        "fa",
        "he",
        "hi",
        "ru",
        "pl",
        "cs",
        "hu",
        "fi",
        "lt",
        "eu",
        "tr",
        "de",
        "fr",
        "es",
        "pt",
        "en_US",
        "en_GB",
    ],
)
def test_dates_as_the_language_writes_them(language):
    puzzle = ENGLISH.translated(language)
    for day in (datetime.date(2026, 3, 4), datetime.date(2027, 11, 25)):
        targets = {
            parse_target(puzzle, format_date(day, form, language)) for form in ("full", "long", "medium", "short")
        }
        assert targets == {parse_target(puzzle, day.isoformat())}


def test_a_local_date_beside_other_labels_and_in_a_list():
    assert parse_target(load_puzzle("ampm", "zh"), "3月14日 pm") == "3月 14 PM"
    assert parse_targets(load_puzzle(language="zh"), "3月14日..3月15日, 2027年1月1日") == ("1月 1", "3月 14", "3月 15")
    assert len(parse_targets(load_puzzle(language="ja"), "2027年2月")) == 28


def test_names_that_differ_only_by_an_accent():
    board = "Dec 30 * *\nNe Po Ut St\nŠt Pi So *"
    weekdays = ["Ne", "Po", "Ut", "St", "Št", "Pi", "So"]
    puzzle = puzzle_from_record({"language": "sk", "board": board, "groups": {"weekday": weekdays}})
    assert parse_target(puzzle, "2026-12-30") == parse_target(puzzle, "dec 30 streda") == "Dec 30 St"
    assert parse_target(puzzle, "2027-12-30") == parse_target(puzzle, "dec 30 stvrtok") == "Dec 30 Št"


def test_a_word_for_both_a_month_and_a_weekday():
    puzzle = parse_puzzle(f'language = "es"\nboard = """\n{SPANISH}"""')
    assert puzzle.translated(None).groups == ENGLISH.groups
    assert parse_target(puzzle, "2027-03-02") == parse_target(puzzle, "mar 2 mar") == "Mar 2 Mar"
    assert parse_target(puzzle, "mar 5 ene") == "Ene 5 Mar"
    assert len(parse_targets(puzzle, "marzo")) == 31 * 7
    with pytest.raises(InputError, match="write mar@month or mar@weekday"):
        parse_targets(puzzle, "mar")


def test_a_small_board_knows_its_months_by_name():
    puzzle = parse_puzzle("Mrz April\n30 31\n* *", language="de")
    assert (puzzle.targets, puzzle.impossible) == (("Mär 30", "Mär 31", "Apr 30"), ("Apr 31",))
    assert parse_target(puzzle, "31. März") == parse_target(puzzle, "March 31") == "Mär 31"


def test_the_flag_translates_a_puzzle_that_has_its_own_language():
    assert parse_puzzle('language = "de"\nboard = "Mai Okt *"', language="en").targets == ("May", "Oct")


@pytest.mark.parametrize("code", ["german", "", "../de", "xx"])
def test_an_unknown_language_is_refused(code):
    with pytest.raises(InputError, match="unknown language"):
        load_puzzle(language=code)


def test_an_english_month_that_begins_another_month_of_the_language_is_ambiguous():
    finnish = load_puzzle().translated("fi")
    with pytest.raises(InputError, match="maaliskuu or marraskuu"):
        parse_target(finnish, "Mar 14")
    assert [parse_target(finnish, text) for text in ("March 14", "marr 14")] == ["Maalis 14", "Marras 14"]


def test_the_first_of_a_month_in_french():
    assert parse_target(load_puzzle().translated("fr"), "1er mars") == "Mars 1"


def test_numbers_before_a_weekday_that_is_spelled_like_a_month_are_one_date():
    assert parse_targets(load_puzzle("weekday").translated("es"), "3-14 mar") == ("Mar 14 Mar",)
