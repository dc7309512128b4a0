"""Boards and puzzle files as people type and save them."""

import calendar
import re
from dataclasses import replace

import pytest

from calsynth import InputError, load_puzzle
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.library import builtin_puzzles
from calsynth.model.puzzle_files import parse_puzzle, puzzle_from_record, puzzle_record
from calsynth.testing.brute_force import random_puzzle

BOARD = """\
Jan Feb Mar Apr May Jun -
Jul Aug Sep Oct Nov Dec -
1 2 3 4 5 6 7
8 9 10 11 12 13 14
15 16 17 18 19 20 21
22 23 24 25 26 27 28
29 30 31 Sun Mon Tue Wed
- - - - Thu Fri Sat
"""
CLEAN = replace(load_puzzle("weekday"), name="puzzle", pieces=())
TURKISH = "Oca Şub Mar Nis May Haz Tem Ağu Eyl Eki Kas Ara".split()  # noqa: SIM905


def sheet(separator, margin=""):
    return "".join(margin + row.replace("-", "").replace(" ", separator) + "\n" for row in BOARD.splitlines())


FORMS = {
    "short rows": BOARD.replace(" -\n", "\n"),
    "X off the board": BOARD.replace("-", "X"),
    "# off the board": BOARD.replace("-", "#"),
    ". off the board": BOARD.replace("-", "."),
    "upper case": BOARD.upper(),
    "lower case": BOARD.lower(),
    "long names": BOARD.replace("Jan", "January").replace("Sep", "Sept.").replace("Thu", "Thur"),
    "leading zeros": re.sub(r"\b(\d)\b", r"0\1", BOARD),
    "ordinals": BOARD.replace(" 2 ", " 2nd ").replace("31", "31st"),
    "trailing spaces": BOARD.replace("\n", " \t \n"),
    "blank lines": "\n\n" + BOARD.replace("\n", "\n\n"),
    "indented": "".join(f"    {row}\n" for row in BOARD.splitlines()),
    "no-break spaces": BOARD.replace(" ", "\N{NO-BREAK SPACE}"),
    "tabs": BOARD.replace(" ", "\t"),
    "tabs to align": BOARD.replace(" ", "\t\t"),
    "comments": "# from the shop\n#\n" + BOARD.replace("14\n", "14  # the second week\n// and so on\n"),
    "a comment after #": BOARD.replace("Jun -", "Jun # # first half"),
    "comments that name labels": "# Jan is top left\n# 31 days\n# months\n" + BOARD,
    "emoji": BOARD.replace("-", "⬛"),
    "emoji run together": BOARD.replace("- - - -", "◻️" * 4).replace("-", "◻️"),
    "crosses": BOARD.replace("-", "❌"),
    "underscores": BOARD.replace("-", "_"),
    "bars between fields": sheet("|"),
    "long title": "A Puzzle A Day, as I have it\n" + BOARD,
    "a year as title": "2027\n" + BOARD,
    "title with a year": "Calendar 2027\n" + BOARD,
    "title": "My calendar puzzle\n" + BOARD,
    "underlined title": "Puzzle 1\n--------\n\n" + BOARD,
    "commas": sheet(","),
    "commas and spaces": sheet(", "),
    "semicolons": sheet(";"),
    "tab-separated": sheet("\t"),
    "quoted fields": re.sub(r"\w+", r'"\g<0>"', sheet(",")),
    "sheet with title and margins": "My calendar,,,,,,,\n,,,,,,,\n" + sheet(",", margin=",") + ",,,,,,,\n",
    "toml": f'board = """\n{BOARD}"""',
    "toml with rows in a list": f"board = {BOARD.splitlines()}",
    "toml indented by tabs": f'board = """\n{sheet(chr(9), margin=chr(9))}"""',
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_board(form):
    assert parse_puzzle(FORMS[form]) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, line_end):
    path = tmp_path / "puzzle.txt"
    path.write_text(FORMS["toml"], encoding, newline=line_end)
    assert load_puzzle(path) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOARD.replace("17", "16"), "line 5: the label 16 appears twice .* lacks the day label 17"),
        (BOARD.replace("Oct", "*"), "lacks the month label Oct"),
        (BOARD.replace("Oct", "Okt"), "line 2: 'Okt' is no month.*did you mean 'Oct'"),
        (f'name = "x"\nboard = """\n{BOARD.replace("Oct", "Okt")}"""', "line 4: 'Okt'"),
        (BOARD.replace("- - - - ", " " * 16), "line 8 is short and padded with spaces"),
        (BOARD.replace("- - - - ", "-         "), "line 8 is short and padded with spaces"),
        (BOARD.replace("- - - - ", "\t"), "line 8 is short and padded with spaces"),
        (BOARD.replace("- - - - ", "-\t\t"), "line 8 is short and padded with spaces"),
        (BOARD.replace("- - - - ", "\u3000" * 2), "line 8 is short and padded with spaces"),
        (BOARD.replace("- - - - ", "\t").replace("Jan", "September").replace(" Sep ", " Jan "), "line 8 is short"),
        (BOARD.replace(" ", "\t").replace("-\t" * 4, " " * 16), "line 8 is short and padded with spaces"),
        (BOARD.replace(" ", ",").replace("-," * 4, "\t\t"), "line 8 is short and padded with spaces"),
        ("2025 2026 2027 2028\nJan Feb Mar Apr\n1 2 3 4\n", "line 1: '2025'.*if the line is a title"),
        ("2025 2026 2027 2028\n" + BOARD, "line 1: '2025'.*if the line is a title"),
        ("Spring Summer Autumn Winter - - -\n" + BOARD, "line 1: 'Spring'.*if the line is a title"),
        ("morning noon night\nJan Feb Mar\n1 2 3\n", "line 1: 'morning'.*if the line is a title"),
        ("AM PM\n" + BOARD, "line 1: 'AM' is no month.*if the line is a title"),
        ("janvier février mars avril\n1 2 3 4\n", "line 1: 'janvier' is no month"),
        (BOARD.replace("-", "#").replace("Sat", "Sta"), "line 8: 'Sta' is no month.*did you mean 'Sat'"),
        (BOARD.replace("- - - - Thu Fri Sat", "# Thu Fri Sta"), "line 8: 'Sta'"),
        (BOARD.replace("- - - - Thu Fri Sat", "# Thr Fir Sta"), "line 8: 'Thr'"),
        (BOARD + "# # # # # # o\n", "line 9: 'o'"),
        (BOARD + "* # * 0\n", "line 9: '0'"),
        (BOARD.replace("-", "#").replace("Sat", "Sta").replace(" ", ","), "line 8: 'Sta'"),
        ("Jan-26,Feb-26\n1,2,3\n4,5,6\n", "line 1: 'Jan-26'"),
        ("01.01.2026;01.02.2026;01.03.2026\n1;2;3;4\n", "line 1: '01.01.2026'"),
        ("Jan-26 Feb-26 Mar-26 Apr-26 -\n1 2 3 4 5 6 7\n", "line 1: 'Jan-26'"),
        ("Lunes Martes Miércoles Jueves Viernes Sábado Domingo\n" + BOARD, "line 1: 'Lunes'.*--language"),
        ("Jan Feb ⬛\n1 2 ⬜\n", "line 2: '⬛' and '⬜' could each be off the board"),
        ("Jan Feb ⭐\n1 2 3\n", "line 1: '⭐'.*write . for a cell without a label"),
        ('open = 1\nboard = "* a1"', "a1 is also the name of a cell without a label"),
        ('open = 3\nboard = "* *"', "'open' must be from 1 to 2"),
        ("", "no cells"),
        ("Jan\n", "no cell left"),
        ("* *\n//\n* *", "line 2: // separates layers"),
        ('bord = "* *"', "did you mean 'board'"),
        ('board = "* *"\ngrid = "hexx"', "did you mean 'hex'"),
        ('board = "* *"\nflip = "no"', "'flip' must be true or false"),
        ('name = "x"', "'board' is missing"),
        ('name = "x"\nboard = "* *', "not valid TOML"),
        ('[groups]\nhalf = ["AM", "PM"]\nboard = "AM PM *"', "'board' stands below"),
        ('board = "AM * *"\n[groups]\nhalf = ["AM", "PM"]', "lacks the half label PM"),
        ('board = "a *"\n[groups]\none = ["a"]\ntwo = ["A"]', "lacks the two label A"),
        ('board = "* *"\npieces = ["#.#/..."]', "pieces: .* not connected"),
    ],
)
def test_a_faulty_puzzle_is_told_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        parse_puzzle(text)


