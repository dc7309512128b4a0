"""Each constraint of each builder allows exactly the assignments that its definition does."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calsynth import Choices
from calsynth.backends.registry import open_solver
from calsynth.encodings.cnf import AT_MOST_ONE


def assignments(variables):
    return (
        [v * sign for v, sign in zip(variables, signs, strict=True)]
        for signs in itertools.product((1, -1), repeat=len(variables))
    )


@pytest.mark.parametrize("backend", ["cnf", "cpsat"])
@given(
    st.lists(st.tuples(st.integers(-3, 5), st.sampled_from([1, -1])), max_size=4),
    st.integers(-3, 8),
    st.integers(-3, 8),
)
def test_weighted_sums(backend, signed_weights, low, high):
    solver = open_solver(backend, None, Choices())
    excuse, *variables = solver.builder.block("x", range(1 + len(signed_weights))).values()
    terms = [(weight, sign * variable) for (weight, sign), variable in zip(signed_weights, variables, strict=True)]
    solver.builder.weighted_sum(terms, low, high, [excuse])
    for true in assignments(variables):
        holds = low <= sum(weight for weight, literal in terms if literal in true) <= high
        assert (solver.solve([-excuse, *true]).status == "sat") == holds
        assert holds or solver.solve(true).status == "sat"


@pytest.mark.parametrize("at_most_one", AT_MOST_ONE)
@pytest.mark.parametrize("size", [0, 1, 6, 10, 40])
def test_at_most_one(at_most_one, size):
    solver = open_solver("cnf", None, Choices(at_most_one=at_most_one))
    literals = [-variable for variable in solver.builder.block("x", range(size)).values()]
    solver.builder.at_most_one(literals)
    for count in range(3):
        for true in itertools.combinations(literals, count):
            assumed = [literal if literal in true else -literal for literal in literals]
            assert (solver.solve(assumed).status == "sat") == (count < 2)
