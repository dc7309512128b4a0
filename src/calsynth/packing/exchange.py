"""A packing problem as DIMACS for an outside solver, and that solver's output as a verified packing."""

import io
import os
import re
from collections.abc import Sequence
from dataclasses import replace

from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.dimacs import ClauseWriter
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.files import FilePath, compressing, located, replacing
from calsynth.model.formats import PACKING_EXPORT_FORMAT
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import Cells, Piece
from calsynth.packing.formula import ExactCover
from calsynth.packing.problem import Problem
from calsynth.packing.results import Packings

_FOREIGN = "it belongs to another formula; give the same region, set and rules as for --export"
_CHUNK_BYTES = 1 << 20


def export_packing(
    region: Puzzle,
    pieces: Sequence[Piece],
    path: FilePath,
    *,
    placed: Sequence[Cells] = (),
    loose: bool = False,
    spare: bool = False,
    time_limit: float | None = None,
) -> tuple[int, int]:
    """Writes `.cnf`, `.cnf.gz` or `.cnf.xz`, and returns the numbers of variables and clauses."""
    if not re.search(r"\.cnf(\.gz|\.xz)?$", os.fspath(path).lower()):
        raise InputError(f"a packing is exported as DIMACS, so the name {path} must end in .cnf, .cnf.gz or .cnf.xz")
    budget = Budget(time_limit)
    problem, body = _problem(region, pieces, placed, loose, spare), io.BytesIO()
    formula, variables, clauses = _written(problem, body, budget)
    comments = [
        f"Written by calsynth pack, format {PACKING_EXPORT_FORMAT}: an exact cover.",
        f"Question: is there a way of {ascii(problem.describe())[1:-1]}?",
        f"Region, on the {region.grid.name} grid: {Piece(region.cells)}",
        f"Pieces: {' '.join(map(str, pieces))}",
        *(f"Placed beforehand: {_spelled(cells)}" for cells in problem.placed),
        *([f"A further {problem.gaps} pieces of one cell stand for the cells left empty."] if problem.gaps else []),
        "Packings and models, projected on the variables named below, correspond one to one.",
        *(f"variable {variable}: a piece covers {_spelled(cells)}" for variable, cells in formula.legend()),
    ]
    header = "".join(f"c {comment}\n" for comment in comments) + f"p cnf {variables} {clauses}\n"
    with replacing(path) as scratch, open(scratch, "wb") as file, compressing(file, path) as packed:
        text = header.encode() + body.getvalue()
        for start in range(0, len(text), _CHUNK_BYTES):
            budget.check()
            packed.write(text[start : start + _CHUNK_BYTES])
    return variables, clauses


def decode_packing(
    region: Puzzle,
    pieces: Sequence[Piece],
    solver_output: FilePath,
    *,
    placed: Sequence[Cells] = (),
    loose: bool = False,
    spare: bool = False,
    time_limit: float | None = None,
) -> Packings:
    """Reads what a solver made of the formula that `export_packing` writes for the same problem."""
    from calsynth.backends.solver_output import parse_solver_output, read_solver_output  # It needs numpy.

    budget = Budget(time_limit)
    problem = _problem(region, pieces, placed, loose, spare)
    result = Packings(problem.region, problem.pieces, tuple(placed), loose=loose, spare=spare)
    formula, variables, clauses = _written(problem, io.BytesIO(), budget)
    text = read_solver_output(solver_output)
    with located(solver_output):
        output = parse_solver_output(text, variables)
        if output.counts not in (None, (variables, clauses)):
            raise InputError(_FOREIGN)
        if output.claim == "unsat":
            return result.refuted(problem, "solver's word", "an outside solver calls the exact cover unsatisfiable")
        if output.assignment is None:
            return result
        layout = formula.decode(output.true_variables(variables))
        if len(layout) != len(problem.unplaced) + problem.gaps:
            raise InputError(f"it places a piece too often, so {_FOREIGN}")
        try:
            return replace(result, status="found", tilings=(problem.tiling(layout),), found_by="outside solver")
        except CalsynthError as error:
            raise InputError(f"{error}, so {_FOREIGN}") from error


def _problem(region: Puzzle, pieces: Sequence[Piece], placed: Sequence[Cells], loose: bool, spare: bool) -> Problem:
    if loose and spare:
        raise InputError("--loose with --spare is a series of formulas, so it cannot be exported")
    return Problem(region, pieces, placed, loose, spare)


def _written(problem: Problem, file: io.BytesIO, budget: Budget) -> tuple[ExactCover, int, int]:
    builder = CnfBuilder(writer := ClauseWriter(file, progress=lambda _: budget.check()))
    formula = ExactCover(problem, builder)
    writer.flush()
    return formula, builder.variables, writer.clauses


def _spelled(cells: Cells) -> str:
    return " ".join(",".join(map(str, cell)) for cell in cells)
