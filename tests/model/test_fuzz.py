"""Mutated input is refused with an InputError, or read as something that survives being written and read again.

FUZZ_ROUNDS and FUZZ_SEED make a longer or a different run.
"""

import contextlib
import json
import os
import random
import re
from pathlib import Path

import pytest

from calsynth import InputError, JobOptions, Question, load_puzzle, parse_target, parse_targets, take_census, verify_set
from calsynth.model.grids import GRIDS
from calsynth.model.library import builtin_puzzles
from calsynth.model.piece_text import parse_piece, parse_region, parse_set
from calsynth.model.puzzle_files import parse_puzzle, puzzle_from_record, puzzle_record
from calsynth.model.records import format_json, parse_json
from calsynth.model.result_files import from_record, to_record
from calsynth.testing.brute_force import tilings_by_set

pytestmark = pytest.mark.filterwarnings("ignore::calsynth.model.errors.InputWarning")

ROUNDS, SEED = int(os.environ.get("FUZZ_ROUNDS", 300)), int(os.environ.get("FUZZ_SEED", 0))
STORED = Path(__file__).parent / "format1"
FRAGMENTS = [
    *"#.-*~/,;:\"'\\[]{}=Xx10 \t\n\0\x1b\x0c\x7f\x85\u2028\ufeff\u0301²٣İß月",
    *["//", "..", "\n\n", "\n//\n", "# ", "    ", "Jan", "Feb 30", "Mon", "31", "32", "0000", "2026", "9" * 30],
    *[" to ", "today", "th", "[groups]\n", 'grid = "cube"\n', "day = [1, 30]\n", "month = []\n", '"#"', '"x"'],
]
VALUES = [None, True, False, 0, -1, 2, 10**30, 1.5, float("nan"), "", "all", "hex", "cube", "#", [], [""], [[]], {}]


NEWER_BOARDS = [
    'language = "es"\nboard = """\nEne Feb Mar *\n1 30 Lun Mar@weekday\n"""',
    'open = 2\nboard = """\nJan 1 *\n* * ⬛\n"""',
    'board = "Feb 2 0 2 6 * 2 30"\n[groups]\nyear = {labels = [2, 0, 2, 6], open = 2}\nday = [2, 30]',
]


def mutated(text, generator):
    parts = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(generator.choice([1, 1, 2, 3, 8])):
        start, source = generator.randint(0, len(parts)), generator.randint(0, len(parts))
        new = generator.choice([[], [generator.choice(FRAGMENTS)], parts[source : source + generator.randint(1, 9)]])
        parts[start : start + generator.choice([0, 0, 1, 1, 2, 20])] = new
    return "".join(parts)


def fuzz(samples, read, check, mutate=mutated):
    generator, accepted = random.Random(SEED), 0
    for _ in range(ROUNDS):
        text = mutate(generator.choice(samples), generator)
        result = None
        try:
            with contextlib.suppress(InputError):
                result = read(text, generator)
            if result is not None:
                accepted += 1
                check(result)
        except Exception as error:
            error.add_note(f"input: {text!r}")
            raise
    assert 0 < accepted < ROUNDS


def test_puzzles():
    def check(puzzle):
        assert puzzle_from_record(puzzle_record(puzzle)) == puzzle
        assert parse_target(puzzle, puzzle.all_targets[-1]) == puzzle.all_targets[-1]

    samples = [path.read_text("utf-8") for path in (STORED / "puzzle.toml", builtin_puzzles()["hex43-v1"])]
    samples += ["Two months\nJan,Feb,\n1,2,*\n,3,*\n", "Jan\tFeb\n\t*\n", "# # Mon\n* * Tue # two\n", "##.\n###\n"]
    samples += ['grid = "cube"\nboard = """\n* a\n* b\n//\n* *\n"""\npieces = "##//#. ##"\n[groups]\ng = ["a", "b"]']
    fuzz(samples + NEWER_BOARDS, lambda text, _: parse_puzzle(text), check)


