"""Checks the results of `bound`, and records of proofs."""

from dataclasses import replace

from calsynth.bounds.cube_proofs import CubeRecord, check_cubes
from calsynth.bounds.fewest import Fewest, possible_counts
from calsynth.bounds.largest import ENUMERATE, LargestPiece
from calsynth.bounds.proof_files import Claims
from calsynth.checking.options import Checking
from calsynth.checking.sets import check_answer
from calsynth.model.answers import Answer
from calsynth.model.errors import InputError, counted
from calsynth.model.questions import Question
from calsynth.model.rule_conflicts import rules_argument
from calsynth.model.verdicts import Verdict, taken_on_trust
from calsynth.synth.given_sets import verify_each
from calsynth.synth.headlines import answer_headline, evidence_problems


def check_fewest(fewest: Fewest, how: Checking) -> Verdict:
    witness, question = fewest.witness, fewest.question
    if not question:
        raise InputError("this bound has no witness and no question, so nothing was checked")
    counts, at_least = possible_counts(question), fewest.at_least
    at_most = len(witness.pieces) if witness else counts.stop
    problems, trusted = [], []
    status = "unknown" if at_least != at_most else "found" if witness else "none"
    if fewest.status != status:
        problems.append(f"status is given as {fewest.status}, but the rest of the file makes it {status}")
    if at_least > at_most or at_most in fewest.evidence:
        problems.append(f"it rules out {at_most} pieces, but its own set has as many")
    if witness and witness.question != question:
        problems.append("the witness is for another question")
    for count in (count for count in counts if count < min(at_least, at_most)):
        fewer, evidence = replace(question, pieces=count), fewest.evidence.get(count)
        problems += evidence_problems(evidence, fewer, f"ruling out {count} pieces")
        if evidence and not rules_argument(fewer):
            trusted = [f"that no set has fewer than {at_least} pieces (for {count}, {evidence})"]
    about = Verdict(tuple(problems)).joined(taken_on_trust(*trusted))
    if not witness:
        amount = "no number of pieces will do" if fewest.status == "none" else f"at least {counted(at_least, 'piece')}"
        return replace(about, subject=f"{amount}, of {question.demands}")
    return about.joined(_check_witness(witness, how))


def check_largest(largest: LargestPiece, how: Checking) -> Verdict:
    witness, refuted = largest.fitting, largest.refuted
    if not witness or not witness.pieces:
        raise InputError("this bound has no witness, so it holds no set, and nothing was checked")
    verdict, problems, size = _check_witness(witness, how), [], largest.size
    if witness.question != _fitting(witness, size):
        problems.append(f"the witness is for another question than whether a piece of {size} cells fits")
    others = verify_each([Answer(witness.question, "unknown", (piece,)) for piece in largest.pieces], how.budget)
    problems += [
        f"listed piece {piece}: {each.problems[0]}"
        for piece, each in zip(largest.pieces, others, strict=True)
        if each.problems
    ]
    if len(largest.pieces) > 1 or witness.found_by == ENUMERATE:
        verdict = verdict.joined(Verdict(unchecked=("that the list holds every piece of this size",)))
    if refuted:
        too_large = refuted.question.min_size
        if refuted.status != "none" or refuted.question != _fitting(witness, too_large) or too_large <= size:
            problems.append(f"the upper bound {too_large - 1} is not from a refutation of a larger piece")
        problems += answer_headline(refuted).problems
        if not rules_argument(refuted.question):
            claim = f"that no piece has more than {too_large - 1} cells ({refuted.evidence})"
            verdict = taken_on_trust(claim).joined(verdict)
    return Verdict(tuple(problems)).joined(verdict)


def check_cube_record(record: CubeRecord, how: Checking) -> Verdict:
    return check_cubes(record, how.sample, how.prover, how.where, how.budget, how.progress, how.seed)


def check_claims_alone(claims: Claims, how: Checking) -> Verdict:
    raise InputError("it lists the claims of an archive of proofs; verify the whole archive")


def _check_witness(witness: Answer, how: Checking) -> Verdict:
    if witness.status != "found" or witness.question.maximize or not witness.pieces:
        return Verdict(("the witness does not claim to solve every target",), subject=witness.question.describe())
    return check_answer(witness, how)


def _fitting(witness: Answer, size: int) -> Question:
    return Question(witness.question.puzzle, 1, max(1, size), max(1, size), witness.question.required, fit=True)
