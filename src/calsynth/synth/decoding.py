"""From an outside solver's output to a verified answer."""

import io
import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from calsynth.backends.proof_checkers import checked
from calsynth.encodings.dimacs import line_chunks
from calsynth.encodings.exports.formats import MAXSAT_FORMATS, hard_prefix
from calsynth.encodings.exports.header import Export, read_header, words_digest
from calsynth.encodings.exports.legend import Naming, NamingCnfBuilder
from calsynth.encodings.exports.opb import OpbBuilder
from calsynth.encodings.formula import Formula
from calsynth.encodings.whole import WholeFormula, reliance
from calsynth.kernel.tiling import solved_targets
from calsynth.model.answers import Answer, Evidence, EvidenceKind
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError, quote
from calsynth.model.files import FilePath, decompressing, located
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.synth.any_set import any_set
from calsynth.synth.certify import certify_in_time
from calsynth.synth.driver import synthesize
from calsynth.synth.options import Options

if TYPE_CHECKING:
    from calsynth.backends.solver_output import SolverOutput

_FOREIGN = "the model is incomplete, or belongs to another formula"
_CUBE = re.compile(rb"^[ \t]*a\s", re.MULTILINE)
_CHUNK_BYTES = 1 << 20
_DOUBT_SECONDS = 2
_ROUNDING = 1e-6
"""CP-SAT gives its bound on a whole number as a float."""


def decode(
    formula: FilePath,
    solver_output: FilePath | None = None,
    *,
    proof: FilePath | None = None,
    time_limit: float | None = None,
) -> Answer:
    """A model gives `found`. UNSAT gives `none` only if the formula was over all shapes.

    That is the solver's word, unless there is a `proof`, in DRAT or LRAT. One that is refused raises `InputError`.
    `time_limit` is for checking the proof, and raises `OutOfTime`.
    """
    clock = Budget(time_limit)
    if solver_output is None:
        if proof is None:
            raise InputError("give the solver's output, or a --proof")
        return replace(_proved(formula, proof, clock), seconds=clock.elapsed)
    export, output, cubes = _read(formula, solver_output)
    if output.claim == "unknown":
        refuted = f": its output refutes {output.cubes_refuted:,} of the {cubes:,} cubes"
        note = f"The solver did not decide the formula{refuted if cubes and output.cubes_refuted else ''}."
        note += "" if proof is None else " The proof was not read; to check it, leave out the solver's output."
        return Answer(export.question, "unknown", seconds=clock.elapsed, note=note)
    if output.claim == "unsat":
        detail = (
            f"an outside solver calls the {export.choices.encoding} formula, over all shapes, unsatisfiable. "
            f"{reliance(export.question, export.choices)}"
        )
        answer = _refuted(export, "solver's word", detail) if proof is None else _proved(formula, proof, clock)
        return replace(answer, seconds=clock.elapsed)
    with located(formula):
        design = _design(export)
    model = output.true_variables(design.design_variables)
    with located(solver_output):
        answer = _judged(export, design, model)
        if export.question.maximize:
            answer = _with_bound(answer, export, output, len(model.intersection(design.soft.values())))
    if proof is not None:
        note = "The proof was not read, since the solver found a model."
        answer = replace(answer, note=" ".join(filter(None, [answer.note, note])))
    return replace(answer, seconds=clock.elapsed)


def other_unsolved(answer: Answer) -> tuple[Target, ...]:
    """The real targets that the question did not ask about, and that the answer's set fails."""
    question = answer.question
    asked = {*question.required, *question.forbidden}
    others = [target for target in answer.puzzle.targets if target not in asked] if answer.pieces else []
    solved = set(solved_targets(answer.puzzle, answer.pieces, others, fit=question.fit)) if others else set()
    return tuple(target for target in others if target not in solved)


def _read(formula: FilePath, solver_output: FilePath) -> tuple[Export, "SolverOutput", int]:
    """Also counts the cubes. Refuses an output that does not belong to the formula, as far as that can be told."""
    # Imported here because they need numpy.
    from calsynth.backends.model_check import first_unsatisfied, highest_variable
    from calsynth.backends.solver_output import parse_solver_output, read_solver_output

    text = read_solver_output(solver_output)
    with located(formula), decompressing(formula) as file:
        export = read_header(file)
        start = file.tell()
        cubes = sum(len(_CUBE.findall(chunk)) for chunk in line_chunks(file)) if export.format == "icnf" else 0
    with located(solver_output):
        maxsat, qbf = export.format in MAXSAT_FORMATS, export.format == "qdimacs"
        if export.format == "opb":  # Its literals are written as x1 and -x1, with no closing 0.
            text, maxsat = re.sub(r"(?m)^v .*", lambda line: line[0].replace("x", ""), text), True
        output = parse_solver_output(text, export.variables, maxsat, qbf=qbf, cubes=cubes)
    if export.format == "opb" and output.cost is not None:
        output = replace(output, cost=output.cost + len(export.question.required))
    if output.counts and output.counts != (export.variables, export.clauses):
        raise InputError(
            f"{solver_output} belongs to another formula: the solver read {output.counts[0]:,} variables and "
            f"{output.counts[1]:,} clauses, but {formula} has {export.variables:,} and {export.clauses:,}"
        )
    if output.highest_variable not in (None, export.variables):
        with located(formula), decompressing(formula) as file:
            highest = highest_variable(line_chunks(file))
        if output.highest_variable != highest:
            raise InputError(
                f"{solver_output} belongs to another formula: the solver read {output.highest_variable:,} variables, "
                f"but {formula} has {highest:,}"
            )
    if output.assignment is not None and export.format not in ("qdimacs", "opb", "cpsat"):
        with located(formula), decompressing(formula) as file:
            file.seek(start)
            prefix = hard_prefix(export.question, export.format)
            clause = first_unsatisfied(line_chunks(file), output.assignment, prefix)
        if clause:
            raise InputError(f"{solver_output}: {_FOREIGN}: it does not satisfy clause {clause:,} of {formula}")
    return export, output, cubes


