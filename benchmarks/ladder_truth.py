"""Works out instances/ladder.json by exhaustive search: `python benchmarks/ladder_truth.py`. It takes a few minutes.

The real board would take hours, so its row is quoted from the records in results/.
"""

from dataclasses import replace
from itertools import count
from pathlib import Path

from calsynth import Options, Question, largest_piece, load_answer, load_census, load_puzzle, synthesize
from calsynth.model.formats import LADDER_FORMAT
from calsynth.model.records import save_json

ROOT = Path(__file__).parent.parent
TUNED_ON = "m3-d9-w4 m3-d12-w4-s1 m4-d13-w5 m4-d18-w5 m6-d20-w6 m6-d21-w6-s3 m8-d20-w5 m8-d20-w6 m8-d21-w6-s2 m8-d22-w6"
HELD_OUT = "m3-d11-w4 m4-d16-w5 m6-d17-w6-s1 m5-d19-w6 m6-d22-w6-s5 m7-d23-w6 m10-d25-w6"
CENSUS = Options(method="census", jobs=1)
# An optimum or a joint question that takes longer is left out.
PATIENT = replace(CENSUS, time_limit=10)


def drawn(pieces):
    return " ".join(map(str, pieces))


def rung(name):
    puzzle = load_puzzle(name)
    fewest = next(each for k in count(1) if (each := synthesize(Question(puzzle, k), CENSUS)).status == "found")
    least, refused = len(fewest.pieces), f"Feb {len(puzzle.groups[1].labels)}"
    counts = (1, 2, 3) if len(puzzle.cells) <= 17 else (1, 2)
    most = {k: synthesize(Question(puzzle, k, maximize=True), PATIENT) for k in counts}
    joint = {k: synthesize(Question(puzzle, k, forbidden=(refused,)), PATIENT) for k in (least - 1, least)}
    return {
        "name": name,
        "cells": len(puzzle.cells),
        "held_out": name in HELD_OUT.split(),
        "fewest": least,
        "witness": drawn(fewest.pieces),
        "largest_piece": largest_piece(puzzle).size,
        "most_dates": {k: answer.value for k, answer in most.items() if answer.optimal},
        "refused": refused,
        "refusers": {k: drawn(answer.pieces) for k, answer in joint.items() if answer.status != "unknown"},
    }


def real_board():
    results = ROOT / "results"
    (six,) = load_census(results / "census/six-pieces.json").sets
    most = {k: load_answer(results / f"most-dates/{name}.json") for k, name in ((1, "1-piece"), (2, "2-pieces"))}
    return {
        "name": "m12-d31-w7",
        "cells": 43,
        "held_out": False,
        "fewest": len(six),
        "witness": drawn(six),
        "largest_piece": load_answer(results / "bounds/22-cpsat.json").pieces[0].size,
        "most_dates": {k: answer.value for k, answer in most.items() if answer.optimal},
        "refused": "Feb 30",
        "refusers": {6: "", 7: drawn(load_answer(results / "refusing/7-pieces.json").pieces)},
    }


if __name__ == "__main__":
    rungs = [*map(rung, f"{TUNED_ON} {HELD_OUT}".split()), real_board()]
    record = {"format": LADDER_FORMAT, "rungs": sorted(rungs, key=lambda each: each["cells"])}
    save_json(record, ROOT / "instances/ladder.json")
