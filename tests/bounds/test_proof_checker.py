"""The native DRAT and LRAT checkers, held to plain ones. FUZZ_ROUNDS makes the fuzzing longer."""

import itertools
import os
import random
import re
import subprocess

import pytest
from programs import require, require_lrat
from pysat.examples.genhard import PHP

from calsynth import Budget, OutOfTime
from calsynth.kernel.proofs import check_steps

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 1500))


def proof_flaw(clauses, proof, *budget):
    return check_steps(clauses, [proof], *budget).flaw


def text(steps):
    return "".join(f"{'d ' * deletes}{' '.join(map(str, [*clause, 0]))}\n" for deletes, clause in steps).encode()


def binary(steps):
    data = bytearray()
    for deletes, clause in steps:
        data += b"d" if deletes else b"a"
        for literal in [*clause, 0]:
            code = 2 * abs(literal) + (literal < 0)
            while code > 127:
                data.append(code & 127 | 128)
                code >>= 7
            data.append(code)
    return bytes(data)


def dimacs(clauses):
    return text((False, clause) for clause in clauses)


def propagate(clauses, true=()):
    """All literals that follow by unit propagation, or None on a conflict."""
    true = set(true)
    while not any(-literal in true for literal in true):
        rests = [{literal for literal in clause if -literal not in true} for clause in clauses if not clause & true]
        if set() in rests:
            return None
        if not (units := [rest for rest in rests if len(rest) == 1]):
            return true
        true = true.union(*units)
    return None


def plain_check(formula, steps):
    """True, or the number of the first bad step, or False if no contradiction is reached."""
    clauses = [set(clause) for clause in formula]

    def implied(clause):
        return propagate(clauses, {-literal for literal in clause}) is None

    for number, (deletes, clause) in enumerate(steps, 1):
        if (forced := propagate(clauses)) is None:
            return True
        if deletes:
            if set(clause) in clauses and sum(-literal not in forced for literal in set(clause)) > 1:
                clauses.remove(set(clause))
        elif implied(clause) or (
            clause and all(implied({*clause, *(other - {-clause[0]})}) for other in clauses if -clause[0] in other)
        ):
            clauses.append(set(clause))
        else:
            return number
    return propagate(clauses) is None


def native_check(formula, proof):
    flaw = proof_flaw(dimacs(formula), proof)
    return flaw is None or (flaw.startswith("step") and int(re.match(r"step (\d+)", flaw)[1]))


def satisfiable(formula, variables):
    choices = itertools.product(*([-variable, variable] for variable in range(1, variables + 1)))
    return any(all(set(clause) & set(true) for clause in formula) for true in choices)


def random_case(dice):
    """A small formula, and steps most of which are sound, over its variables and two new ones."""

    def clause(variables, length):
        return [dice.choice([-1, 1]) * dice.randint(1, variables) for _ in range(length)]

    formula = [clause(5, dice.choice([2, 3, 3, 3, 4])) for _ in range(dice.randint(6, 28))]
    steps = []
    for _ in range(14):
        if dice.random() < 0.3:
            old = dice.choice(formula + [clause for _, clause in steps])
            steps.append((True, dice.sample(old, len(old))))
        else:
            steps.append((False, clause(7, dice.choice([0, 1, 1, 2, 2, 2, 3]))))
            if type(native_check(formula, text(steps))) is int and dice.random() < 0.95:
                steps.pop()
    return formula, steps


