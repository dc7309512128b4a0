"""How an answer or a collection is shown."""

from collections.abc import Iterator

from rich.text import Text

from calsynth.cli.output import Exit, Output, complain, console, exit_code
from calsynth.model.answers import Answer
from calsynth.model.collections import Collection, size_profiles
from calsynth.model.errors import counted, listing
from calsynth.render.tables import table_lines
from calsynth.render.terminal import set_text, tiling_text
from calsynth.synth.credit import unused_note
from calsynth.synth.methods import METHODS, SOLVER_METHODS

_KINDS_OF_METHOD = {
    **dict.fromkeys(METHODS.built_in, "a local search that uses no solver"),
    **dict.fromkeys(SOLVER_METHODS, "a search by a solver"),
    "census": "an exhaustive search that uses no solver",
    "record": "quoted from the census on record, and not searched for now",
}


def report_answer(answer: Answer, output: Output) -> Exit:
    if answer.error:
        complain(answer.error)
    output.report(answer, *answer_lines(answer))
    return exit_code(answer.status, answer.interrupted)


def answer_lines(answer: Answer) -> Iterator[str | Text]:
    question, puzzle = answer.question, answer.puzzle
    yield f"{answer.status}: {question.describe()}"
    if answer.status == "none":
        yield f"Evidence, after {answer.seconds:.1f} s: {answer.evidence}"
        yield from credit_lines(answer)
        return
    if answer.status == "found":
        yield f"By {answer.found_by} in {answer.seconds:.1f} s, and verified."
    else:
        ending = "Interrupted" if answer.interrupted else "The search failed" if answer.error else "Not settled"
        yield f"{ending} after {answer.seconds:.1f} s."
    yield from credit_lines(answer)
    if answer.note:
        yield answer.note
    if not answer.pieces:
        if answer.evidence and answer.upper_bound is not None:
            yield f"Targets {question.objective}: at most {answer.upper_bound}, by {answer.evidence}"
        return
    checked = not answer.unverified
    if answer.unsolved and checked:
        solved = f"{len(answer.tilings)} of {len(question.required)}"
        yield f"The best set solves {solved} targets; it fails {listing(answer.unsolved)}."
    if answer.value is not None:
        bound = "which is optimal" if answer.optimal else f"with an upper bound of {answer.upper_bound}"
        yield f"Targets {question.objective}: {answer.value}, {bound}."
        if answer.evidence:
            yield f"Evidence for the bound: {answer.evidence}"
    if answer.rejected or (question.forbidden and checked):
        yield f"It refuses {listing(answer.rejected, most=12) or 'no target'}."
    yield from ("", set_text(answer.pieces, puzzle.grid, console().width), "", " ".join(map(str, answer.pieces)))
    if answer.relabelled:
        yield from ("", answer.relabelled.board_text().rstrip("\n"))
    for target, tiling in list(answer.tilings.items())[:1]:
        yield from ("", tiling_text(puzzle, tiling, target, console().width))


def credit_lines(answer: Answer) -> Iterator[str]:
    """What kind of method did the work, so that nobody takes a local search for a solver."""
    made = answer.provenance
    if not made or not made.method:
        return
    if made.solver and made.dates is not None:
        dates = counted(made.dates, "date") if made.dates else "no date"
        formula = f"the {made.encoding} encoding; {dates} added to the formula"
        yield f"Method: {made.method}, with {made.solver} on {formula}."
    elif made.method in _KINDS_OF_METHOD:
        yield f"Method: {made.method}, {_KINDS_OF_METHOD[made.method]}."
    elif made.method in METHODS.names():
        yield f"Method: {made.method}, a plug-in."
    if made.bound_by and made.bound_by != made.method:
        yield f"The bound is by {made.bound_by}."
    if made.unused:
        yield unused_note(made.unused)


def report_collection(collection: Collection, output: Output) -> Exit:
    if collection.error:
        complain(collection.error)
    output.report(collection, "\n".join(_collection_lines(collection)))
    return exit_code(collection.status, collection.interrupted)


def _collection_lines(collection: Collection) -> Iterator[str]:
    sets = collection.sets
    refutation = collection.evidence if collection.status == "none" else None
    yield f"{collection.status}: {refutation.scope if refutation else collection.question.describe()}"
    stopped = "Interrupted" if collection.interrupted else "Stopped" if collection.status == "unknown" else "Finished"
    tally = f"{len(sets):,} distinct sets, each verified" if len(sets) > 1 else "1 verified set" if sets else "no set"
    yield f"{stopped} after {collection.seconds:.1f} s with {tally}."
    yield from filter(None, [collection.note])
    if collection.evidence:
        yield f"Evidence{' that none is missing' if sets else ''}: {collection.evidence}"
    if sets:
        yield ""
        yield from table_lines(("set", "pieces"), [(n, " ".join(map(str, pieces))) for n, pieces in enumerate(sets, 1)])
        yield ""
        yield from table_lines(("sets", "sizes"), [(count, sizes) for sizes, count in size_profiles(sets).items()])
