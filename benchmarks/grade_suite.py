"""Brings the suite's manifest and its checked-in files up to date after a change to an encoding.

    python benchmarks/grade_suite.py [--seconds LIMIT] [NAME|GRADE ...]

CaDiCaL gets LIMIT CPU seconds on each CNF that has changed. Its verdict must agree with the known status.
"""

import argparse
import resource
import subprocess
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

from calsynth import decode, export
from calsynth.model.files import write_text
from calsynth.model.records import format_json, parse_json
from calsynth.studies.suite import MANIFEST, checksum, suite_instances


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def graded(instance, path, limit):
    output, start = path.with_suffix(".out"), children_seconds()
    with output.open("w") as file:
        code = subprocess.run(["sh", "-c", f'ulimit -t {limit}; exec cadical -q "$0"', path], stdout=file).returncode
    if code not in (10, 20):
        return replace(instance, grade="hard", cadical_seconds=None)
    seconds = round(children_seconds() - start, 1)
    if {10: "sat", 20: "unsat"}[code] != instance.status:
        raise SystemExit(f"{instance.name} is listed as {instance.status}, but CaDiCaL disagrees")
    decode(path, output)
    return replace(instance, grade="seconds", cadical_seconds=seconds)


def refreshed(instance, limit):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, instance.file)
        written = export(instance.asked(), path, instance.encoded())
        if checksum(path) == instance.sha256:
            return instance
        if (checked_in := MANIFEST.with_name(f"{instance.file}.xz")).exists():
            export(instance.asked(), checked_in, instance.encoded())
        instance = replace(instance, variables=written.variables, clauses=written.clauses, sha256=checksum(path))
        return graded(instance, path, limit) if written.format == "cnf" and instance.status != "open" else instance


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seconds", type=int, default=20)
    arguments = parser.parse_args()
    manifest = parse_json(MANIFEST.read_text())
    for chosen in suite_instances(arguments.names):
        new = refreshed(chosen, arguments.seconds)
        manifest["instances"] = [asdict(new) if row["file"] == new.file else row for row in manifest["instances"]]
        write_text(MANIFEST, format_json(manifest) + "\n")
        print(new.file, new.status, new.grade, new.clauses, new.cadical_seconds, flush=True)