def test_a_puzzle_copied_from_a_web_page(tmp_path):
    (tmp_path / "puzzle.txt").write_text(f"```toml\n{FORMS['toml']}\n```".replace(" ", "\N{NO-BREAK SPACE}"), "utf-8")
    assert load_puzzle(tmp_path / "puzzle.txt") == CLEAN


def test_a_sheet_as_a_german_excel_saves_it(tmp_path):
    german = sheet(";").replace("Mar", "Mär").replace("May", "Mai").replace("Oct", "Okt").replace("Dec", "Dez")
    for english, name in zip(calendar.day_abbr, "Mo Di Mi Do Fr Sa So".split(), strict=True):  # noqa: SIM905
        german = german.replace(english, name)
    (tmp_path / "puzzle.csv").write_text(german, "cp1252", newline="\r\n")
    assert load_puzzle(tmp_path / "puzzle.csv", "de") == CLEAN.translated("de")


def test_labels_in_any_script_keep_the_calendar():
    english = dict(zip(calendar.month_abbr[1:], TURKISH, strict=True))
    board = " ".join(english.get(word, word) for word in BOARD.replace("\n", " \n ").split(" ")).replace("Nis", "NİS")
    puzzle = parse_puzzle(f'board = """\n{board}"""\n[groups]\nmonth = {TURKISH}')
    assert puzzle.cells == CLEAN.cells
    assert (puzzle.impossible[0], puzzle.impossible[-1]) == ("Şub 30 Mon", "Kas 31 Sun")


def test_among_no_labels_a_hash_is_a_cell():
    assert parse_puzzle("###\n#.#\n") == parse_puzzle("* * *\n* # *\n") == parse_puzzle("***\n*.*\n")


def test_the_calendar_has_every_real_date():
    puzzle = load_puzzle()
    assert (len(puzzle.cells), puzzle.area, len(puzzle.targets)) == (43, 41, 366)
    assert puzzle.impossible == ("Feb 30", "Feb 31", "Apr 31", "Jun 31", "Sep 31", "Nov 31")


@pytest.mark.parametrize(
    "puzzle",
    [*map(load_puzzle, builtin_puzzles()), *(random_puzzle(1, grid=grid) for grid in (SQUARE, HEX, CUBE))],
    ids=lambda puzzle: puzzle.name,
)
def test_a_written_puzzle_reads_back(puzzle):
    assert puzzle_from_record(puzzle_record(puzzle)) == puzzle


def test_a_mistyped_puzzle_gets_the_nearest_name():
    with pytest.raises(InputError, match="did you mean 'dragonfjord'"):
        load_puzzle("dragonfiord")
