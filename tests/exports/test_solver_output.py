import contextlib
import os
import random

import pytest

from calsynth.backends.solver_output import parse_solver_output
from calsynth.model.errors import InputError

MODELS = {
    "competition": ("c hello\ns SATISFIABLE\nv 1 -2\nv 3 -4\nv 0\n", False, "sat"),
    "coloured": ("\x1b[34mc hello\x1b[0m\n\x1b[1ms SATISFIABLE\x1b[0m\nv\t1 -2 3 -4 0", False, "sat"),
    "partial": ("s SATISFIABLE\nv 3 1 0\n", False, "sat"),
    "minisat": ("SAT\n1 -2 3 -4 0\n", False, "sat"),
    "glucose": ("1 -2 3 -4 0\n", False, "sat"),
    "gave up": ("o 1\nv 1010\ns OPTIMUM FOUND\ns UNKNOWN\n", True, "sat"),
    "clasp": ("c Answer: 1\nv -1 2 3 4 0\no 2\nc Answer: 2\nv 1 -2\nv 3 -4 0\no 1\ns OPTIMUM FOUND\n", True, "optimum"),
    "bits": ("o 3\nv 0000\no 1\ns OPTIMUM FOUND\nv 1010\n", True, "optimum"),
    "old maxsat": ("o 3\nv -1 -2 -3 -4\no 1\ns OPTIMUM FOUND\nv 1 -2 3 -4\n", True, "optimum"),
    "stopped": ("o 1\nv 1010\ns UNKNOWN\n", True, "sat"),
    "depqbf": ("s cnf 1 4 9\nV 1 0\nV -2 0\nV 3 0\n", False, "sat"),
    "cp-sat": ("status: FEASIBLE\nsolution: 1\nsolution: 0\nsolution: [1, 0]\nwall_time: 0.1\n", False, "sat"),
}


@pytest.mark.parametrize(("text", "maxsat", "claim"), MODELS.values(), ids=MODELS)
def test_models(text, maxsat, claim):
    output = parse_solver_output(text, 4, maxsat)
    assert (output.claim, output.true_variables(4), output.cost) == (claim, {1, 3}, 1 if maxsat else None)


def test_verdicts():
    for text in "s UNSATISFIABLE", "UNSAT", "s cnf 0 4 9", "status: INFEASIBLE":
        assert parse_solver_output(text, 4).claim == "unsat"
    for text in "s UNKNOWN", "INDET", "c UNKNOWN", "s cnf -1 4 9", "status: UNKNOWN":
        assert parse_solver_output(text, 4).claim == "unknown"
    for text in "wall_time: 0.0029\nuser_time: 0.0029", "s INDETERMINATE", "s UNSATISFIABLE\nc UNKNOWN":
        assert parse_solver_output(text, 4).claim == "unknown"
    assert parse_solver_output("status: INFEASIBLE\nwall_time: 0.0029", 4).claim == "unsat"
    assert parse_solver_output("c Unsatisfiable", 4, qbf=True).claim == "unsat"


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("s UNSATISFIABLE\n" * 3, "unsat"),
        ("c parsed 3 cubes in 0.00 seconds\ns UNSATISFIABLE\n", "unsat"),
        ("c parsed 2 cubes in 0.00 seconds\ns UNSATISFIABLE\nUNSAT", "unsat"),
        ("c parsed 2 cubes in 0.00 seconds\ns UNSATISFIABLE\n", "unknown"),
        ("s UNSATISFIABLE\nc UNKNOWN\ns UNSATISFIABLE\n", "unknown"),
        ("s UNSATISFIABLE\n" * 2, "unknown"),
        ("s UNSATISFIABLE\n", "unknown"),
        ("s UNSATISFIABLE\ns SATISFIABLE\nv 1 0\n", "sat"),
    ],
)
def test_unsat_must_account_for_every_cube(text, claim):
    assert parse_solver_output(text, 4, cubes=3).claim == claim


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "neither a verdict"),
        ("c the formula is UNSATISFIABLE, maybe\ns UNSATISFI", "neither a verdict"),
        ("c Unsatisfiable", "neither a verdict"),
        ("status: MODEL_INVALID\nwall_time: 0", "invalid"),
        ("SATISFIABLE", "minisat FORMULA RESULT"),
        ("s SATISFIABLE\nv 1 -2 3", "truncated: it stops after 3 of 4"),
        ("s SATISFIABLE\nv 1 -2 -", "line 2: the model is truncated"),
        ("s SATISFIABLE\nv 1 -2 5 0", "another formula: it sets variable 5"),
        ("s SATISFIABLE\nv 1 -1 0", "both true and false"),
        ("s SATISFIABLE\nv 1 0 2 0", "0 before its end"),
        ("s SATISFIABLE\nv 1 " + "9" * 30 + " 0", "damaged"),
        ("s SATISFIABLE\nv 1 0\ns UNSATISFIABLE", "both"),
        ("s OPTIMUM FOUND\nv 101", "truncated"),
        ("s OPTIMUM FOUND\nv 10101", "5 values for 4"),
        ("status: OPTIMAL\nsolution: [1, 0, 2, 0]", "'2' where 0 or 1"),
        ("p cnf 4 1\n1 2 0", "a formula, not"),
    ],
)
def test_errors(text, message):
    with pytest.raises(InputError, match=message):
        parse_solver_output(text, 4, maxsat="OPTIMUM" in text)


def test_a_model_that_is_cut_short_is_refused_or_unchanged():
    for name in "competition", "minisat":
        text = MODELS[name][0]
        for end in range(len(text)):
            with contextlib.suppress(InputError):
                assert parse_solver_output(text[:end], 4).true_variables(4) == {1, 3}


def test_mutated_outputs_give_a_sound_result_or_an_input_error():
    generator = random.Random(0)
    texts = [text for text, _, _ in MODELS.values()]
    parts = [
        *"\n\n  \t-+0011v.,[]\0\x0b\x1c\x85\xa0٣²\u017f",
        "9" * 19,
        "-0",
        "UN",
        "o ",
        "V ",
        "SAT\n",
        "solution: ",
        *texts,
    ]
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 3000))):
        text = generator.choice(texts)
        for _ in range(generator.randint(1, 4)):
            at = generator.randint(0, len(text))
            text = text[:at] + generator.choice(["", generator.choice(parts)]) + text[at + generator.randint(0, 3) :]
        variables = generator.choice([0, 1, 4, 4, 4, 11])
        with contextlib.suppress(InputError):
            output = parse_solver_output(text, variables, generator.random() < 0.5)
            assert (output.assignment is None) == (output.claim in ("unsat", "unknown")), text
            assert output.true_variables(99) <= set(range(1, variables + 1)), text
            assert output.claim != "unsat" or any(word in text.upper() for word in ("UNSAT", "INFEASIBLE", "CNF")), text
