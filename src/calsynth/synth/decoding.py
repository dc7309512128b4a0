"""From an outside solver's output to a verified answer."""

from dataclasses import replace

from calsynth.encodings.dimacs import first_unsatisfied, line_chunks
from calsynth.encodings.exports.formats import MAXSAT_FORMATS, decompressing, hard_prefix
from calsynth.encodings.exports.header import Export, read_header
from calsynth.encodings.exports.legend import Naming, NamingCnfBuilder
from calsynth.encodings.formula import Formula
from calsynth.encodings.solver_output import SolverOutput, parse_solver_output
from calsynth.kernel.tiling import solved_targets
from calsynth.model.answers import Answer, Evidence
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError, quote
from calsynth.model.files import FilePath, located, read_text
from calsynth.model.limits import MAX_SOLVER_OUTPUT_BYTES
from calsynth.model.puzzles import Target
from calsynth.model.shapes import canonical_set
from calsynth.synth.judging import judge


def decode(formula: FilePath, solver_output: FilePath) -> Answer:
    """A model gives `found`. UNSAT gives `none`, on the solver's word, only if the formula was over all shapes."""
    clock = Budget()
    text = read_text(solver_output, MAX_SOLVER_OUTPUT_BYTES)
    with located(formula), decompressing(formula) as file:
        export = read_header(file)
        start = file.tell()
    with located(solver_output):
        output = parse_solver_output(text, export.variables, maxsat=export.format in MAXSAT_FORMATS)
        del text
        if output.counts not in (None, (export.variables, export.clauses)):
            raise InputError(
                f"it belongs to another formula: the solver read {output.counts} variables and clauses, "
                f"but {formula} has {export.variables, export.clauses}"
            )
    if output.assignment is None:
        return replace(_without_model(export, output), seconds=clock.elapsed)
    foreign = f"{solver_output}: the model is incomplete, or belongs to another formula"
    if export.format not in ("qdimacs", "cpsat"):
        with located(formula), decompressing(formula) as file:
            file.seek(start)
            clause = first_unsatisfied(
                line_chunks(file), output.assignment, hard_prefix(export.question, export.format)
            )
        if clause:
            raise InputError(f"{foreign}: it does not satisfy clause {clause:,} of {formula}")
    with located(formula):
        design = _design(export)
    model = output.true_variables(design.design_variables)
    try:
        pieces, relabelled = design.decode(model)
        puzzle = export.question.puzzle
        found_by = f"outside solver/{export.choices.encoding}/{export.format}"
        if len(pieces) != export.question.pieces:
            raise InputError(f"it chooses {len(pieces)} pieces")
        answer = judge(export.question, canonical_set(pieces, puzzle.grid, puzzle.flip), found_by, relabelled)
    except (CalsynthError, KeyError, ValueError) as error:  # An encoding expects a true model.
        raise InputError(f"{foreign}: it gives no lawful set ({error})") from error
    if answer.status != "found":
        raise InputError(f"{foreign}: its set does not answer the question")
    if export.question.maximize:
        scored = len(model.intersection(design.soft.values()))
        if scored > (answer.value or 0):
            raise InputError(f"{foreign}: its set solves {answer.value} targets, not {scored}")
        with located(solver_output):
            answer = _with_bound(answer, export, output, scored)
    return replace(answer, seconds=clock.elapsed)


def other_unsolved(answer: Answer) -> tuple[Target, ...]:
    """The real targets that the question did not ask about, and that the answer's set fails."""
    question = answer.question
    asked = {*question.required, *question.forbidden}
    others = [target for target in answer.puzzle.targets if target not in asked] if answer.pieces else []
    solved = set(solved_targets(answer.puzzle, answer.pieces, others, fit=question.fit)) if others else set()
    return tuple(target for target in others if target not in solved)


def _design(export: Export) -> Formula:
    builder: Naming
    if export.format == "cpsat":
        from calsynth.encodings.exports.cpsat_text import NamingCpSatBuilder

        builder = NamingCpSatBuilder()
    else:
        builder = NamingCnfBuilder(at_most_one=export.choices.at_most_one)
    formula = Formula(builder, export.question, export.choices)
    if builder.design_digest(formula) != export.design:
        raise InputError(
            f"the encoding {quote(export.choices.encoding)} has changed since this export; "
            "decode it with the release that wrote it"
        )
    return formula


def _without_model(export: Export, output: SolverOutput) -> Answer:
    question = export.question
    if output.claim == "unknown":
        return Answer(question, "unknown", stats={"note": "The solver did not decide the formula."})
    if export.restriction:
        note = f"The solver found no set, but the formula has only {export.restriction}."
        return Answer(question, "unknown", stats={"note": note})
    detail = f"an outside solver calls the {export.choices.encoding} formula, over all shapes, unsatisfiable"
    return Answer(question, "none", evidence=Evidence("solver's word", question.describe(), detail))


def _with_bound(answer: Answer, export: Export, output: SolverOutput, scored: int) -> Answer:
    targets = len(export.question.required)
    answer = replace(answer, upper_bound=targets)
    if output.claim != "optimum" or scored == targets:
        return answer
    if output.cost not in (None, targets - scored):
        raise InputError(f"its last cost is {output.cost}, but its last model costs {targets - scored}")
    if answer.value != scored:
        raise InputError(f"it calls {scored} targets the optimum, but its own set solves {answer.value}")
    if export.restriction:
        note = f"The solver calls this optimal among {export.restriction}; other sets may do better."
        return replace(answer, stats={"palette_upper_bound": scored, "note": note})
    scope = f"more than {scored} targets, for {export.question.describe()}"
    evidence = Evidence("solver's word", scope, "an outside solver calls the model optimal over all shapes")
    return replace(answer, upper_bound=scored, evidence=evidence)