def test_it_agrees_with_the_plain_checker_and_accepts_only_the_unsatisfiable():
    dice, outcomes = random.Random(1), set()
    for _ in range(ROUNDS // 3):
        formula, steps = random_case(dice)
        expected = plain_check(formula, steps)
        for proof in text(steps), binary(steps):
            assert repr(native_check(formula, proof)) == repr(expected), (formula, steps)
        assert not (expected is True and satisfiable(formula, 5))
        outcomes.add(expected if isinstance(expected, bool) else "bad step")
    assert outcomes == {True, False, "bad step"}


def test_a_step_that_only_rat_allows():
    formula = [[1, 2], [-1, 3], [2, 3, 4]]
    assert proof_flaw(dimacs(formula), b"-1 0") == "step 1: its clause does not follow"
    assert proof_flaw(dimacs(formula), b"2 0 c pure\n-1 0") == "the proof ends without a contradiction"


def test_a_deleted_clause_supports_nothing():
    formula = dimacs([[1, 2], [1, -2], [-1, 2], [-1, -2]])
    assert proof_flaw(formula, b"1 0\n0\n") is None
    assert proof_flaw(formula, b"d 2 1 0\n1 0\n0\n") == "step 2: its clause does not follow"


def test_deleting_a_unit_does_not_let_its_negation_in():
    assert proof_flaw(dimacs([[1]]), b"d 1 0\n-1 0\n0\n") == "step 2: its clause does not follow"


@pytest.mark.parametrize("proof", [b"1 2", b"1 x 0", b"- 0", b"99999999999 0", b"a\x02\x00a\x82", b"q\x00", b"d"])
def test_malformed_proofs_are_refused(proof):
    assert re.match(r"step \d: (the proof breaks off|it has a malformed|it neither)", proof_flaw(b"1 2 3 0", proof))


def test_mangled_proofs_never_crash_it_or_refute_the_satisfiable():
    dice = random.Random(2)
    for _ in range(ROUNDS // 20):
        formula, steps = random_case(dice)
        has_model = satisfiable(formula, 5)
        for _ in range(100):
            proof = bytearray(dice.choice([text, binary])(steps))
            for _ in range(dice.randint(1, 4)):
                at = dice.randint(0, len(proof))
                junk = dice.choice(
                    [dice.randbytes(dice.randint(0, 6)), b"-", b" 0 ", b"c", b"\xff" * 5, b" 2147483647"]
                )
                proof[at : at + dice.randint(0, 3)] = junk
            assert proof_flaw(dimacs(formula), bytes(proof)) or not has_model


def hints(clauses, true):
    """The clauses that become unit, in order, and whether the last is a conflict. Adds to `true`."""
    used = []
    while not any(-literal in true for literal in true):
        rests = ((n, {x for x in clause if -x not in true}) for n, clause in clauses.items() if not true & set(clause))
        number, rest = next(((n, rest) for n, rest in rests if len(rest) < 2), (None, None))
        if number is None:
            return used, False
        used.append(number)
        if not rest:
            break
        true |= rest
    return used, True


def lrat_of(formula, steps):
    """The additions of a DRAT proof with their hints, up to the first that has none, and whether they refute."""
    clauses, lines = dict(enumerate(formula, 1)), []
    for clause in [*(clause for deletes, clause in steps if not deletes), []]:
        used, follows = hints(clauses, true := {-literal for literal in clause})
        if clause and not follows:
            others = {n: other for n, other in clauses.items() if -clause[0] in other}
            own = {n: hints(clauses, true | {-x for x in other if x != -clause[0]}) for n, other in others.items()}
            used += [hint for n, (more, _) in own.items() for hint in (-n, *more)]
            follows = all(conflict for _, conflict in own.values())
        if follows:
            clauses[len(clauses) + 1] = clause
            lines.append((False, [len(clauses), *clause, 0, *used]))
    return lines, [] in clauses.values()


def test_lrat_is_accepted_with_the_right_hints_and_never_refutes_the_satisfiable():
    dice, outcomes = random.Random(3), set()
    for _ in range(ROUNDS // 10):
        formula, steps = random_case(dice)
        (lines, refutes), has_model = lrat_of(formula, steps), satisfiable(formula, 5)
        expected = None if refutes else "the proof ends without a contradiction"
        assert not lines or proof_flaw(dimacs(formula), text(lines)) == expected, (formula, lines)
        outcomes.add((refutes, any(hint < 0 for _, line in lines for hint in line[line.index(0) :])))
        for _ in range(40 * has_model):
            guesses = [dice.randint(-30, 40) or 1 for _ in range(dice.randint(0, 3))]
            lies = [(False, [100 + n, dice.choice([-1, 1]) * dice.randint(1, 7), 0, *guesses]) for n in range(2)]
            last = (False, [200, 0, *(dice.choice([*range(1, 30), *range(100, 102)]) for _ in range(5))])
            assert proof_flaw(dimacs(formula), dice.choice([text, binary])([*lines, *lies, last]))
    assert outcomes >= {(True, False), (False, False), (False, True)}


@pytest.mark.parametrize(
    ("proof", "flaw"),
    [
        (b"5 1 0 1 2 0\n6 0 5 3 4 0\n", None),
        (b"c hello\r\n4 d 0\r\n5 1 0 1 2 0\r\n5 d 1 2 0\r\n6 0 5 3 4 0", None),
        (b"4 d 2 0\n5 1 0 1 2 0\n", "step 2: it hints at a clause that is not there"),
        (b"5 0 1 2 3 4 0\n", "step 1: it hints at a clause that is not unit"),
        (b"5 1 0 1 0\n", "step 1: its clause does not follow"),
        (b"5 1 0 -3 1 2 0\n", "step 1: its clause does not follow"),
        (b"4 d 3 3 0\n5 1 0 0\n", "step 2: its clause does not follow"),
        (b"4 d 3 4 0\n5 1 0 0\n", "the proof ends without a contradiction"),
        (b"5 1 0 1 2 0\n6 0 5 3", "step 2: the proof breaks off"),
    ],
)
def test_lrat_step_by_step(proof, flaw):
    steps = check_steps(dimacs([[1, 2], [1, -2], [-1, 2], [-1, -2]]), [proof])
    assert (steps.format, steps.flaw) == ("LRAT", flaw)


@pytest.mark.parametrize("form", [[], ["--no-binary"]], ids=["binary", "text"])
@pytest.mark.parametrize("format", ["DRAT", "LRAT"])
def test_proofs_from_the_cadical_program(tmp_path, format, form):
    require_lrat() if format == "LRAT" else require("cadical")
    pigeons, flags = PHP(7), [*form, *["--lrat"] * (format == "LRAT")]
    pigeons.to_file(tmp_path / "pigeons.cnf")
    subprocess.run(["cadical", "-q", *flags, "pigeons.cnf", "proof"], cwd=tmp_path, capture_output=True)
    proof = (tmp_path / "proof").read_bytes()
    steps = check_steps(dimacs(pigeons.clauses), (proof[at : at + 997] for at in range(0, len(proof), 997)))
    assert (steps.format, steps.flaw) == (format, None) and len(proof) > 1 << 16
    assert proof_flaw(dimacs(pigeons.clauses[1:]), proof)
    assert proof_flaw(dimacs(pigeons.clauses), proof[: len(proof) // 2])


def test_the_time_limit_holds():
    with pytest.raises(OutOfTime):
        proof_flaw(b"1 0", b"", Budget(0))
