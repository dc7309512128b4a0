"""`verify`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from typer import Argument

from calsynth.cli.flags import DateFlags, RefusalFlags, SetFlags, TimeLimit
from calsynth.cli.output import Exit, Output
from calsynth.model.budget import Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import InputError, listing
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.synth.collecting import verify_collection
from calsynth.synth.given_sets import verify_set
from calsynth.verify import Verdict

_MOST_PROBLEMS_SHOWN = 10


def verify_command(
    given: SetFlags,
    dates: DateFlags,
    refusals: RefusalFlags,
    output: Output,
    file: Annotated[str | None, Argument(help="An answer, a collection, a set or a puzzle; the same as --set.")] = None,
    time_limit: TimeLimit = None,
) -> Exit:
    """Check an answer against its own question, or a set against a puzzle.

    An answer is checked by the tilings that it holds. Flags that change the question have its set tiled afresh.
    """
    if file is not None and given.piece_set is not None:
        raise InputError("name the set either as FILE or with --set, not both")
    given = given if file is None else replace(given, piece_set=file)
    (puzzles, stored), budget = given.load_all(), Budget(time_limit)
    unchanged = given.puzzle is None and not given.no_flip and dates.dates is None and refusals == RefusalFlags()

    def afresh(puzzle: Puzzle) -> tuple[Question, Verdict]:
        required = () if dates.dates is None else dates.targets(puzzle)
        marked = tuple(piece for piece in puzzle.pieces if piece.two_sided)
        question = Question(
            puzzle, len(puzzle.pieces), required=required, forbidden=refusals.forbidden(puzzle), keep=marked
        )
        return question, verify_set(question, puzzle.pieces, budget=budget)

    if isinstance(stored, Collection):
        if unchanged:
            return _report_many(stored.question, verify_collection(stored, budget=budget), output)
        questions, verdicts = zip(*map(afresh, puzzles), strict=True)
        return _report_many(questions[0], verdicts, output)
    if stored and unchanged:
        question, verdict = stored.question, verify_set(stored, budget=budget)
    else:
        question, verdict = afresh(puzzles[0])

    lines = [f"{'valid' if verdict.valid else 'not valid'}: {question.describe()}"]
    lines += verdict.problems[:_MOST_PROBLEMS_SHOWN]
    if len(verdict.problems) > _MOST_PROBLEMS_SHOWN:
        lines.append(f"… and {len(verdict.problems) - _MOST_PROBLEMS_SHOWN} more problems")
    solved = len(question.required) - len(verdict.unsolved)
    lines.append(f"Solved: {solved} of {len(question.required)}. Refused: {listing(verdict.rejected, 12) or 'none'}.")
    if stored and unchanged and stored.upper_bound is not None:
        lines.append(f"The upper bound of {stored.upper_bound} is the search's claim, and is not checked here.")
    record = {"unsolved": verdict.unsolved, "rejected": verdict.rejected, "problems": verdict.problems}
    output.report({"valid": verdict.valid, **record}, *lines)
    return Exit.DONE if verdict.valid else Exit.NONE


def _report_many(question: Question, verdicts: Sequence[Verdict], output: Output) -> Exit:
    """A target is listed as unsolved or rejected if it is so for any of the sets."""
    invalid = {number: verdict for number, verdict in enumerate(verdicts, 1) if not verdict.valid}
    problems = [f"set {number}: {verdict.problems[0]}" for number, verdict in invalid.items()]
    unsolved = list(dict.fromkeys(target for verdict in verdicts for target in verdict.unsolved))
    rejected = list(dict.fromkeys(target for verdict in verdicts for target in verdict.rejected))
    output.report(
        {"valid": not invalid, "unsolved": unsolved, "rejected": rejected, "problems": problems},
        f"{'not valid' if invalid else 'valid'}: {question.describe()}",
        *problems[:_MOST_PROBLEMS_SHOWN],
        f"Valid sets: {len(verdicts) - len(invalid)} of {len(verdicts)}. "
        f"Refused by any of them: {listing(rejected, 12) or 'none'}.",
    )
    return Exit.NONE if invalid else Exit.DONE
