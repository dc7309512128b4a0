"""Sums in unary, by a generalised totalizer."""

import itertools
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from calsynth.encodings.builder import Builder, Terms

Unary = dict[int, int]
"""For each value above zero that a sum can take, in order, the literal that says "at least this"."""


def unary_sum(builder: Builder, terms: Terms, cap: int) -> Unary:
    """All values from `cap` up count as `cap`, and no weight is negative.

    Equal weights are added up first, which keeps the partial sums few.
    """
    by_weight: dict[int, list[Unary]] = defaultdict(list)
    for weight, literal in terms:
        if weight := min(weight, cap):
            by_weight[weight].append({weight: literal})
    return _total(builder, [_total(builder, by_weight[weight], cap) for weight in sorted(by_weight)], cap)


def _total(builder: Builder, parts: Sequence[Unary], cap: int) -> Unary:
    if len(parts) < 2:
        return parts[0] if parts else {}
    left, right = _total(builder, parts[: len(parts) // 2], cap), _total(builder, parts[len(parts) // 2 :], cap)
    pairs = list(itertools.product(_steps(left), _steps(right)))
    values = sorted({min(cap, a + b) for (a, _, _), (b, _, _) in pairs} - {0})
    total = {value: builder.fresh() for value in values}
    for smaller, larger in itertools.pairwise(values):
        builder.clause([-total[larger], total[smaller]])
    for (a, below_a, above_a), (b, below_b, above_b) in pairs:
        if a + b:
            builder.clause([*below_a, *below_b, total[min(cap, a + b)]])
        if (following := bisect_right(values, a + b)) < len(values):
            builder.clause([*above_a, *above_b, -total[values[following]]])
    return total


def _steps(unary: Unary) -> list[tuple[int, list[int], list[int]]]:
    """Each value of a sum, with the literal that says "less than this" and the one that says "more", if any."""
    below = [[], *([-literal] for literal in unary.values())]
    above = [*([literal] for literal in unary.values()), []]
    return list(zip([0, *unary], below, above, strict=True))