SETS = [(STORED / "set.txt").read_text(), "Set one\n###/#.. ~##./.## # L\nF, I\n", "X X\nXXX\n\nX", "1,1\n1,0\n,\n1"]
SETS += ["LLL\nL\n\n**\n\n🟥⬛\n🟥🟥", "AAB\nCBB", "##  #\n#   #", "2*L T x2"]
SETS += ["p = [[[1, 1], [1, 0]], [[1]]]", "(0,0) (0,1)\n(0,0)", '{"XX", "X "},\n{"X"}', '{a: ["##/#."], b: [[true]]}']


def test_sets():
    def read(text, generator):
        grid = generator.choice(list(GRIDS.values()))
        return grid, parse_set(text, grid, generator.choice([None, 8]))

    def check(result):
        grid, pieces = result
        assert pieces and tuple(parse_piece(str(piece), grid) for piece in pieces) == pieces
        assert parse_set(" ".join(map(str, pieces)), grid) == pieces

    fuzz([*SETS, "##/#.//#./.. ##"], read, check)


def test_regions():
    def check(cells):
        assert cells and len(set(cells)) == len(cells)

    fuzz(SETS, lambda text, generator: parse_region(text, generator.choice(list(GRIDS.values()))), check)


def test_dates():
    puzzles = [load_puzzle(), load_puzzle("ampm"), load_puzzle(STORED / "puzzle.toml"), parse_puzzle("* *")]
    puzzles += map(parse_puzzle, NEWER_BOARDS)

    def read(text, generator):
        puzzle = generator.choice(puzzles)
        return puzzle, [parse_target(puzzle, text)] if generator.random() < 0.5 else parse_targets(puzzle, text)

    def check(result):
        puzzle, targets = result
        assert targets and set(targets) <= set(puzzle.all_targets)

    samples = ["March 14th, 2026", "2026-03-14", "25/12 pm", "Jan 1..Feb 30 ön", "Dec, 1-5 Jan", "today", "12"]
    fuzz([*samples, "Jan..Feb 2026", "mar 1 mar", "A3 B1", "12 25", "3 de feb de 2026", "Feb 2 2 6"], read, check)


def with_a_changed_value(text, generator):
    record = json.loads(text)
    node = record
    while True:
        key = generator.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (isinstance(node[key], dict | list) and node[key] and generator.random() < 0.9):
            break
        node = node[key]
    change_text = isinstance(node[key], str) and generator.random() < 0.7
    node[key] = mutated(node[key], generator) if change_text else generator.choice(VALUES)
    return json.dumps(record) if generator.random() < 0.9 else mutated(text, generator)


def test_answers():
    def check(answer):
        puzzle = answer.puzzle
        again = from_record(parse_json(format_json(to_record(answer))))
        assert (again.question, again.pieces, again.tilings) == (answer.question, answer.pieces, answer.tilings)
        if verify_set(answer).valid:
            sizes = sorted(piece.size for piece in answer.pieces)
            for target in answer.tilings:
                sets = tilings_by_set(puzzle.region(target), len(sizes), puzzle.grid, True, answer.question.fit)
                assert any(sorted(piece.size for piece in pieces) == sizes for pieces in sets)

    samples = [(STORED / name).read_text("utf-8") for name in ("answer.json", "answer.json", "none.json")]
    fuzz(samples, lambda text, _: from_record(parse_json(text)), check, with_a_changed_value)


def test_censuses():
    """A census is a collection too."""

    def check(census):
        assert from_record(parse_json(format_json(to_record(census)))).shards == census.shards

    census = take_census(Question(parse_puzzle("Mon Tue *\n* * *"), 2), JobOptions(jobs=1))
    samples = [format_json(to_record(census))]
    fuzz(samples, lambda text, _: from_record(parse_json(text)), check, with_a_changed_value)
