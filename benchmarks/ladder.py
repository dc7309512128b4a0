"""The solvers on the held-out boards of the ladder, with each idea switched off in turn.

Every run has one job and a limit on its CPU time. A run that reaches the limit counts as the limit.
"""

import argparse
import statistics

from figures import seconds

from calsynth import JobOptions, Options, Question, compare, ladder_rungs

IDEAS = {
    "cegar": Options(method="cegar"),
    "cegar without slots": Options(method="cegar", settings={"slots": False}),
    "cegar without cubes": Options(method="cegar", guidance=False),
    "cegar, tightest date first": Options(method="cegar", pick="tight"),
    "cuts": Options(method="cuts"),
    "cuts without propagation": Options(method="cuts", settings={"propagate": False}),
    "cuts without cores": Options(method="cuts", settings={"cores": False}),
    "cuts without slots": Options(method="cuts", settings={"slots": False}),
    "census": Options(method="census"),
}


def refutations(most_cells):
    """Three and four pieces, wherever they are too few."""
    rungs = [rung for rung in ladder_rungs() if rung.held_out and rung.cells <= most_cells]
    return [(rung, count) for rung in rungs for count in (3, 4) if count < rung.fewest]


def ideas(limit):
    """On four pieces, since three go too quickly to tell the ideas apart."""
    questions = {rung.name: Question(rung.puzzle, count) for rung, count in refutations(30) if count == 4}
    rows = compare(questions, IDEAS, run_time=limit, jobs=JobOptions(jobs=1)).rows
    print("| method | refuted | geometric mean |\n|---|--:|--:|")
    for name in IDEAS:
        own = [row for row in rows if row.method == name]
        mean = statistics.geometric_mean(min(limit, row.par2) for row in own)
        print(f"| {name} | {sum(row.trial.settled for row in own)} of {len(own)} | {seconds(mean)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=20, help="the limit for each run")
    ideas(parser.parse_args().seconds)
