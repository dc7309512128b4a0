"""Looks for sets that the seven-piece list should hold and does not: `python spot_check.py [SETS]`.

The sets come from two methods that neither read the list nor use the census's search.
"""

import itertools
import sys
from collections import Counter

from calsynth import Options, Question, collect, load_puzzle, recorded_sets

# The solver meets the same few sets first with most seeds.
SETS_PER_SEED = {"anneal": 1, "cuts": 100}


def different_sets(question, method):
    met = set()
    for seed in itertools.count():
        found = collect(question, SETS_PER_SEED[method], Options(method=method, seed=seed, jobs=1))
        assert set(found.found_by) == {method}
        yield from (pieces for pieces in found.sets if pieces not in met)
        met.update(found.sets)


def main(wanted):
    question = Question(load_puzzle(), 7)
    listed = set(recorded_sets(question).sets)
    for method in SETS_PER_SEED:
        sample = list(itertools.islice(different_sets(question, method), wanted))
        if missing := [pieces for pieces in sample if pieces not in listed]:
            sys.exit(f"{len(missing)} sets from {method} are not listed, such as {' '.join(map(str, missing[0]))}")
        sizes = Counter(sorted(pieces[0].size for pieces in sample))
        print(f"{method}: all {wanted} sets are listed. By largest piece: {dict(sizes)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
