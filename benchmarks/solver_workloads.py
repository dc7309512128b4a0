"""What each method finds alone, with one job, in CPU seconds up to the verified set."""

import statistics

import no_solver
from figures import seconds

from calsynth import JobOptions, Options, Question, compare, load_puzzle, register_method

SEEDS, LIMIT = range(3), 30
# Methods were tuned on the first board only. Each is asked for the fewest pieces that are known to do, and one more.
BOARDS = {"dragonfjord": (7, 6), "m10-d25-w6": (7, 6), "hex43-v1": (6, 5)}


def solvers():
    """`cegar`, `cuts`, a control for `cuts` that has no solver, and annealing, on all dates."""
    register_method("no-solver", no_solver.search)
    methods = {name: Options(method=name) for name in ("cegar", "cuts", "no-solver", "anneal")}
    for board, counts in BOARDS.items():
        for count in counts:
            case = f"{board}, {count} pieces"
            for name, options in methods.items():
                yield case, name, *_times(Question(load_puzzle(board), count), options)


def _times(question, options):
    seeds = [0] if options.method == "no-solver" else SEEDS  # The control makes no random choice.
    rows = compare({"": question}, {"": options}, seeds, run_time=LIMIT, jobs=JobOptions(jobs=1)).rows
    each = ", ".join(map(_shown, (row.par2 for row in rows)))
    dates = max(row.trial.dates_used or 0 for row in rows)
    return _shown(statistics.median(row.par2 for row in rows)), "", f"{each}; at most {dates} dates in the formula"


def _shown(par2):
    return f"over {LIMIT} s" if par2 > LIMIT else seconds(par2)
