"""Each claim of each kind of result is edited in turn. `verify` refuses the file, or says it did not check that."""

import copy
import json
import sqlite3
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import calsynth as api
from calsynth import Budget, Choices, InputError, JobOptions, Options, Question, check_census, load_set, verify_file
from calsynth.checking.files import CHECKS
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.model.records import load_json
from calsynth.model.result_files import KINDS, from_record
from calsynth.studies.counting import count_by_target
from calsynth.studies.ranking import difficulty_table, rank_by_tilings
from calsynth.synth.census.running import search_evidence

ROOT = Path(__file__).parent.parent
BOARD = parse_puzzle("Jan Feb Mar *\n1 2 3 4\n* * * *\n", "small")
THREE, ONE_JOB, HERE = Question(BOARD, 3), Options(jobs=1), JobOptions(jobs=1)
FAILING = ["#####", "####", "#"]
OTHER = {"kind": "checked proof", "scope": "9 pieces tiling another board", "detail": "so it is"}
SETS_TO_RANK = {name: replace(BOARD, pieces=load_set(name)) for name in ("## ## ## ## # #", "### ### ## # #")}
ELLS = load_set("###/#.. ###/#.. ###/#.. ###/#..")

RESULTS = {
    "answer": lambda: api.synthesize(THREE, ONE_JOB),
    "none": lambda: api.synthesize(Question(BOARD, 2), ONE_JOB),
    "maximum": lambda: api.synthesize(Question(BOARD, 1, maximize=True), replace(ONE_JOB, method="census")),
    "collection": lambda: api.collect(THREE, 5, ONE_JOB),
    "survey": lambda: api.survey(THREE, [1, 4, 5], jobs=1),
    "census": lambda: api.take_census(THREE, HERE),
    "fewest": lambda: api.fewest_pieces(THREE, HERE),
    "largest": lambda: api.largest_piece(BOARD),
    "runs": lambda: api.generate(THREE, 1, Options(method="grow", jobs=1)),
    "refusals": lambda: api.Refusals.load(ROOT / "results/refusing/hunt-no-flip.json"),
    "counts": lambda: count_by_target(SETS_TO_RANK["### ### ## # #"], BOARD.targets, Budget()),
    "difficulty": lambda: difficulty_table(SETS_TO_RANK, None, api.rank_sets(SETS_TO_RANK, jobs=1)),
    "tilings": lambda: rank_by_tilings(SETS_TO_RANK, None, "total", HERE),
    "comparison": lambda: api.compare({"3": THREE}, {"a": Options(method="census")}, [0, 1], jobs=HERE),
    "packings": lambda: api.pack(api.load_region("4x4"), ELLS, count=True, limit=2).as_answer(),
    "no packing": lambda: api.pack(api.load_region("1x16"), ELLS).as_answer(),
    "strips": lambda: api.decompose_strip(2, ELLS),
    "no strip": lambda: api.decompose_strip(3, load_set("###/#.. ###/#.. ###/#..")),
    "sweep": lambda: api.sweep_magnified(ELLS, options=HERE),
    "regions": lambda: api.search_regions(ELLS, restarts=2, patience=3, top=2, jobs=1),
}
GONE = object()
QUESTION = [("question.pieces", 4), ("question.max_size", 4), ("question.forbidden", ["Jan 1"])]
SETS = [("sets.0", FAILING), ("sets", []), ("profiles", {"1 1 8": 1}), *QUESTION]
RANKING = [("ranking.0.pieces", ["#####", "####", "#"]), ("status", "unknown"), ("boards.0.flip", 7)]
# Each of these, alone, makes the file false.
REFUSED = {
    "answer": [
        *QUESTION,
        *[("status", "none"), ("pieces", FAILING), ("pieces", []), ("tilings.Jan 1", GONE), ("rejected", ["Jan 1"])],
        *[("unsolved", ["Jan 1"]), ("evidence", OTHER), ("value", 12), ("optimal", True), ("kind", "census")],
        *[("question.tilings", {"fewest": 50, "most": None}), ("question.max_box", [2]), ("question.max_tiny", 0)],
    ],
    "none": [("evidence", None), ("evidence", OTHER), ("question.pieces", 3), ("status", "found")],
    "maximum": [
        *[("status", "none"), ("value", 9), ("upper_bound", 0), ("upper_bound", 9), ("optimal", False)],
        *[("evidence", None), ("evidence", OTHER), ("unsolved", []), ("rejected", list(BOARD.targets))],
        *[("tilings", {}), ("pieces", ["####/####/##.."]), ("question.no_holes", True), ("question.maximize", False)],
    ],
    "collection": [*SETS, ("status", "unknown"), ("evidence", None), ("evidence", OTHER)],
    "survey": [*SETS, ("status", "unknown"), ("evidence", OTHER)],
    "census": [
        *[*SETS, ("status", "none"), ("status", "unknown"), ("largest", [4, 4]), ("missing", [4000]), ("shards", {})],
        *[("evidence", None), ("evidence", OTHER), ("evidence.kind", "checked proof"), ("evidence.kind", "argument")],
        *[("evidence.scope", OTHER["scope"]), ("evidence.detail", "and gave no set")],
    ],
    "fewest": [
        *[("status", "none"), ("status", "unknown"), ("at_least", 2), ("at_least", 4), ("at_most", 2)],
        *[("pieces", FAILING), ("ruled_out.2", GONE), ("ruled_out.1", OTHER), ("ruled_out.3", OTHER)],
        *[("witness.status", "none"), ("witness.pieces", FAILING), ("witness.question.required", ["Jan 1"])],
        *[("witness", None), ("evidence", OTHER), ("question.min_size", 2)],
    ],
    "largest": [
        *[("status", "none"), ("status", "unknown"), ("size", 7), ("size", 5), ("upper_bound", 5), ("upper_bound", 7)],
        *[("pieces.0", "######"), ("pieces.0", "##"), ("evidence", None), ("evidence", OTHER), ("witness", None)],
        *[("witness.question.required", ["Jan 1"]), ("refuted.status", "unknown"), ("refuted.question.fit", False)],
    ],
    "runs": [("endings.0", ["#####", "####", "#"]), ("profiles", {}), ("question.keep", ["####/####"])],
    "refusals": [("status", "unknown"), ("refusers.0.rejected", ["Jan 1"]), ("counts", [7, 8])],
    "counts": [("total", 1), ("counts.Jan 1", 1), ("puzzle.pieces", FAILING), ("impossible", {"Jan 1": 0})],
    "difficulty": [*RANKING, ("ranking.0.mean", 0.5), ("ranking.0.hardest", "Jan 9"), ("targets", ["Jan 1"])],
    "tilings": [*RANKING, ("ranking.0.total", 1), ("ranking.0.most", 10**6)],
    "comparison": [
        *[("ranking.0.settled", 1), ("ranking.0.par2", 50.0), ("rows.0.status", "timeout"), ("rows.0.status", "none")],
        *[("rows.0.pieces", " ".join(FAILING)), ("rows.0.cpu_seconds", 50.0), ("status", "unknown")],
    ],
    "packings": [("total", 11), ("up_to_symmetry", 1), ("status", "none"), ("packings.0", ["AABB", "AABB"] * 2)],
    "no packing": [("status", "found"), ("total", 1), ("set", ["####"] * 4)],
    "strips": [("status", "none"), ("status", "unknown"), ("length", 9), ("height", 4), ("tiling", None)],
    "no strip": [("status", "found"), ("status", "unknown"), ("evidence", OTHER), ("height", 2)],
    "sweep": [("packable", 1), ("shapes", 6), ("histogram.1000", 1), ("best.##/##.total", 11), ("status", "unknown")],
    "regions": [("best.0.total", 10**6), ("climbs", [10**6]), ("best.0.region", "####/" * 3 + "###"), ("best", [])],
}
# What no file can show, so that its check must own up to it.
ON_TRUST = {
    "maximum": "no set scores more than",
    "collection": "no set is missing",
    "survey": "no set is missing",
    "fewest": "no set has fewer than 3 pieces",
    "largest": "no piece has more than 6 cells",
    "comparison": "the times",
    "sweep": "the histogram",
}


