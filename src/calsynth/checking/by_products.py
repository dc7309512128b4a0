"""Checks the files that are no results, but hold work: ledgers and exported formulas."""

import contextlib
import tempfile
from pathlib import Path

from calsynth.checking.options import Checking
from calsynth.encodings.dimacs import line_chunks
from calsynth.encodings.exports.header import read_header, words_digest
from calsynth.encodings.exports.writing import export
from calsynth.jobs.ledger import Ledger
from calsynth.jobs.processes import in_child
from calsynth.model.files import FilePath, decompressing, located
from calsynth.model.verdicts import Verdict, taken_on_trust


def check_ledger(path: FilePath, how: Checking) -> Verdict:
    """Damage is raised as bad input, as it is by the command that would resume from the ledger."""
    with contextlib.closing(Ledger(path)) as ledger:
        shards = sum(len(ledger.finished(search)) for search in ledger.searches())
        subject = f"a ledger of {shards:,} shards of the work {ledger.identity.get('work')!r}"
    intact = Verdict(subject=subject, checked=("SQLite's integrity check, and the checksum of every shard",))
    return intact.joined(taken_on_trust("what the shards hold; save the result with -o, and verify that"))


def check_export(path: FilePath, how: Checking) -> Verdict:
    with located(path), decompressing(path) as file:
        stated = read_header(file)
        digest = words_digest(line_chunks(file))
    about = Verdict(subject=f"the formula of {stated.question.describe()}", checked=("its checksum",))
    if stated.format == "icnf":  # The file does not say how many cubes were asked for.
        return about.joined(taken_on_trust("that its clauses and cubes are those of its question"))
    with tempfile.TemporaryDirectory() as folder:
        again = Path(folder, "formula")
        in_child(
            lambda: export(stated.question, again, stated.choices, format=stated.format, size_limit=None), how.budget
        )
        with again.open("rb") as file:
            is_same = read_header(file).restriction == stated.restriction and words_digest(line_chunks(file)) == digest
    problems = () if is_same else ("its clauses are not those that its question and its encoding give",)
    return about.joined(Verdict(problems, checked=("its clauses, by writing them again",)))
