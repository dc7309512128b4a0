"""results/refusing/families.py equals brute force on small boards."""

import runpy
from pathlib import Path

import pytest

from calsynth import Question
from calsynth.model.piece_text import parse_pieces
from calsynth.model.shapes import canonical_set
from calsynth.testing.brute_force import random_puzzle, targets_by_set

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "results/refusing/families.py"))
Family, report = SCRIPT["Family"], SCRIPT["report"]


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
    family = Family(puzzle, forbidden, **rules)
    tried = [
        (canonical_set(map(family.board.piece, rigid), puzzle.grid, puzzle.flip), (count, refused))
        for rigid, count, refused in family
    ]
    expected = by_brute_force(puzzle, forbidden, **rules)
    assert dict(tried) == expected and len(tried) == len(expected) > 1
    most = max(len(refused) for _, refused in expected.values())
    assert next(report(family)).endswith(f"at most {most}.")
