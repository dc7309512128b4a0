"""`verify`."""

import os
from collections.abc import Iterator
from dataclasses import replace

from calsynth.cli.flags import DateFlags, RefusalFlags, RuleFlags, SetFlags, TimeLimit
from calsynth.cli.output import Exit, Output
from calsynth.model.answers import Answer
from calsynth.model.budget import Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import listing
from calsynth.model.files import located, read_text
from calsynth.model.formats import kind_of
from calsynth.model.limits import MAX_ANSWER_BYTES
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.records import parse_json
from calsynth.studies.verifying import CHECKS, FileVerdict, many_sets, one_set, verify_record
from calsynth.synth.given_sets import verify_each

_MOST_PROBLEMS_SHOWN = 10


def verify_command(
    given: SetFlags,
    dates: DateFlags,
    refusals: RefusalFlags,
    rules: RuleFlags,
    output: Output,
    time_limit: TimeLimit = None,
) -> Exit:
    """Check a stored result against its own question, or a set against a puzzle and rules.

    An answer is checked by the tilings that it holds. Flags that ask another question have its set tiled afresh.
    """
    budget, source = Budget(time_limit), given.piece_set or ""
    text = read_text(source, MAX_ANSWER_BYTES) if os.path.exists(source) and not os.path.isdir(source) else None
    with located(source):
        record = parse_json(text) if text and text.lstrip().startswith("{") else {}
        asked = (given.puzzle, given.no_flip, dates.dates, refusals, rules)
        if kind_of(record) in CHECKS and asked == (None, False, None, RefusalFlags(), RuleFlags()):
            return _report(verify_record(record, budget), output)

    def claim(puzzle: Puzzle) -> Answer:
        required = () if dates.dates is None else dates.targets(puzzle)
        puzzle.check_area(puzzle.pieces)
        fields = rules.fields(puzzle.grid)
        fields["keep"] += tuple(piece for piece in puzzle.pieces if piece.two_sided and piece not in fields["keep"])
        forbidden = refusals.forbidden(puzzle)
        return Answer(
            Question(puzzle, len(puzzle.pieces), required=required, forbidden=forbidden, **fields),
            "unknown",
            puzzle.pieces,
        )

    puzzles, stored = given.load_all(text)
    claims = list(map(claim, puzzles))
    question, verdicts = claims[0].question, verify_each(claims, budget)
    verdict = (
        many_sets(question.describe(), verdicts) if isinstance(stored, Collection) else one_set(question, verdicts[0])
    )
    if record.keys() - {"pieces"}:
        verdict = replace(verdict, unchecked=(*verdict.unchecked, "anything else that the file claims"))
    return _report(verdict, output)


def _report(verdict: FileVerdict, output: Output) -> Exit:
    keys = ("valid", "in_part", "unsolved", "rejected", "problems", "unchecked")
    output.report({key: getattr(verdict, key) for key in keys}, *_lines(verdict))
    return Exit.DONE if verdict.valid else Exit.NONE


def _lines(verdict: FileVerdict) -> Iterator[str]:
    yield f"{'not valid' if verdict.problems else 'valid in part' if verdict.in_part else 'valid'}: {verdict.subject}"
    yield from verdict.problems[:_MOST_PROBLEMS_SHOWN]
    if len(verdict.problems) > _MOST_PROBLEMS_SHOWN:
        yield f"… and {len(verdict.problems) - _MOST_PROBLEMS_SHOWN} more problems"
    yield f"{verdict.tally} Refused: {listing(verdict.rejected, 12) or 'none'}."
    yield from (f"Not checked: {claim}." for claim in verdict.unchecked)
