"""What an answer or a collection claims beyond its sets: the status, the bounds, and what the evidence is about.

That something does not exist cannot be read off a file. It is held to the rest of the file, and reported as unchecked.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from calsynth.model.answers import Answer, Evidence
from calsynth.model.collections import Collection
from calsynth.model.questions import Question
from calsynth.model.verdicts import Verdict, taken_on_trust


def answer_headline(answer: Answer) -> Verdict:
    verdict = Verdict(tuple(_answer_problems(answer)), subject=answer.question.describe())
    if answer.status == "none":
        return verdict.joined(taken_on_trust(f"that there is no such set ({answer.evidence})"))
    if _claims_bound(answer):
        return verdict.joined(taken_on_trust(f"that no set scores more than {answer.upper_bound} ({answer.evidence})"))
    if answer.value is not None and not answer.optimal:
        left_open = f"whether a set can score more than {answer.value}, which the answer leaves open"
        return verdict.joined(Verdict(unchecked=(left_open,)))
    return verdict


def collection_headline(collection: Collection) -> Verdict:
    verdict = Verdict(tuple(_collection_problems(collection)), subject=collection.question.describe())
    if evidence := collection.evidence:
        if not collection.sets:  # A survey rules out less than its question asks.
            verdict = replace(verdict, subject=evidence.scope)
        return verdict.joined(taken_on_trust(f"that no set is missing of {evidence.scope} ({evidence})"))
    return verdict


def _answer_problems(answer: Answer) -> Iterator[str]:
    question, evidence = answer.question, answer.evidence
    if answer.status == "none":
        if answer.pieces:
            yield "the status is none, but the answer holds a set"
        yield from evidence_problems(evidence, question, "the status none", exact=not question.maximize)
    elif answer.status == "found" and not answer.pieces:
        yield "the status is found, but the answer holds no set"
    elif not question.maximize:
        if evidence:
            yield f"the status is {answer.status}, but there is evidence that no set exists"
        if (answer.value, answer.upper_bound) != (None, None):
            yield "there is a value or a bound, but the question has no objective"
    elif _claims_bound(answer):
        yield from evidence_problems(evidence, question, f"the upper bound {answer.upper_bound}", exact=False)
        scope = evidence.scope.replace(question.describe(), "") if evidence else ""
        if (shown := re.search(r"more than (\d+)", scope)) and int(shown[1]) != answer.upper_bound:
            yield f"the upper bound is given as {answer.upper_bound}, but the evidence is for {shown[1]}"


def _claims_bound(answer: Answer) -> bool:
    """Whether there is an upper bound below the number of targets that count."""
    counted = answer.question.forbidden or answer.question.required
    return answer.upper_bound is not None and answer.upper_bound < len(counted)


def _collection_problems(collection: Collection) -> Iterator[str]:
    evidence, count = collection.evidence, len(collection.sets)
    if collection.status == "found" and not count:
        yield "the status is found, but there is no set"
    if collection.status == "none" or evidence:
        yield from evidence_problems(evidence, collection.question, "the status none", exact=False)
    if evidence and collection.status == "unknown":
        yield "the status is unknown, but there is evidence that no set is missing"
    listed = re.search(r", other than the (\d+) listed$", evidence.scope) if evidence else None
    if evidence and (listed or collection.status == "none") and (int(listed[1]) if listed else 0) != count:
        yield f"the evidence is for {listed[1] if listed else 'no'} sets, but {count} are listed"


def evidence_problems(evidence: Evidence | None, question: Question, claim: str, exact: bool = True) -> Iterator[str]:
    """Whether there is evidence for the claim, and it is about this question."""
    if not evidence:
        yield f"{claim} has no evidence"
    elif question.describe() not in evidence.scope or (exact and evidence.scope != question.describe()):
        yield f"the evidence for {claim} is about another question: {evidence.scope}"
