"""`verify`."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from typer import Option

from calsynth.checking.files import container_of, verify_file, verify_record
from calsynth.checking.options import USUAL_SAMPLE, Checking
from calsynth.checking.sets import of_many_sets
from calsynth.cli.flags import DateFlags, OwnEncoding, RefusalFlags, RuleFlags, SetFlags, load_plug_ins, parse_rule
from calsynth.cli.output import Exit, Output, complain
from calsynth.cli.progress import live_progress
from calsynth.cli.proofs import Prover
from calsynth.jobs.runs import JobOptions
from calsynth.model.answers import Answer
from calsynth.model.budget import Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import InputError, listing
from calsynth.model.files import located, read_text
from calsynth.model.library import is_record
from calsynth.model.limits import MAX_ANSWER_BYTES
from calsynth.model.migrations import kind_of
from calsynth.model.puzzles import Puzzle
from calsynth.model.question_files import question_from_record
from calsynth.model.questions import Question
from calsynth.model.records import Record, optional, parse_json
from calsynth.model.result_files import as_json
from calsynth.model.verdicts import Verdict
from calsynth.synth.given_sets import verify_each

_MOST_PROBLEMS_SHOWN = 10
_SAMPLE_HELP = f"Repeat so many random parts.  [default: {USUAL_SAMPLE}; all of a proof by cubes]"


@dataclass(frozen=True)
class SampleFlags:
    heading: ClassVar = "Repeating a long search"

    sample: Annotated[int | None, Option(metavar="N", help=_SAMPLE_HELP)] = None
    seed: Annotated[int | None, Option(metavar="N", help="Fixes the sample.")] = None
    shard: Annotated[list[int] | None, Option(metavar="N", help="Of a census, this shard too. May be repeated.")] = None
    prover: Prover = None


def verify_command(
    given: SetFlags,
    dates: DateFlags,
    refusals: RefusalFlags,
    rules: RuleFlags,
    some: SampleFlags,
    where: JobOptions,
    output: Output,
    encoding: OwnEncoding = None,
) -> Exit:
    """Check any file that calsynth wrote, or a set against a puzzle and rules.

    A stored result is checked against its own question. Flags that ask another question have its sets tiled afresh.
    """
    budget, source = Budget(where.time_limit), given.piece_set or ""
    load_plug_ins(encoding, rules.rule)
    other_rules = refusals != RefusalFlags() or replace(rules, rule=None) != RuleFlags()
    asks_anew = given.puzzle or given.no_flip or dates.dates is not None or other_rules
    if container_of(source):
        if asks_anew:
            raise InputError(f"{source} holds no set, so it can only be checked against its own question")
        if some != SampleFlags() or where.ledger or where.scheduler:
            complain(f"the flags for repeating a long search were not used, since {source} is checked whole")
        return _report(verify_file(source, budget=budget), output)
    # The file may be a pipe, so it is read once.
    text = read_text(source, MAX_ANSWER_BYTES) if os.path.exists(source) and not os.path.isdir(source) else None
    with located(source), live_progress() as progress:
        record = parse_json(text) if text and is_record(text) else {}
        how = Checking(budget, some.sample, some.seed, tuple(some.shard or ()), some.prover, where, progress)
        is_own_question = kind_of(record) and not asks_anew and _has_rules(record, rules.rule or ())
        verdict = verify_record(record, how) if is_own_question else None
    if verdict is None:
        puzzles, stored = given.load_all(text)
        verdicts = verify_each([_claim(puzzle, dates, refusals, rules) for puzzle in puzzles], budget)
        verdict = of_many_sets(verdicts) if isinstance(stored, Collection) else verdicts[0]
        if record.keys() - {"pieces"}:
            verdict = verdict.joined(Verdict(unchecked=("anything else that the file claims",)))
    return _report(verdict, output)


def _has_rules(record: Record, texts: Sequence[str]) -> bool:
    """Whether --rule only says where the stored question's own rules are."""
    stated = optional(record, "question", dict) if texts else None
    stored = {rule.name: rule.options for rule in question_from_record(stated).rules} if stated else {}
    given = ((parse_rule(text), "=" in text) for text in texts)
    return all(
        rule.name in stored and (not with_options or rule.options == stored[rule.name]) for rule, with_options in given
    )


def _claim(puzzle: Puzzle, dates: DateFlags, refusals: RefusalFlags, rules: RuleFlags) -> Answer:
    required = () if dates.dates is None else dates.targets(puzzle)
    puzzle.check_area(puzzle.pieces)
    fields = rules.fields(puzzle.grid)
    fields["keep"] += tuple(piece for piece in puzzle.pieces if piece.two_sided and piece not in fields["keep"])
    question = Question(puzzle, len(puzzle.pieces), required=required, forbidden=refusals.forbidden(puzzle), **fields)
    return Answer(question, "unknown", puzzle.pieces)


def _report(verdict: Verdict, output: Output) -> Exit:
    output.report({"valid": verdict.valid, **as_json(verdict)}, *_lines(verdict))
    return Exit.DONE if verdict.valid else Exit.NONE


def _lines(verdict: Verdict) -> Iterator[str]:
    yield f"{'not valid' if verdict.problems else 'valid in part' if verdict.in_part else 'valid'}: {verdict.subject}"
    yield from verdict.problems[:_MOST_PROBLEMS_SHOWN]
    if len(verdict.problems) > _MOST_PROBLEMS_SHOWN:
        yield f"… and {len(verdict.problems) - _MOST_PROBLEMS_SHOWN} more problems"
    yield from (f"Checked: {claim}." for claim in verdict.checked)
    if verdict.rejected:
        yield f"Refused: {listing(verdict.rejected, 12)}."
    yield from (f"Not checked: {claim}." for claim in verdict.unchecked)
