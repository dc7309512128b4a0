"""Checks the results that list sets: each set by the verifier, and the headline against the contents."""

from collections.abc import Sequence
from dataclasses import replace

from calsynth.checking.options import Checking
from calsynth.model.answers import Answer
from calsynth.model.collections import Collection
from calsynth.model.errors import InputError
from calsynth.model.rule_conflicts import rules_argument
from calsynth.model.verdicts import Verdict, taken_on_trust
from calsynth.studies.generating import Runs, ending_question
from calsynth.studies.refusals import Refusals
from calsynth.synth.census.checking import check_census, headline_problems
from calsynth.synth.census.method import is_quick
from calsynth.synth.census.records import Census
from calsynth.synth.collecting import verify_collection
from calsynth.synth.driver import synthesize
from calsynth.synth.given_sets import verify_each, verify_set
from calsynth.synth.headlines import answer_headline, collection_headline
from calsynth.synth.options import Options
from calsynth.verify import wrongly_unsolved

_NOT_SEARCHED = "that no set is missing, which takes the rules that are not loaded"
_ONLY_THE_BEST = "its status is unknown: it holds the best set that was seen, which is not shown to be an answer"
NO_SET = "it holds no set, so nothing was checked"


def check_answer(answer: Answer, how: Checking) -> Verdict:
    if answer.pieces:
        verdict = verify_set(answer, budget=how.budget)
        if answer.status == "unknown" and not verdict.valid:
            return replace(verdict, problems=(_ONLY_THE_BEST, *verdict.problems))
        return verdict.joined(Verdict(tuple(wrongly_unsolved(answer, how.budget)))) if verdict.valid else verdict
    headline = _with_a_claim(answer_headline(answer), answer.status)
    if headline.valid and answer.status == "none" and (again := _none_afresh(answer, how)) is not None:
        return again
    return headline.joined(Verdict(checked=("that its evidence is about its question",)))


def _none_afresh(answer: Answer, how: Checking) -> Verdict | None:
    """By counting cells or by the census, where that is quick."""
    question = answer.question
    if question.missing_rules or not (rules_argument(question) or (is_quick(question) and not question.maximize)):
        return None
    again = synthesize(question, Options(method="census", jobs=1, time_limit=how.budget.remaining))
    if again.interrupted:
        raise KeyboardInterrupt
    how.budget.check()
    subject = f"no {question.describe()}"
    if again.status == "found":
        return Verdict((f"there is such a set: {' '.join(map(str, again.pieces))}",), subject=subject)
    if again.status == "unknown":
        return None
    checked, unchecked = f"that there is none, afresh ({again.evidence})", f"its own evidence ({answer.evidence})"
    return Verdict(subject=subject, checked=(checked,), unchecked=(unchecked,), evidence=again.evidence)


def check_collection(collection: Collection, how: Checking) -> Verdict:
    headline = collection_headline(collection)
    if not collection.sets:
        return _with_a_claim(headline, collection.status)
    return headline.joined(_of_listed_sets(collection, how))


def _of_listed_sets(collection: Collection, how: Checking) -> Verdict:
    return of_many_sets(verify_collection(collection, budget=how.budget))


def check_census_record(census: Census, how: Checking) -> Verdict:
    if census.question.missing_rules:  # Searching again without a rule would give other sets.
        return Verdict(tuple(headline_problems(census))).joined(
            _of_listed_sets(census, how), taken_on_trust(_NOT_SEARCHED)
        )
    where = replace(how.where, time_limit=how.budget.remaining)
    return check_census(census, how.sample_size, how.seed, also=how.shards, progress=how.progress, **vars(where))


def check_runs(runs: Runs, how: Checking) -> Verdict:
    if not (question := runs.question):
        raise InputError("the key 'question' is missing")
    if not runs.endings:
        raise InputError(NO_SET)
    claims = [Answer(ending_question(question, ending), "unknown", ending) for ending in runs.endings]
    subject = f"{len(claims)} sets that fit on each of {len(question.required)} targets of {question.puzzle.name}"
    about = Verdict(
        subject=f"{subject} ({question.puzzle.flip_rule})",
        unchecked=("the number of pieces and the rules for them, which a run may not reach",),
    )
    return about.joined(of_many_sets(verify_each(claims, how.budget)))


def check_refusals(refusals: Refusals, how: Checking) -> Verdict:
    question, forbidden = refusals.question, set(refusals.question.forbidden)
    sets = refusals.refusers + refusals.near_misses
    if not sets:
        raise InputError(NO_SET)
    problems = []
    for number, each in enumerate(sets, 1):
        is_refuser = number <= len(refusals.refusers)
        belongs = not each.unsolved and set(each.rejected) <= forbidden if is_refuser else {*each.rejected} == forbidden
        if not belongs or len(each.pieces) not in refusals.counts:
            problems.append(f"set {number} is not of the kind that its list holds")
    most = max((len(each.rejected) for each in refusals.refusers), default=0)
    subject = (
        f"what each of {len(sets)} sets solves and refuses on {question.puzzle.name} ({question.puzzle.flip_rule}); "
        f"the best that solves all required targets refuses {most} of {len(forbidden)}"
    )
    verdict = of_many_sets(verify_each([each.claim(question) for each in sets], how.budget))
    # A near miss refuses everything, which says nothing about the hunt.
    return Verdict(tuple(problems), subject=subject).joined(replace(verdict, rejected=()))


def of_many_sets(verdicts: Sequence[Verdict]) -> Verdict:
    """With the first problem of each set."""
    problems = [f"set {number}: {each.problems[0]}" for number, each in enumerate(verdicts, 1) if each.problems]
    checked = f"{len(verdicts):,} sets by the verifier, of which {len(verdicts) - len(problems):,} are valid"
    whole = Verdict().joined(*verdicts)
    rejected = tuple(target for target in whole.rejected if all(target in each.rejected for each in verdicts))
    return replace(whole, problems=tuple(problems), rejected=rejected, checked=(checked,))


def _with_a_claim(headline: Verdict, status: str) -> Verdict:
    """For a result without a set. It may still say that there is none, or none above a bound."""
    if headline.valid and not headline.in_part:
        raise InputError(f"it holds no set and no bound, so nothing was checked: its status is {status}")
    return replace(headline, subject=f"no {headline.subject}") if status == "none" else headline
