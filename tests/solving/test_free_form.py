"""What the encodings that invent shapes share, and questions on which the best set solves nothing."""

import hashlib
import itertools
from collections import Counter
from dataclasses import replace

import pytest

from calsynth import Choices, FreeForm, Options, Question, decode, export, load_puzzle, parse_piece, synthesize
from calsynth.backends.registry import open_solver
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.formula import Formula, build_formula
from calsynth.model.grids import HEX, SQUARE
from calsynth.model.shapes import canonical_set
from calsynth.synth.any_set import any_set
from calsynth.testing import check_encoding
from calsynth.testing.brute_force import random_puzzle, targets_by_set

BOARD = random_puzzle(1, cells=8)
DOMINO = parse_piece("##", SQUARE)
free_form = pytest.mark.parametrize("encoding", ["motions", "grid"])


@pytest.mark.parametrize(
    ("encoding", "version", "digest"),
    [("motions", 1, "1c4be034a8c4"), ("grid", 1, "aba0fb8bc55d"), ("grid", 2, "d401dce128be")],
)
def test_a_version_gives_the_same_clauses_for_good(encoding, version, digest):
    """Stored proofs and exports rest on this. The digests of version 1 are those of the first release."""
    clauses = []
    for question, symmetry_breaking in itertools.product(
        [
            Question(BOARD, 3, distinct=True, no_holes=True, keep=(DOMINO,)),
            Question(BOARD, 2, maximize=True),
            Question(BOARD, 1, min_size=3, fit=True),
            Question(random_puzzle(3, cells=5, groups=(3,), grid=HEX), 2),
        ],
        [True, False],
    ):
        choices = Choices(encoding=encoding, version=version, symmetry_breaking=symmetry_breaking)
        build_formula(CnfBuilder(lambda clause: clauses.append(list(clause))), question, choices)
    assert hashlib.sha256(str(clauses).encode()).hexdigest()[:12] == digest


@free_form
@pytest.mark.parametrize("keep", [(), (DOMINO,)])
def test_a_cut_removes_exactly_the_sets_with_its_core(encoding, keep):
    question = Question(BOARD, 3, required=BOARD.targets[:1], keep=keep)
    sets = {pieces for pieces, targets in targets_by_set(question).items() if question.required[0] in targets}
    for core in {core for pieces in sets for count in (1, 2) for core in itertools.combinations(pieces, count)}:
        solver, left = open_solver("cnf", None, Choices()), set()
        formula = Formula(solver.builder, question, Choices(encoding=encoding))
        formula.require(question.required[0])
        solver.builder.clause(formula.encoding.lacks(solver.solve().model, core))
        while (result := solver.solve()).status == "sat":
            left.add(canonical_set(formula.encoding.pieces(result.model), SQUARE, True))
            solver.builder.clause(formula.encoding.differs(result.model))
        assert left == {pieces for pieces in sets if Counter(core) - Counter(pieces)}


@free_form
def test_seven_pieces_for_every_date(encoding):
    options = Options(encoding=encoding, method="cuts", jobs=1)
    answer = synthesize(Question(load_puzzle(), 7), options)
    assert (answer.status, answer.found_by) == ("found", "cuts")


def test_cp_sat_counts_its_conflicts():
    solver = open_solver("cpsat", None, Choices())
    pigeons = [[solver.builder.fresh() for _ in range(4)] for _ in range(5)]
    for holes in pigeons:
        solver.builder.clause(holes)
    for hole in zip(*pigeons, strict=True):
        solver.builder.at_most_one(hole)
    result = solver.solve()
    assert result.status == "unsat" and result.conflicts > 0


ISLAND = "Jan Feb * *\n- - * *\n* - - -\n"
APART = "Jan Feb * - * *\n"
"""No piece of four cells even lies on it."""


@pytest.mark.parametrize("encoding", ["catalogue", "motions", "grid"])
@pytest.mark.parametrize(("board", "pieces", "least"), [(ISLAND, 2, 3), (APART, 1, 1)], ids=["island", "apart"])
def test_the_best_value_may_be_zero(tmp_path, encoding, board, pieces, least):
    (tmp_path / "board.txt").write_text(board)
    question = Question(load_puzzle(tmp_path / "board.txt"), pieces, min_size=least, maximize=True)
    for backend in "cnf", "cpsat":
        answer = synthesize(question, Options(encoding=encoding, backend=backend, fallback=False, jobs=1))
        assert (answer.status, answer.value, answer.optimal) == ("found", 0, True)


def test_an_export_without_a_model_has_the_value_zero(tmp_path):
    (tmp_path / "board.txt").write_text(ISLAND)
    (tmp_path / "out").write_text("s UNSATISFIABLE\n")
    question = Question(load_puzzle(tmp_path / "board.txt"), 2, min_size=3, maximize=True)
    export(question, tmp_path / "f.wcnf", Choices(encoding="motions"))
    answer = decode(tmp_path / "f.wcnf", tmp_path / "out")
    assert (answer.status, answer.value, answer.optimal) == ("found", 0, True)


def test_no_lawful_set_is_still_none():
    question = Question(BOARD, 4, distinct=True, maximize=True)
    assert synthesize(question, Options(encoding="motions", fallback=False, jobs=1)).status == "none"


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("keep", [(), (DOMINO,)])
def test_a_lawful_set_is_made_whenever_there_is_one(distinct, keep):
    free_polyominoes = {1: 1, 2: 1, 3: 2, 4: 5, 5: 12}
    boards = {cells: random_puzzle(0, cells=cells) for cells in (8, 11, 19)}
    for cells, count, least, most in itertools.product(boards, range(1, 6), (1, 2, 3), (3, 4, 5)):
        question = Question(boards[cells], count, least, most, distinct=distinct)
        if keep and least > 2:
            continue
        possible = any(
            sum(sizes) == cells - 2
            and (2 in sizes or not keep)
            and not (distinct and Counter(sizes) - Counter(free_polyominoes))
            for sizes in itertools.combinations_with_replacement(range(least, most + 1), count)
        )
        assert bool(any_set(replace(question, keep=keep))) == possible


@pytest.mark.parametrize(
    "rule", [{"max_box": (3,)}, {"max_arm": 0}, {"no_necks": True}, {"max_tiny": 0}, {"banned": (DOMINO,)}], ids=str
)
def test_a_lawful_set_obeys_a_maker_s_rules(rule):
    assert len(any_set(Question(load_puzzle(), 6, max_size=9, distinct=True, **rule))) == 6


def test_a_subclass_needs_only_to_place_the_pieces():
    class Placed(FreeForm):
        def design(self):
            design = self.draw_pieces()
            self.fix_area()
            return design

        def solves(self, target, unless):
            covering = {cell: [] for cell in self.question.puzzle.region(target)}
            for index, has in enumerate(self.has):
                put = [self.builder.fresh() for _ in self.motions(index)]
                self.builder.exactly_one(put, unless)
                for chosen, motion in zip(put, self.motions(index), strict=True):
                    for cell, held in has.items():
                        if motion.get(cell) in covering:
                            covering[motion[cell]].append(-self.builder.any_of([-chosen, -held]))
                        else:
                            self.builder.clause([-chosen, -held])
            for literals in covering.values():
                self.cover(literals, unless)

    assert check_encoding(Placed, boards=1) > 0
