"""Whole commands on files as people have them."""

from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"


def test_pieces_drawn_in_their_own_letters(calsynth):
    record = calsynth("pack", "4x4", "--set", CASES / "letters.txt", "--count", "--json").json
    assert (len(record["pieces"]), record["total"]) == (4, 12)


@pytest.mark.parametrize(
    ("name", "message"), [("typo-row.txt", "line 8: 'Sta'"), ("months-as-dates.csv", "1: 'Jan-26'")]
)
def test_a_faulty_row_is_not_skipped(calsynth, name, message):
    result = calsynth("synth", "--puzzle", CASES / name, "--pieces", 9)
    assert result.returncode == 2 and message in result.stderr


def test_a_monomino_among_the_pieces_to_keep(calsynth):
    record = calsynth("synth", "--pieces", 9, "--keep", "## # P", "--time-limit", 0, "--json").json
    assert record["question"]["keep"] == ["##", "#", "###/##."]


def test_a_range_of_real_days(calsynth):
    record = calsynth("count", "--puzzle", "weekday", "--dates", "2027-01-01..2027-01-07", "--json").json
    assert (len(record["counts"]), record["total"]) == (7, 21_277)


def test_a_number_of_dates_is_said_to_be_drawn_at_random(calsynth):
    result = calsynth("synth", "--puzzle", "weekday", "--pieces", 9, "--dates", 2027, "--time-limit", 0, "--json")
    assert len(result.json["question"]["required"]) == 2027
    assert "2,027 of the targets at random" in result.stderr and "'year 2027'" in result.stderr


@pytest.mark.parametrize(
    ("flags", "target"),
    [
        (["--set", CASES / "stars.txt"], "Oct 6"),
        *(
            (["--set", CASES / f"{name}.txt"], "Oct 6")
            for name in ("arrays", "coordinates", "quoted-rows", "side-by-side")
        ),
        (["--puzzle", CASES / "emoji.txt", "--set", "dragonfjord"], "Oct 6"),
        (["--puzzle", CASES / "german.txt", "--language", "de", "--set", "dragonfjord"], "Okt 6"),
    ],
)
def test_the_shops_puzzle_in_other_notations(in_process, flags, target):
    record = in_process("count", *flags, "--json").json
    assert (record["total"], record["counts"][target]) == (24_405, 7)


@pytest.mark.parametrize(
    ("region", "pieces", "total"),
    [("4x4", "T T T T", 2), ("4x4", "4*L", 10), *(("2x3", f"{x} {x}", 2) for x in ("xx/x.", "11/10", "oo/o"))],
)
def test_pieces_written_on_the_command_line(in_process, region, pieces, total):
    assert in_process("pack", region, "--set", pieces, "--count", "--json").json["total"] == total


def test_a_position_in_digits(in_process):
    record = in_process("solve", "Dec", 25, "--placed", CASES / "digits.txt", "--json").json
    assert record["status"] == "found" and [len(cells) for cells in record["placed"]] == [6, 5, 5, 5]
    assert all(len({record["tiling"][row][column] for row, column in cells}) == 1 for cells in record["placed"])


@pytest.mark.parametrize(("words", "target"), [("12 25", "Dec 25"), ("3月14日 --language zh", "3月 14")])
def test_a_date_on_the_command_line(in_process, words, target):
    assert in_process("solve", *words.split(), "--json").json["target"] == target


def test_the_genius_square_has_its_published_counts(calsynth):
    """From aCampello/genius-square and CatchemAL/genius-square on GitHub."""
    *rows, _, _ = calsynth("count", "--puzzle", CASES / "dice.toml").stdout.splitlines()
    counts = [int(row.split()[7]) for row in rows]
    assert (len(counts), min(counts), max(counts)) == (62_208, 11, 22_317)
