"""`search_family` equals brute force on small boards."""

import runpy
from pathlib import Path

import pytest

from calsynth import Question, search_family
from calsynth.model.piece_text import parse_pieces
from calsynth.model.shapes import canonical_set
from calsynth.testing.brute_force import random_puzzle, targets_by_set

RECORDS = Path(__file__).parents[2] / "results/refusing"


def by_brute_force(puzzle, forbidden, fewest_pieces=1, max_size=99, most_rigid=99, keep=()):
    """For each choice of rigid pieces that can solve the required targets, the fewest pieces and their refusals."""
    required, found = {*puzzle.targets} - {*forbidden}, {}
    for count in range(fewest_pieces, puzzle.area + 1):
        for pieces, tiled in targets_by_set(Question(puzzle, count, max_size=max_size)).items():
            rigid = tuple(piece for piece in pieces if piece.size > 2)
            if tiled >= required and len(rigid) <= most_rigid and {*keep} <= {*rigid}:
                found.setdefault(rigid, (count, tuple(each for each in forbidden if each not in tiled)))
    return found


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rules", [{}, {"fewest_pieces": 5}, {"max_size": 4}, {"most_rigid": 1}, {"keep": ["##/#."]}])
def test_a_family_is_tried_whole(seed, rules):
    puzzle = random_puzzle(seed, 12, (2, 3), flip=seed != 3)
    forbidden = puzzle.targets[seed % 2 :: 3]
    if "keep" in rules:
        rules = {"keep": canonical_set(parse_pieces(rules["keep"], puzzle.grid), puzzle.grid, puzzle.flip)}
    tried = [
        (canonical_set([each for each in pieces if each.size > 2], puzzle.grid, puzzle.flip), (len(pieces), refused))
        for pieces, refused in search_family(puzzle, forbidden, **rules)
    ]
    expected = by_brute_force(puzzle, forbidden, **rules)
    assert dict(tried) == expected and len(tried) == len(expected) > 1


def test_the_script_prints_what_is_on_record(capsys, monkeypatch):
    keep = "##.../.#.../##.../.##../..###/...#. ###..../..#####/......#"
    monkeypatch.setattr("sys.argv", ["families.py", "--keep", keep])
    runpy.run_path(str(RECORDS / "families.py"), run_name="__main__")
    *lines, _ = capsys.readouterr().out.splitlines()
    assert "\n".join([f"$ python families.py --keep '{keep}'", *lines]) in (RECORDS / "families.txt").read_text()
