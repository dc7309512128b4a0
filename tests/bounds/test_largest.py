import itertools
from dataclasses import replace

import pytest

from calsynth import Budget, InputError, Options, Question, largest_piece, load_puzzle, parse_piece, synthesize
from calsynth.bounds import largest
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.shapes import canonical_set
from calsynth.synth.local import fitting
from calsynth.testing.brute_force import answering_sets, random_puzzle

WAYS = {
    "enumerate": Options(method="enumerate"),
    "cnf": Options(encoding="motions", fallback=False, jobs=1),
    "cpsat": Options(encoding="motions", backend="cpsat", eager=True, fallback=False, jobs=1),
}


def by_brute_force(puzzle):
    sets = answering_sets(Question(puzzle, 1, fit=True))
    size = max(piece.size for (piece,) in sets)
    return size, {piece for (piece,) in sets if piece.size == size}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("grid", "flip"), [(SQUARE, False), (HEX, True), (CUBE, False)], ids=["square", "hex", "cube"])
def test_every_way_agrees_with_brute_force(way, grid, flip):
    puzzle = random_puzzle(3, cells=10, grid=grid, flip=flip)
    size, pieces = by_brute_force(puzzle)
    result = largest_piece(puzzle, options=WAYS[way])
    assert (result.status, result.size, result.refuted.question.min_size) == ("found", size, size + 1)
    assert set(result.pieces) == pieces if way == "enumerate" else set(result.pieces) <= pieces


def test_local_search_gives_only_a_lower_bound():
    puzzle = random_puzzle(3, cells=8)
    # The longer limit is for a busy machine, where the first can pass before a worker has started.
    results = (largest_piece(puzzle, options=Options(method="anneal", jobs=1, time_limit=s)) for s in (2, 20))
    result = next(result for result in results if result.fitting and result.size)
    assert (result.status, result.fitting.found_by) == ("unknown", "anneal")
    assert 1 <= result.size <= by_brute_force(puzzle)[0]


def test_cegar_takes_over_from_too_many_shapes(monkeypatch):
    monkeypatch.setattr(largest, "_MOST_SHAPES", 3)
    puzzle = random_puzzle(3, cells=10)
    assert largest_piece(puzzle).size == by_brute_force(puzzle)[0]
    with pytest.raises(InputError, match="too many shapes"):
        largest_piece(puzzle, options=Options(method="enumerate", fallback=False))


def test_a_time_limit_keeps_the_lower_bound():
    result = largest_piece(load_puzzle(), options=Options(method="enumerate", time_limit=0.3))
    assert (result.status, result.upper_bound) == ("unknown", None)
    assert result.size > 0


@pytest.mark.parametrize(
    "rules",
    [
        {"pieces": 1, "min_size": 5},
        {"pieces": 2, "min_size": 3},
        {"pieces": 3, "distinct": True, "no_holes": True},
        {"pieces": 2, "min_size": 2, "keep": (parse_piece("##/#.", SQUARE),)},
        {"pieces": 1, "required": ("a0 b0",), "forbidden": ("a1 b1",)},
    ],
    ids=str,
)
def test_local_search_finds_fitting_sets(rules):
    questions = (Question(random_puzzle(seed, cells=10), fit=True, **rules) for seed in range(20))
    question, sets = next((question, sets) for question in questions if (sets := answering_sets(question)))
    findings = itertools.takewhile(
        lambda finding: finding.stats.get("coolings", 0) < 3, fitting.search(question, Options(), Budget())
    )
    assert any(canonical_set(finding.pieces, SQUARE, True) in sets for finding in findings)
    assert synthesize(question, Options(method="anneal", jobs=1)).found_by == "anneal"


def test_local_search_ends_if_the_kept_pieces_fit_nowhere():
    question = Question(random_puzzle(0), 2, fit=True, keep=(parse_piece("#######", SQUARE),))
    assert list(fitting.search(replace(question, max_size=7), Options(), Budget())) == []


def test_command(calsynth, tmp_path):
    (tmp_path / "board.txt").write_text("Jan Feb Mar *\n* * * *\n1 2 3 4\n")
    size, pieces = by_brute_force(load_puzzle(tmp_path / "board.txt"))
    result = calsynth("bound", "largest-piece", "--puzzle", "board.txt", "--proof", "p.zip", "--json")
    assert (result.returncode, result.json["size"], set(result.json["pieces"])) == (0, size, set(map(str, pieces)))
    assert result.json["evidence"]["kind"] == "checked proof"
