"""results/second-search/search.cpp equals brute force on small boards, the census on larger ones, and its record."""

import random
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from programs import require

from calsynth import Question, count_tilings, load_census, load_puzzle, load_set, take_census
from calsynth.jobs.runs import JobOptions
from calsynth.model.grids import SQUARE
from calsynth.model.puzzles import Group
from calsynth.model.shapes import canonical_set
from calsynth.testing.brute_force import answering_sets, random_puzzle

FOLDER = Path(__file__).parents[2] / "results" / "second-search"


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    program = tmp_path_factory.mktemp("second") / "search"
    subprocess.run([require("c++"), "-std=c++20", "-O2", FOLDER / "search.cpp", "-o", program], check=True)

    def run(board, *arguments):
        command = [program, *map(str, arguments)]
        return subprocess.run(command, input=board, capture_output=True, text=True, check=True).stdout

    return run


def calendar(seed, cells, months, days):
    puzzle = random_puzzle(seed, cells, (months, days))
    names = ("Jan", "Feb", "Mar", "Apr")[:months], tuple(str(day + 1) for day in range(days))
    return replace(puzzle, groups=tuple(map(Group, ("month", "day"), names, [group.cells for group in puzzle.groups])))


def sets_in(output):
    sets = [canonical_set(load_set(line), SQUARE, True) for line in re.findall("^set (.*)", output, re.MULTILINE)]
    assert len(set(sets)) == len(sets)
    return set(sets)


def batches(output):
    """The first and last shape, their size, and the numbers of branches and sets."""
    lines = re.findall(r"^shapes (\d+) to (\d+), size (\d+): (\d+) branches, (\d+) sets", output, re.MULTILINE)
    return [tuple(map(int, line)) for line in lines]


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_brute_force(search, seed):
    puzzle = calendar(seed, 9 + seed % 3, random.Random(seed).randint(1, 3), 3)
    expected = set().union(*(answering_sets(Question(puzzle, pieces)) for pieces in range(1, 5)))
    assert sets_in(search(puzzle.board_text(), 4)) == expected != set()


@pytest.mark.parametrize(("seed", "cells", "pieces"), [(1, 20, 5), (2, 22, 5), (3, 18, 5)])
def test_it_equals_the_census_beyond_brute_force(search, seed, cells, pieces):
    puzzle = calendar(seed, cells, 4, 9)
    censuses = [take_census(Question(puzzle, count), JobOptions(jobs=1)) for count in range(1, pieces + 1)]
    sets = sets_in(search(puzzle.board_text(), pieces))
    assert sets == {each for one in censuses for each in one.sets} != set()
    narrowed = take_census(Question(puzzle, pieces, min_size=2, max_size=7), JobOptions(jobs=1)).sets
    assert set(narrowed) == {each for each in sets if len(each) == pieces and 2 <= each[-1].size <= each[0].size <= 7}


def test_its_record_has_every_shape_once_and_no_set():
    record = (FOLDER / "five-pieces.txt").read_text()
    firsts, lasts, _, _, sets = zip(*batches(record), strict=True)
    assert (FOLDER / "board.txt").read_text() == load_puzzle().board_text()
    assert record.startswith("at most 5 pieces, 43 cells, 366 dates") and "no more shapes" in record.splitlines()[-1]
    assert firsts == (0, *(last + 1 for last in lasts[:-1])) and not any(sets) and not sets_in(record)
    census = load_census(FOLDER.parent / "census" / "five-pieces.json")
    assert sum(shard.leaders for shard in census.shards.values()) == sum(
        last - first + 1 for first, last, size, _, _ in batches(record) if size >= 9
    )


def test_the_set_in_its_record_solves_every_date():
    (pieces,) = sets_in((FOLDER / "six-pieces.txt").read_text())
    counts = count_tilings(load_puzzle(), pieces)
    assert len(pieces) == 6 and all(counts[date] for date in load_puzzle().targets)


def test_a_slice_of_its_record_repeats(search):
    recorded = next(batch for batch in reversed(batches((FOLDER / "five-pieces.txt").read_text())) if batch[2] == 9)
    assert batches(search((FOLDER / "board.txt").read_text(), 5, *recorded[:2])) == [recorded] and recorded[3]
