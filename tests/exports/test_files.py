import gzip
import io
import itertools
import lzma
import os
import re
from dataclasses import replace

import pytest
from pysat.solvers import Solver

from calsynth import Choices, InputError, Question, decode, export, load_puzzle
from calsynth.encodings.dimacs import ClauseWriter
from calsynth.encodings.exports.header import header_text
from calsynth.testing.brute_force import random_puzzle

QUESTION = Question(random_puzzle(1, cells=9), 3)


def rows(path):
    return [line.split() for line in path.read_text().splitlines() if not line.startswith("c ")]


@pytest.fixture
def unsat(tmp_path):
    (tmp_path / "out").write_text("s UNSATISFIABLE\n")
    return tmp_path / "out"


def test_the_counts_are_exact(tmp_path):
    written = export(QUESTION, tmp_path / "f.cnf", Choices(encoding="motions"))
    header, *clauses = rows(tmp_path / "f.cnf")
    assert header == ["p", "cnf", str(written.variables), str(len(clauses))]
    assert max(abs(int(word)) for clause in clauses for word in clause) == written.variables


def test_no_clause_repeats_a_variable():
    writer = ClauseWriter(file := io.BytesIO())
    for clause in [1, 1], [2, -2], [3, 4, 3], [3, 4, -3], [5, -6]:
        writer(clause)
    writer.flush()
    assert (file.getvalue(), writer.clauses) == (b"1 0\n3 4 0\n5 -6 0\n", 3)


@pytest.mark.parametrize(("name", "encoding"), [("f.icnf.gz", "catalogue"), ("f.wcnf.xz", "motions")])
def test_the_bytes_repeat_in_another_process(calsynth_process, tmp_path, name, encoding):
    (tmp_path / "board.txt").write_text("Jan Feb *\n1 2 *\n* * 3\n")
    for seed in "12":
        flags = "--puzzle", "board.txt", "--pieces", 3, "--encoding", encoding, "-o", seed + name
        assert not calsynth_process("export", *flags, env=os.environ | {"PYTHONHASHSEED": seed}).returncode
    assert (tmp_path / f"1{name}").read_bytes() == (tmp_path / f"2{name}").read_bytes()


def test_compression_changes_nothing_else(tmp_path):
    for name in "f.cnf", "f.cnf.gz", "f.cnf.xz":
        export(QUESTION, tmp_path / name)
    plain, zipped, squeezed = (path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert plain == gzip.decompress(zipped) == lzma.decompress(squeezed)


@pytest.mark.parametrize(("encoding", "count"), [("catalogue", 1), ("catalogue", 5000), ("motions", 7), ("grid", 30)])
def test_cubes_are_disjoint_and_cover_the_space(tmp_path, encoding, count):
    export(QUESTION, tmp_path / "f.icnf", Choices(encoding=encoding), cubes=count)
    cubes = [[int(word) for word in row[1:-1]] for row in rows(tmp_path / "f.icnf") if row[0] == "a"]
    assert len(cubes) == count or 4 < len(cubes) < count
    assert all(set(a).intersection(-x for x in b) for a, b in itertools.combinations(cubes[:200], 2))
    with Solver() as solver:
        solver.append_formula([-literal for literal in cube] for cube in cubes)
        assert not solver.solve()


def test_a_name_stays_in_its_comment(tmp_path, unsat):
    question = replace(QUESTION, puzzle=replace(QUESTION.puzzle, name="é\n1 0\rc " + "calsynth-kind 2 " * 20))
    export(question, tmp_path / "f.cnf")
    assert rows(tmp_path / "f.cnf")[0][0] == "p" and (tmp_path / "f.cnf").read_bytes().isascii()
    assert decode(tmp_path / "f.cnf", unsat).question.puzzle.name.startswith("é")


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("f.cnf", lambda data: data[:-40], "truncated"),
        ("f.cnf", lambda data: data + b"1 0\n-1 0\n", "changed after"),
        ("f.cnf", lambda data: data.replace(b'"pieces": 3', b'"pieces": 4'), "changed after"),
        ("f.cnf", lambda data: data[data.index(b"p cnf") :], "lost its comments"),
        ("f.cnf", lambda data: data[: data.index(b'"grid"')], "comments are truncated"),
        ("f.cnf", lambda data: data.replace(b"calsynth-format 1", b"calsynth-format 2"), "format version 2"),
        ("f.cnf.gz", lambda data: data[:-40], "truncated"),
        ("f.cnf.xz", lambda data: data[:900] + data[901:], "damaged"),
    ],
)
def test_an_unsat_is_not_credited_to_a_spoilt_file(tmp_path, unsat, name, spoil, message):
    export(QUESTION, path := tmp_path / name)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        decode(path, unsat)


@pytest.mark.parametrize("key", ["kind", "question", "choices", "restriction", "variables", "clauses", "design"])
def test_each_claim_edited_is_refused(tmp_path, unsat, key):
    export(QUESTION, own := tmp_path / "f.cnf")
    export(replace(QUESTION, pieces=2), other := tmp_path / "f.icnf", Choices(palette=1))
    lines = [re.search(f"c calsynth-{key} .*", path.read_text())[0] for path in (own, other)]
    own.write_text(own.read_text().replace(*lines))
    with pytest.raises(InputError, match="changed after"):
        decode(own, unsat)


def test_a_proof_is_not_credited_to_clauses_under_a_new_checksum(tmp_path):
    exported, body = export(QUESTION, tmp_path / "f.cnf"), b"p cnf 1 2\n1 0\n-1 0\n"
    (tmp_path / "f.cnf").write_bytes(header_text(exported, [], [body]).encode() + body)
    (tmp_path / "proof").write_text("0\n")
    with pytest.raises(InputError, match="not those that its question"):
        decode(tmp_path / "f.cnf", proof=tmp_path / "proof")


def test_windows_line_ends_do_no_harm(tmp_path, unsat):
    export(QUESTION, path := tmp_path / "f.cnf")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert decode(path, unsat).question == QUESTION


@pytest.mark.parametrize(
    ("question", "name", "message"),
    [
        (QUESTION, "f.txt", "cannot tell a format"),
        (replace(QUESTION, maximize=True), "f.cnf", "cannot state --maximize"),
        (replace(QUESTION, required=(), forbidden=("a0 b0",)), "f.cnf", "export to .qdimacs"),
        (replace(QUESTION, required=(), forbidden=("a0 b0",)), "f.wcnf", "export to .qdimacs"),
        (Question(load_puzzle(), 7), "f.cnf", "too large.*estimated"),
    ],
)
def test_a_refusal_leaves_the_old_file(tmp_path, question, name, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=message):
        export(question, tmp_path / name, Choices(encoding="catalogue"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_size_limit_gives_an_estimate(tmp_path):
    with pytest.raises(InputError, match=r"an estimated [\d,]+ clauses and [\d,]+ MB"):
        export(Question(load_puzzle(), 7), tmp_path / "f.cnf", Choices(encoding="motions"), size_limit=10)