def _proved(formula: FilePath, proof: FilePath, budget: Budget) -> Answer:
    """The proof is checked against a formula built afresh, so nothing that the file says of itself is believed."""
    with located(formula), decompressing(formula) as file:
        export = read_header(file)
        if export.format != "cnf":
            raise InputError(f"a proof can be checked only against an export in cnf, and this is {export.format}")
        whole = WholeFormula(export.question, export.choices)
        if words_digest(line_chunks(file)) != words_digest(line_chunks(io.BytesIO(whole.dimacs.text()))):
            raise InputError("its clauses are not those that its question and its encoding give")
    with located(proof), decompressing(proof, once=True) as file:
        verdict = checked(whole.dimacs, iter(partial(file.read, _CHUNK_BYTES), b""), budget)
        if verdict.flaw:
            raise InputError(f"read as {verdict.format}, it does not refute {formula}: {verdict.flaw}")
    return _refuted(
        replace(export, restriction=whole.restriction), "checked proof", verdict.accepting(whole.description)
    )


def _judged(export: Export, design: Formula, model: frozenset[int]) -> Answer:
    question = export.question
    try:
        pieces, relabelled = design.decode(model)
        if len(pieces) != question.pieces:
            raise InputError(f"it chooses {len(pieces)} pieces")
        pieces = canonical_set(pieces, question.puzzle.grid, question.puzzle.flip)
        answer = certify_in_time(
            question, pieces, f"outside solver/{export.choices.encoding}/{export.format}", relabelled
        )
    except (CalsynthError, LookupError, ValueError) as error:  # An encoding expects a true model.
        raise InputError(f"{_FOREIGN}: it gives no lawful set ({error})") from error
    if answer.status != "found":
        raise InputError(f"{_FOREIGN}: its set does not answer the question")
    return answer


def _design(export: Export) -> Formula:
    builder: Naming
    if export.format == "cpsat":
        from calsynth.encodings.exports.cpsat_text import NamingCpSatBuilder

        builder = NamingCpSatBuilder()
    elif export.format == "opb":
        builder = OpbBuilder()
    else:
        builder = NamingCnfBuilder(at_most_one=export.choices.at_most_one)
    formula = Formula(builder, export.question, export.choices)
    if builder.design_digest(formula) != export.design:
        raise InputError(
            f"the encoding {quote(export.choices.encoding)} has changed since this export; "
            "decode it with the release that wrote it"
        )
    return formula


def _refuted(export: Export, kind: EvidenceKind, detail: str) -> Answer:
    question = export.question
    if export.restriction:
        note = f"The solver found no set, but the formula has only {export.restriction}."
        return Answer(question, "unknown", note=note)
    scope = question.describe() + (", even on one target" if question.objective == "solved" else "")
    evidence = Evidence(kind, scope, detail)
    if question.objective == "solved" and (pieces := any_set(question)):
        answer = certify_in_time(question, pieces, "construction")
        if solving := pieces if answer.value else _set_for_one_target(question):
            cause = "the solver's output is wrong, or it was given a bound on the cost"
            raise InputError(f"{cause}: {' '.join(map(str, solving))} solves a target")
        return replace(answer, upper_bound=0, evidence=evidence)
    return Answer(question, "none", evidence=evidence)


def _set_for_one_target(question: Question) -> Pieces:
    """Empty if a brief search finds none. Few rules forbid every set, so a solver's word for that deserves a test."""
    brief = Options(method="anneal", jobs=1, time_limit=_DOUBT_SECONDS)
    answer = synthesize(replace(question, maximize=False, required=question.required[:1]), brief)
    return answer.pieces if answer.status == "found" else ()


def _with_bound(answer: Answer, export: Export, output: "SolverOutput", scored: int) -> Answer:
    targets = len(export.question.required)
    if scored > (answer.value or 0):
        raise InputError(f"{_FOREIGN}: its set solves {answer.value} targets, not {scored}")
    answer = replace(answer, upper_bound=targets)
    if output.claim != "optimum" or scored == targets:
        return answer
    if output.cost_bound is not None and not output.cost_bound + _ROUNDING >= targets - scored:
        note = "The solver says OPTIMAL, but its bound has not met its objective, as happens with a gap limit."
        return replace(answer, note=note)
    if output.cost not in (None, targets - scored):
        raise InputError(f"its last cost is {output.cost}, but its last model costs {targets - scored}")
    if answer.value != scored:
        raise InputError(f"it calls {scored} targets the optimum, but its own set solves {answer.value}")
    if export.restriction:
        note = f"The solver calls this optimal among {export.restriction}; other sets may do better."
        return replace(answer, stats={"palette_upper_bound": scored}, note=note)
    scope = f"more than {scored} targets, for {export.question.describe()}"
    detail = f"an outside solver calls the {export.choices.encoding} model optimal over all shapes"
    evidence = Evidence("solver's word", scope, f"{detail}. {reliance(export.question, export.choices)}")
    return replace(answer, upper_bound=scored, evidence=evidence)