@cache
def record_of(name):
    return json.loads(json.dumps(RESULTS[name]().record()))


def edited(record, place, value):
    inner = record = copy.deepcopy(record)
    *path, last = (0 if step == "0" else step for step in place.split("."))
    for step in path:
        inner = inner[step]
    if value is GONE:
        del inner[last]
    else:
        assert last == 0 or inner.get(last, GONE) != value, place
        inner[last] = value
    return record


@pytest.fixture
def verify(tmp_path):
    def run(record, **options):
        (tmp_path / "file.json").write_text(json.dumps(record))
        return verify_file(tmp_path / "file.json", options=HERE, **options)

    return run


def is_refused(verify, record):
    try:
        return not verify(record, sample=99).valid
    except InputError:
        return True


def test_every_kind_has_a_check_and_a_test():
    tested = {record_of(name)["kind"] for name in RESULTS}
    assert set(CHECKS) == set(KINDS) == tested | {"proofs", "cubes"}  # Those two are in tests/bounds.


@pytest.mark.parametrize("name", RESULTS)
def test_each_claim_is_checked_or_said_not_to_be(verify, name):
    record = record_of(name)
    assert list(record)[:6] == ["kind", "format", "question", "status", "evidence", "provenance"]
    assert from_record(record).record() == record and record["status"] in ("found", "none")
    verdict = verify(record, sample=99)
    assert verdict.valid and verdict.checked and verdict.in_part == (name in ON_TRUST)
    assert ON_TRUST.get(name, "") in " ".join(verdict.unchecked) and "which method ran" in verdict.unchecked[-1]
    for place, value in [*REFUSED[name], ("format", 99)]:
        assert is_refused(verify, edited(record, place, value)), (place, value)


