"""The solvers on the held-out boards of the ladder: `python ladder.py WORKLOAD [OTHER_PYTHON]`.

Every run has one job and a limit on its CPU time. A run that reaches the limit counts as the limit, so a ratio in our
favour is a lower bound.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from figures import children_seconds, ratio, seconds

from calsynth import JobOptions, Options, Question, compare, ladder_rungs

ENCODINGS = ("catalogue", "motions", "grid")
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


def cegar(other, limit, folder):
    """`cegar` with its default encoding, against the other's best encoding for each question."""
    for rung, count in refutations(30):
        asked = (
            f"compare --puzzle {board_file(rung, folder)} --pieces {count} --backend cnf --mode lazy --jobs 1 --json"
        )
        asked = [*asked.split(), "--run-time", str(limit), "--encoding"]
        rows = [
            json.loads(calsynth(python, *asked, encodings).stdout)["rows"]
            for python, encodings in ((other, ",".join(ENCODINGS)), (sys.executable, "auto"))
        ]
        yield rung, count, {"cegar": [min(limit, *(row["par2"] for row in own)) for own in rows]}


def exports(other, limit, folder):
    """Plain CaDiCaL on our default export of all dates, against the other's best.

    An export can do much of the work itself, so a second pair of times includes the command that writes the file.
    """
    for rung, count in refutations(24):
        asked = f"export --puzzle {board_file(rung, folder)} --pieces {count} -o {folder}/f.cnf --encoding".split()
        solving, in_all = [], []
        for python, encoding in [*((other, name) for name in ENCODINGS[:2]), (sys.executable, "auto")]:
            before = children_seconds()
            if (run := calsynth(python, *asked, encoding)).returncode and python == other:
                continue  # It refuses a formula of this size.
            run.check_returncode()
            writing = children_seconds() - before
            solving.append(refuting_time(f"{folder}/f.cnf", limit))
            in_all.append(writing + solving[-1])
        yield rung, count, {"CaDiCaL": (min(solving[:-1]), solving[-1]), "with export": (min(in_all[:-1]), in_all[-1])}


def ideas(limit):
    """Each idea switched off in turn, on four pieces, since three go too quickly to tell the ideas apart."""
    questions = {rung.name: Question(rung.puzzle, count) for rung, count in refutations(30) if count == 4}
    rows = compare(questions, IDEAS, run_time=limit, jobs=JobOptions(jobs=1)).rows
    print("| method | refuted | geometric mean |\n|---|--:|--:|")
    for name in IDEAS:
        own = [row for row in rows if row.method == name]
        mean = statistics.geometric_mean(min(limit, row.par2) for row in own)
        print(f"| {name} | {sum(row.trial.settled for row in own)} of {len(own)} | {seconds(mean)} |")


def board_file(rung, folder):
    path = Path(folder, f"{rung.name}.txt")
    path.write_text(rung.puzzle.board_text())
    return path


def calsynth(python, *arguments):
    return subprocess.run([python, "-m", "calsynth", *arguments], capture_output=True, text=True)


def refuting_time(path, limit):
    before = children_seconds()
    run = subprocess.run(["sh", "-c", f'ulimit -t {limit}; exec cadical -q -n "$0"', path], capture_output=True)
    if run.returncode == 10:
        raise SystemExit("CaDiCaL found a set where the census has none")
    return children_seconds() - before if run.returncode == 20 else limit


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=("cegar", "exports", "ideas"))
    parser.add_argument("other", nargs="?", help="the Python of the other installation")
    parser.add_argument("--seconds", type=int, default=20, help="the limit for each run")
    options = parser.parse_args()
    if options.workload == "ideas":
        return ideas(options.seconds)
    if not options.other:
        parser.error("name the other Python")
    print("| board | pieces | time of | other | this | ratio |\n|---|--:|---|--:|--:|--:|")
    workload, ratios = {"cegar": cegar, "exports": exports}[options.workload], {}
    with tempfile.TemporaryDirectory() as folder:
        for rung, count, times in workload(options.other, options.seconds, folder):
            for name, (theirs, ours) in times.items():
                ratios.setdefault(name, []).append(theirs / ours)
                cells = rung.name, count, name, seconds(theirs), seconds(ours), ratio(theirs, ours)
                print("|", " | ".join(map(str, cells)), "|", flush=True)
    for name, each in ratios.items():
        print(f"\nGeometric mean, {name}: {ratio(statistics.geometric_mean(each), 1)}")


if __name__ == "__main__":
    main()
