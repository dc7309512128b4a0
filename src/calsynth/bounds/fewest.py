"""The fewest pieces that a puzzle needs: synthesis from above, the census from below."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

from calsynth.jobs.runs import JobOptions
from calsynth.kernel.shapes import TooManyShapes
from calsynth.model.answers import Answer, Evidence, Provenance, Status
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question
from calsynth.model.results import Stored
from calsynth.model.stopping import stoppable
from calsynth.synth.census.running import take_census
from calsynth.synth.census.shards import METHOD, refuse_inexpressible
from calsynth.synth.certify import GRACE_SECONDS, certify_in_time
from calsynth.synth.driver import synthesize
from calsynth.synth.options import Options

_FIRST_TURN_SECONDS = 5
_EASY_PIECE_SIZE = 5


@dataclass(frozen=True)
class Fewest(Stored):
    """`found` when `witness` has `at_least` pieces, and `none` when no number of pieces will do."""

    status: Status
    at_least: int
    witness: Answer | None = None
    """The verified set with the fewest pieces seen."""
    evidence: Mapping[int, Evidence] = field(default_factory=dict)
    """Why each number of pieces that was ruled out has no set."""
    note: str | None = None
    seconds: float = 0.0
    interrupted: bool = False
    question: Question | None = None
    """With the witness's number of pieces, if there is one. None only in a file of format 1 without a witness."""
    provenance: Provenance | None = None

    kind: ClassVar[str] = "fewest"
    stored_as: ClassVar = {"evidence": "ruled_out"}

    def summary(self) -> dict[str, Any]:
        pieces = self.witness.pieces if self.witness else ()
        return {"evidence": self.evidence.get(self.at_least - 1), "at_most": len(pieces) or None, "pieces": pieces}

    def sets_to_play(self) -> Answer:
        if not self.witness:
            raise InputError("this bound has no witness, so it holds no set")
        return self.witness


def fewest_pieces(
    question: Question, options: JobOptions | None = None, *, seed: int = 0, progress: Progress = silent
) -> Fewest:
    """Answers the question for the least number of pieces, whatever `question.pieces` is.

    With a ledger, the census of k pieces uses a file of that name followed by `.k`.
    """
    refuse_inexpressible(question)
    options = options or JobOptions()
    budget = Budget(options.time_limit)
    possible = possible_counts(question)
    ruled_out: dict[int, Evidence] = {}
    witness, note = None, None
    with stoppable() as stop:
        while open_counts := [k for k in possible if k not in ruled_out and (not witness or k < len(witness.pieces))]:
            easy = question.puzzle.area // _EASY_PIECE_SIZE
            count = open_counts[-1] if witness else min(open_counts, key=lambda k: abs(k - easy))
            try:
                answer = _settle(replace(question, pieces=count), options, seed, budget, progress)
            except TooManyShapes as error:
                note = str(error)
                break
            if answer.status == "found":
                witness = answer
            elif answer.evidence:
                ruled_out = _by_splitting(question, count) | ruled_out | {count: answer.evidence}
    at_least = next((k for k in possible if k not in ruled_out), possible.stop)
    status: Status = "none" if at_least not in possible else "unknown"
    if witness and len(witness.pieces) == at_least:
        status = "found"
    return Fewest(
        status,
        at_least,
        witness,
        dict(sorted(ruled_out.items())),
        note or stop.note or None,
        budget.elapsed,
        stop.interrupted,
        witness.question if witness else question,
        Provenance(seed=seed, method=witness.found_by if witness else None),
    )


def possible_counts(question: Question) -> range:
    return range(max(1, len(question.keep)), question.puzzle.area // question.min_size + 1)


def _settle(question: Question, options: JobOptions, seed: int, budget: Budget, progress: Progress) -> Answer:
    """Gives synthesis and the census ever longer turns, until one of them knows."""

    def report(figures: Mapping[str, object]) -> None:
        progress({"pieces": question.pieces, **figures})

    ledger = options.ledger and Path(f"{options.ledger}.{question.pieces}")
    census = None
    turn = 0
    while True:
        seconds = min(budget.remaining, _FIRST_TURN_SECONDS * 2**turn)
        answer = synthesize(question, Options(seed=seed, jobs=options.jobs, time_limit=seconds), progress=report)
        if answer.status != "unknown":
            return answer
        try:
            if answer.interrupted:
                raise KeyboardInterrupt
            budget.check()
        except (OutOfTime, KeyboardInterrupt) as stop:
            if answer.unverified:
                stop.add_note(f"The set {' '.join(map(str, answer.pieces))} was found. {answer.note}")
            raise
        seconds = min(budget.remaining, _FIRST_TURN_SECONDS * 4**turn)
        census = take_census(
            question, replace(options, ledger=ledger, time_limit=seconds), resume=census, progress=report
        )
        if census.sets:
            return certify_in_time(question, census.sets[0], METHOD, budget=Budget(budget.remaining + GRACE_SECONDS))
        if census.evidence:
            return Answer(question, "none", evidence=census.evidence)
        if census.interrupted:
            raise KeyboardInterrupt
        if census.error:
            raise CalsynthError(census.error)
        budget.check()
        turn += 1


def _by_splitting(question: Question, count: int) -> dict[int, Evidence]:
    """What follows from there being no set of `count` pieces, where nothing in the question forbids a split."""
    if question != Question(question.puzzle, question.pieces, max_size=question.max_size, required=question.required):
        return {}
    detail = f"splitting cells off its pieces would make a set of {count}, and there is none"
    return {k: Evidence("argument", replace(question, pieces=k).describe(), detail) for k in range(1, count)}
