"""A stored proof holds no formula, so each version of an encoding must give the same clauses for good."""

import hashlib

import pytest

from calsynth import Question, load_puzzle, load_set
from calsynth.encodings.choice_records import choices_from_record
from calsynth.encodings.whole import WholeFormula

FIRST_RELEASE = [
    ({"encoding": "catalogue"}, "fe2775cfe53e"),
    ({"encoding": "catalogue", "at_most_one": "sequential", "palette": 2}, "e978ccbb5bfb"),
    ({"encoding": "motions"}, "1dde9d124bc3"),
    ({"encoding": "motions", "connectivity": "distance", "at_most_one": "pairwise"}, "bd99f83d5dfe"),
    ({"encoding": "grid", "connectivity": "layers"}, "a228117a1cad"),
]


@pytest.mark.parametrize(("record", "digest"), FIRST_RELEASE, ids=str)
def test_the_clauses_of_the_first_release(tmp_path, record, digest):
    (tmp_path / "board.txt").write_text("Jan Feb * -\n* * Mar *\n1 2 3 -\n")
    puzzle, choices = load_puzzle(tmp_path / "board.txt"), choices_from_record(record)
    questions = [
        Question(puzzle, 3),
        Question(puzzle, 3, distinct=True, no_holes=True, keep=load_set("##")),
        Question(puzzle, 2, 2, 4, fit=True),
        Question(puzzle, 2, relabel=True, max_moved=2),
        Question(puzzle, 2, maximize=True),
    ]
    lines = b"".join(WholeFormula(question, choices, ("Jan 2", "Mar 1")).dimacs.lines for question in questions)
    assert hashlib.sha256(lines).hexdigest()[:12] == digest
