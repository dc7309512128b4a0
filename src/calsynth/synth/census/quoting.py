"""When `synth` answers from the censuses on record instead of searching."""

import shlex
from collections.abc import Generator, Iterator
from contextlib import suppress

from calsynth.model.answers import Evidence
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError
from calsynth.model.questions import Question
from calsynth.synth.census.listings import is_narrower, listings_for, listings_of
from calsynth.synth.census.recorded import ORIGIN, ListSearch
from calsynth.synth.census.records import Census
from calsynth.synth.certify import score
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options, is_left_to_us
from calsynth.synth.scheduler import Report, Source, run_methods

# Up to this many pieces, a search is as quick as reading a record.
_MOST_PIECES_SEARCHED = 2
# The most pieces of which the record has no set.
_TOO_FEW = 5
# A list that takes seconds to read, and the least time that is worth beginning with.
_LONG_LIST, _SECONDS_FOR_LONG_LIST = 7, 4.0


def quote_then_search(
    question: Question, options: Options, budget: Budget, *, every_round: bool = False, many: bool = False
) -> Generator[Report | CalsynthError | None, None, None]:
    """`run_methods`, after what the records have to say. They have no say if the user wants to see a search.

    `many` says that more than one set is wanted.
    """
    if is_left_to_us(options) and not every_round:
        # The records may not settle the question in time, so the search must have its chance.
        with suppress(OutOfTime):
            for finding in _quotations(question, options.seed, many, Budget(budget.remaining / 2)):
                yield Report(Source(ORIGIN, options.seed), finding)
    yield from run_methods(question, options, budget, every_round=every_round)


def _quotations(question: Question, seed: int, many: bool, budget: Budget) -> Iterator[Finding]:
    if question.pieces <= _TOO_FEW:
        if question.pieces > _MOST_PIECES_SEARCHED and (evidence := quoted_none(question)):
            yield Finding(ORIGIN, evidence=evidence)
        return
    is_quicker_to_search = not many and question == Question(question.puzzle, question.pieces)
    lacks_time = question.pieces == _LONG_LIST and budget.remaining < _SECONDS_FOR_LONG_LIST
    if is_quicker_to_search or lacks_time or question.missing_rules:
        return
    if listings := listings_for(question, budget):
        yield from _from_list(question, ListSearch(question, listings), seed, budget)


def _from_list(question: Question, search: ListSearch, seed: int, budget: Budget) -> Iterator[Finding]:
    if question.maximize and not search.can_rank:
        return
    answers = 0
    for pieces, _ in search.answers(budget, seed):
        answers += 1
        reached = score(question, pieces, budget=budget)
        yield Finding(ORIGIN, pieces, score=reached)
        if question.maximize:
            if evidence := search.evidence(f"none that obeys the question's rules refuses more than {reached.refused}"):
                yield Finding(ORIGIN, upper_bound=reached.refused, evidence=evidence)
            return
    if evidence := search.evidence(f"the question's rules leave {answers:,}"):
        yield Finding(ORIGIN, evidence=evidence)


def quoted_none(question: Question) -> Evidence | None:
    """Evidence that the question has too few pieces, if that follows from the record."""
    (listing,) = listings_of(_TOO_FEW)
    census = listing.heading
    if not (census.evidence and rules_out(census, question)):
        return None
    detail = (
        f"quoted from a record, not run now: there are no {census.evidence.scope}, as {census.evidence.detail}. "
        + ("Fewer pieces could be split into as many. " if question.pieces < census.question.pieces else "")
        + f"To check the record: calsynth verify {shlex.quote(str(listing.path))}"
    )
    return Evidence(census.evidence.kind, question.describe(), detail)


def rules_out(census: Census, question: Question) -> bool:
    """Whether any answer to the question would, split into enough pieces, be a set that the census did not find."""
    settled = census.question
    return (
        census.status == "none"
        and not census.largest
        and question.pieces <= settled.pieces <= settled.puzzle.area
        and is_narrower(question, settled)
    )