def test_a_none_is_searched_again_where_that_is_quick(verify):
    assert verify(record_of("none")).evidence.kind == "exhaustive search"
    forged = record_of("none") | {"question": record_of("answer")["question"]}
    forged["evidence"] = OTHER | {"scope": THREE.describe()}
    assert "there is such a set" in verify(forged).problems[0]
    assert "holds a set" in verify(record_of("answer") | {"status": "none", "evidence": forged["evidence"]}).problems[0]


def test_any_other_none_is_valid_only_in_part():
    verdict = verify_file(ROOT / "results/most-dates/5-pieces-bound.json")
    assert verdict.valid and verdict.in_part and "no set scores more than 364" in verdict.unchecked[0]


def test_a_result_without_a_claim_is_not_called_valid(verify):
    with pytest.raises(InputError, match="nothing was checked"):
        verify(api.Answer(THREE, "unknown").record())


def test_a_census_without_its_set_is_caught_or_valid_only_in_part(in_process):
    census = from_record(record_of("census"))
    (holder,) = (number for number, shard in census.shards.items() if shard.sets)

    def without_set(**changes):
        shards = {**census.shards, holder: replace(census.shards[holder], sets=(), **changes)}
        forged = replace(census, status="none", sets=(), found_by=(), shards=shards)
        return replace(forged, evidence=search_evidence(forged))

    assert "gives other sets" in check_census(without_set(), 1, jobs=1).problems[0]
    without_set(branches=(0, 0, 0)).save("forged.json")
    first, *_, unchecked, _ = in_process("verify", "forged.json", "--sample", 0, "--jobs", 1).stdout.splitlines()
    assert first.startswith("valid in part: the census of 3 pieces")
    assert unchecked == f"Not checked: that no set is missing from the other {len(census.shards)} shards."
    assert in_process("verify", "forged.json", "--sample", 99, "--jobs", 1).stdout.startswith("not valid")


def test_the_check_of_a_census_resumes_but_not_for_another_record(tmp_path, monkeypatch):
    census, ledger = from_record(record_of("census")), tmp_path / "check.db"
    whole = check_census(census, 99, jobs=1, ledger=ledger)
    monkeypatch.setattr("calsynth.jobs.runs.local_outcomes", None)
    assert check_census(census, 99, jobs=1, ledger=ledger) == whole and whole.evidence
    shards = {number: replace(shard, sets=()) for number, shard in census.shards.items()}
    with pytest.raises(InputError, match="from other work"):
        check_census(replace(census, shards=shards), 99, jobs=1, ledger=ledger)


def test_a_ledger(tmp_path):
    api.take_census(THREE, JobOptions(jobs=1, ledger=tmp_path / "l.db"))
    assert verify_file(tmp_path / "l.db").in_part
    with sqlite3.connect(tmp_path / "l.db") as database:
        database.execute("UPDATE shards_2 SET result = '{}'")
    database.close()
    with pytest.raises(InputError, match="checksum"):
        verify_file(tmp_path / "l.db")


@pytest.mark.parametrize("name", ["f.cnf.xz", "f.wcnf", "f.pb.txt"])
def test_an_export(tmp_path, monkeypatch, name):
    question = Question(BOARD, 2, required=("Jan 1", "Feb 2"))
    api.export(question, tmp_path / name, Choices(encoding="motions"))
    verdict = verify_file(tmp_path / name)
    assert verdict.valid and not verdict.in_part
    with monkeypatch.context() as patch:
        patch.setattr("calsynth.encodings.freeform.motions.Motions.solves", lambda *_: None)
        api.export(question, tmp_path / name, Choices(encoding="motions"))
    assert "not those that its question" in verify_file(tmp_path / name).problems[0]


def test_the_command_says_what_it_left_unchecked(in_process, tmp_path):
    (tmp_path / "largest.json").write_text(json.dumps(record_of("largest")))
    first, checked, unchecked, *_ = in_process("verify", "largest.json").stdout.splitlines()
    assert first.startswith("valid in part: 1 piece of 6 cells") and checked.startswith("Checked: the rules")
    assert unchecked.startswith("Not checked: that no piece has more")
    (tmp_path / "other.json").write_text(json.dumps({"pieces": record_of("answer")["pieces"], "total": 5}))
    (tmp_path / "small.txt").write_text(BOARD.board_text())
    assert "Not checked: anything else" in in_process("verify", "other.json", "--puzzle", "small.txt").stdout


OLD_FILES = sorted((ROOT / "tests/model/format1").glob("*.json"))


@pytest.mark.parametrize("path", OLD_FILES, ids=lambda path: path.name)
def test_a_file_of_format_1_is_valid_and_loses_nothing(path):
    """These stand for what users have saved, so they are never edited or written again."""
    old = load_json(path, dict)
    result = from_record(old)
    new = json.loads(json.dumps(result.record()))
    assert verify_file(path, sample=1, options=HERE).valid and from_record(new) == result
    renamed = {"format", "calsynth", "prover", "fewest_pieces", "method", "uncounted"}
    assert old.keys() - new.keys() <= renamed


def test_there_is_a_file_of_format_1_of_every_kind():
    assert {load_json(path, from_record).kind for path in OLD_FILES} == set(KINDS) - {"proofs"}
