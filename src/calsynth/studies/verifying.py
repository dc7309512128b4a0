"""Checks a stored result as a whole: its sets by the verifier, and its headline against its contents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from calsynth.bounds.records import Claims, fewest_claims, largest_claims
from calsynth.model.answer_files import answer_from_record, question_from_record
from calsynth.model.answers import Answer
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.collections import Collection, collection_from_record, size_profiles
from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, located
from calsynth.model.formats import RUNS_FORMAT, kind_of
from calsynth.model.piece_text import parse_pieces
from calsynth.model.questions import Question
from calsynth.model.records import Record, check_format, disagreements, load_json, needed, optional, texts
from calsynth.model.shapes import Pieces
from calsynth.studies.generating import ending_question
from calsynth.studies.refusing import refusers_from_record, status_of
from calsynth.synth.census.checking import headline_problems
from calsynth.synth.census.records import census_from_record
from calsynth.synth.collecting import verify_collection
from calsynth.synth.given_sets import verify_each, verify_set
from calsynth.synth.headlines import answer_problems, claims_bound, collection_problems, collection_unchecked
from calsynth.verify import Verdict, wrongly_unsolved

_HISTORY = "which method ran, and the times and figures of its search"


@dataclass(frozen=True, kw_only=True)
class FileVerdict(Verdict):
    subject: str
    """What the verifier was asked."""
    tally: str
    in_part: bool = False
    """Whether the headline says that something does not exist, which no set can show."""


def verify_file(path: FilePath, *, budget: Budget = UNLIMITED) -> Verdict:
    """Checks an answer, a collection, or a file of `bound` or `generate`. `unchecked` names every claim left over."""
    return load_json(path, lambda record: verify_record(record, budget))


def verify_record(record: Record, budget: Budget) -> FileVerdict:
    if (check := CHECKS.get(kind_of(record) or "")) is None:
        raise InputError("this is not an answer, a collection, or a file of `bound` or `generate`")
    verdict = check(record, budget)
    return replace(verdict, unchecked=(*verdict.unchecked, _HISTORY))


def one_set(question: Question, verdict: Verdict) -> FileVerdict:
    tally = f"Solved: {len(question.required) - len(verdict.unsolved)} of {len(question.required)}."
    return FileVerdict(**vars(verdict), subject=question.describe(), tally=tally)


def many_sets(subject: str, verdicts: Sequence[Verdict]) -> FileVerdict:
    """A target is unsolved or rejected if it is so for any of the sets."""
    problems = [f"set {number}: {each.problems[0]}" for number, each in enumerate(verdicts, 1) if each.problems]
    return FileVerdict(
        tuple(problems),
        tuple(dict.fromkeys(target for verdict in verdicts for target in verdict.unsolved)),
        tuple(dict.fromkeys(target for verdict in verdicts for target in verdict.rejected)),
        tuple(dict.fromkeys(claim for verdict in verdicts for claim in verdict.unchecked)),
        subject=subject,
        tally=f"Valid sets: {len(verdicts) - len(problems)} of {len(verdicts)}.",
    )


def _with(verdict: FileVerdict, problems: Iterable[str], open_claims: Iterable[str] = ()) -> FileVerdict:
    open_claims = tuple(open_claims)
    return replace(
        verdict,
        problems=(*problems, *verdict.problems),
        unchecked=(*open_claims, *verdict.unchecked),
        in_part=verdict.in_part or bool(open_claims),
    )


def _no_set(result: Answer | Collection, problems: Iterable[str]) -> FileVerdict:
    if problems := tuple(problems):
        return FileVerdict(problems, (), (), subject=result.question.describe(), tally="There is no set.")
    claim = f", by {result.evidence}" if result.evidence else ""
    raise InputError(f"it holds no set, so nothing was checked: its status is {result.status}{claim}")


def _answer(record: Record, budget: Budget) -> FileVerdict:
    answer = answer_from_record(record)
    if not answer.pieces:
        return _no_set(answer, answer_problems(answer))
    implied = {"unsolved": list(answer.unsolved), "optimal": answer.optimal}
    verdict = one_set(answer.question, verify_set(answer, budget=budget))
    problems = list(disagreements(record, implied))
    if verdict.valid:
        problems += wrongly_unsolved(answer, budget)
    return _with(replace(verdict, in_part=claims_bound(answer)), problems)


def _collection(record: Record, budget: Budget) -> FileVerdict:
    collection = collection_from_record(record)
    return _sets(record, collection, collection_problems(collection), collection_unchecked(collection), budget)


def _census(record: Record, budget: Budget) -> FileVerdict:
    census = census_from_record(record)
    open_claims = ["what its shards searched, and that no set is missing; `check-census` is for that"]
    return _sets(record, census, headline_problems(census), open_claims, budget)


def _sets(
    record: Record, collection: Collection, problems: Iterable[str], open_claims: Iterable[str], budget: Budget
) -> FileVerdict:
    problems = [*problems, *disagreements(record, {"profiles": size_profiles(collection.sets)})]
    if not collection.sets:
        return _no_set(collection, problems)
    verdicts = verify_collection(collection, budget=budget)
    return _with(many_sets(collection.question.describe(), verdicts), problems, open_claims)


def _bound(record: Record, budget: Budget, claims: Callable[[Record, Answer], Claims]) -> tuple[FileVerdict, Answer]:
    if not (stored := optional(record, "witness", dict)):
        raise InputError("this bound has no witness, so it holds no set, and nothing was checked")
    with located("witness"):
        witness, verdict = answer_from_record(stored), _answer(stored, budget)
    problems, open_claims = claims(record, witness)
    if witness.status != "found" or witness.question.maximize:
        problems.append("the witness does not claim to solve every target")
    return _with(verdict, problems, open_claims), witness


def _fewest(record: Record, budget: Budget) -> FileVerdict:
    return _bound(record, budget, fewest_claims)[0]


def _largest(record: Record, budget: Budget) -> FileVerdict:
    verdict, witness = _bound(record, budget, largest_claims)
    pieces = parse_pieces(texts(record, "pieces"), witness.puzzle.grid)
    verdicts = verify_each([Answer(witness.question, "unknown", (piece,)) for piece in pieces], budget)
    problems = [
        f"listed piece {piece}: {each.problems[0]}"
        for piece, each in zip(pieces, verdicts, strict=True)
        if each.problems
    ]
    others = ["that the list holds every piece of this size"] * (len(pieces) > 1)
    return _with(replace(verdict, unchecked=(*verdict.unchecked, *others)), problems)


def _runs(record: Record, budget: Budget) -> FileVerdict:
    check_format(record, RUNS_FORMAT)
    with located("question"):
        question = question_from_record(needed(record, "question", dict))
    endings: list[Pieces] = [
        parse_pieces(texts({"ending": drawings}, "ending"), question.puzzle.grid)
        for drawings in needed(record, "endings", list)
    ]
    verdicts = verify_each([Answer(ending_question(question, each), "unknown", each) for each in endings], budget)
    subject = f"{len(endings)} sets that fit on each of {len(question.required)} targets of {question.puzzle.name}"
    verdict = many_sets(f"{subject} ({question.puzzle.flip_rule})", verdicts)
    verdict = replace(verdict, unchecked=("the number of pieces and the rules for them, which a run may not reach",))
    return _with(verdict, disagreements(record, {"profiles": size_profiles(endings)}))


def _refusals(record: Record, budget: Budget) -> FileVerdict:
    question, refusers, near_misses = refusers_from_record(record)
    sets = refusers + near_misses
    problems = [*disagreements(record, {"status": status_of(question, sets)})]
    problems += ["a refuser misses a required target"] * any(each.unsolved for each in refusers)
    problems += [
        f"set {number} is not of the kind that its list holds"
        for number, each in enumerate(sets, 1)
        if not needed(record, "fewest_pieces", int) <= len(each.pieces) <= question.pieces
        or not set(each.rejected) <= set(question.forbidden)
        or (number > len(refusers) and set(each.rejected) != set(question.forbidden))
    ]
    verdicts = verify_each([each.claim(question) for each in sets], budget)
    subject = f"what each of {len(sets)} sets solves and refuses on {question.puzzle.name}"
    return _with(many_sets(f"{subject} ({question.puzzle.flip_rule})", verdicts), problems)


CHECKS: dict[str, Callable[[Record, Budget], FileVerdict]] = {
    "answer": _answer,
    "collection": _collection,
    "census": _census,
    "fewest": _fewest,
    "largest": _largest,
    "refusals": _refusals,
    "runs": _runs,
}
