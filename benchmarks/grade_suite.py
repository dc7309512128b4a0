"""Brings the suite's manifest and its checked-in files up to date, or adds instances from the ladder.

    python benchmarks/grade_suite.py [--seconds LIMIT] [NAME|GRADE|FAMILY ...]
    python benchmarks/grade_suite.py --add sat,m4-d13-w5,4,motions ...

Each file that is new or has changed goes to its family's solver for LIMIT CPU seconds: CaDiCaL, RC2 or DepQBF. The
solver's verdict must agree with the known status, which comes from the census and never from a solver.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

from figures import children_seconds

from calsynth import Instance, Options, decode, export, ladder_rungs, synthesize
from calsynth.encodings.encoding import ENCODINGS
from calsynth.model.files import write_text
from calsynth.model.records import format_json, parse_json
from calsynth.studies.suite import FAMILIES, MANIFEST, checksum, suite_instances

SOLVERS = {
    "cnf": "cadical -q",
    "wcnf": f"{shlex.quote(sys.executable)} -m pysat.examples.rc2 -vv",
    "qdimacs": "depqbf --qdo",
}


def from_ladder(words):
    family, board, count, encoding = words.split(",")
    rung, count = next(rung for rung in ladder_rungs() if rung.name == board), int(count)
    asked = {"sat": {}, "maxsat": {"maximize": True}, "qbf": {"forbid": [rung.refused]}}[family]
    instance = Instance(
        file=f"{board}-{family}-{count}-{encoding}.{FAMILIES[family]}",
        status="sat",
        grade="hard",
        known="",
        question={"puzzle": board, "pieces": count, "dates": "all", **asked},
        choices={"encoding": encoding, "version": ENCODINGS[encoding].version},
    )
    if family == "maxsat":
        return replace(instance, known="The census gives the optimum.", optimum=rung.most_dates[count])
    answer = synthesize(instance.asked(), Options(method="census", jobs=1))
    if answer.status == "found":
        return replace(instance, known="The witness passes the verifier.", witness=" ".join(map(str, answer.pieces)))
    return replace(instance, status={"none": "unsat"}[answer.status], known="The census finds no set.")


def graded(instance, path, solver, limit):
    output, start = path.with_suffix(".out"), children_seconds()
    with output.open("w") as file:
        code = subprocess.run(["sh", "-c", f'ulimit -t {limit}; exec {solver} "$0"', path], stdout=file).returncode
    if code < 0:
        return replace(instance, grade="hard", cadical_seconds=None)
    seconds, answer = round(children_seconds() - start, 1), decode(path, output)
    if (answer.status, answer.value) != ({"sat": "found", "unsat": "none"}[instance.status], instance.optimum):
        raise SystemExit(f"{instance.name} is listed as {instance.status}, but the solver disagrees")
    return replace(instance, grade="seconds" if seconds < 60 else "minutes", cadical_seconds=seconds)


def refreshed(instance, limit):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, instance.file)
        written = export(instance.asked(), path, instance.encoded())
        if checksum(path) == instance.sha256:
            return instance
        if (checked_in := MANIFEST.with_name(f"{instance.file}.xz")).exists():
            export(instance.asked(), checked_in, instance.encoded())
        instance = replace(instance, variables=written.variables, clauses=written.clauses, sha256=checksum(path))
        return instance if instance.status == "open" else graded(instance, path, SOLVERS[written.format], limit)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--add", nargs="+", metavar="FAMILY,BOARD,PIECES,ENCODING")
    parser.add_argument("--seconds", type=int, default=20)
    arguments = parser.parse_args()
    for chosen in map(from_ladder, arguments.add) if arguments.add else suite_instances(arguments.names):
        new, manifest = refreshed(chosen, arguments.seconds), parse_json(MANIFEST.read_text())
        rows = {row["file"]: row for row in manifest["instances"]} | {new.file: asdict(new)}
        write_text(MANIFEST, format_json(manifest | {"instances": list(rows.values())}) + "\n")
        print(new.file, new.status, new.grade, new.clauses, new.cadical_seconds, flush=True)
