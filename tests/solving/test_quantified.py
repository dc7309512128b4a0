"""DepQBF on the exported formula, against brute force."""

import subprocess

import pytest
from programs import require

from calsynth import Choices, Question, decode, export
from calsynth.testing.brute_force import answering_sets, random_puzzle

BOARD, TINY = random_puzzle(1, cells=8), random_puzzle(0, cells=5, groups=(3,))


def decided(question, encoding, folder):
    export(question, folder / "f.qdimacs", Choices(encoding=encoding))
    with open(folder / "out", "w") as output:
        subprocess.run([require("depqbf"), "--qdo", folder / "f.qdimacs"], stdout=output, timeout=120)
    return decode(folder / "f.qdimacs", folder / "out")


@pytest.mark.parametrize("encoding", ["catalogue", "motions", "grid"])
@pytest.mark.parametrize("rules", [{"pieces": 1}, {"pieces": 2}, {"pieces": 1, "fit": True}], ids=str)
def test_every_encoding(tmp_path, encoding, rules):
    statuses = set()
    for required, forbidden in ("a0", "a1"), ("a1", "a2"), ("a2", "a0"):
        question = Question(TINY, required=(required,), forbidden=(forbidden,), **rules)
        answer, sets = decided(question, encoding, tmp_path), answering_sets(question)
        assert answer.pieces in sets if sets else answer.status == "none"
        statuses.add(answer.status)
    assert statuses == {"found", "none"}


@pytest.mark.parametrize(("max_moved", "status"), [(None, "found"), (0, "none")])
def test_labels_are_variables(tmp_path, max_moved, status):
    forbidden = ("a1 b0", "a1 b1")
    question = Question(BOARD, 2, required=("a0 b1", "a0 b2"), forbidden=forbidden, relabel=True, max_moved=max_moved)
    assert not answering_sets(question)
    assert decided(question, "catalogue", tmp_path).status == status
