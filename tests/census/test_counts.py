"""The counts of tilings that a census can store with its sets."""

import json
from dataclasses import replace

import pytest
from ledgers import read_ledger

from calsynth import (
    InputError,
    JobOptions,
    Question,
    check_census,
    load_census,
    save_census,
    take_census,
    verify_collection,
)
from calsynth.model.budget import Budget
from calsynth.model.progress import silent
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.synth.census.counting import with_counts
from calsynth.verify import Verifier

ONE_JOB = JobOptions(jobs=1)
CALENDAR = parse_puzzle("Jan Feb Apr\n1 29 30\n31 * *\n* * -")


@pytest.fixture(scope="module")
def counted():
    return take_census(Question(CALENDAR, 5), ONE_JOB, count_tilings=True)


def test_the_counts_are_the_verifier_s(counted, tmp_path):
    for pieces, counts in zip(counted.sets, counted.counts, strict=True):
        verifier = Verifier(CALENDAR, pieces)
        real = [verifier.count(target, 10**6) for target in CALENDAR.targets]
        refused = tuple(target for target in CALENDAR.impossible if not verifier.can_tile(target))
        assert counts == (sum(real), min(real), max(real), refused)
    assert len({counts.refused for counts in counted.counts}) > 1
    save_census(counted, tmp_path / "census.json")
    assert load_census(tmp_path / "census.json").counts == counted.counts
    assert list(counted.frame().most_tilings) == [counts.most_tilings for counts in counted.counts]


def test_counting_resumes_from_the_ledger_of_the_search(counted, tmp_path):
    options = JobOptions(jobs=1, ledger=tmp_path / "ledger")
    plain = take_census(counted.question, options)
    assert plain.counts == ()
    assert take_census(counted.question, options, count_tilings=True).counts == counted.counts
    identity, no_time = read_ledger(options.ledger)[0], Budget(0)
    assert with_counts(plain, identity, options, no_time, silent).counts == counted.counts
    stopped = with_counts(plain, identity, ONE_JOB, no_time, silent)
    assert (stopped.sets, stopped.counts) == (plain.sets, ()) and "still to be counted" in stopped.note


def test_resuming_keeps_the_counts(counted):
    assert take_census(counted.question, JobOptions(time_limit=0), resume=counted).counts == counted.counts
    narrow = take_census(counted.question, ONE_JOB, largest=(1, 3), count_tilings=True)
    assert 0 < len(narrow.counts) < len(counted.counts)
    assert take_census(counted.question, ONE_JOB, resume=narrow).counts == counted.counts


def test_asking_for_counts_counts_afresh(counted):
    wrong = replace(counted, counts=tuple(each._replace(tilings=0) for each in counted.counts))
    assert take_census(counted.question, ONE_JOB, resume=wrong, count_tilings=True).counts == counted.counts


def test_the_checks_see_a_wrong_count(counted):
    *others, last = counted.counts
    wrong = replace(counted, counts=(*others, last._replace(most_tilings=last.most_tilings + 1)))
    assert check_census(counted, 1000, jobs=1).valid
    assert "the counts of" in check_census(wrong, 1000, jobs=1).problems[0]
    assert "the counts of their sets" in check_census(wrong, 0, jobs=1).unchecked[0]
    assert [verdict.valid for verdict in verify_collection(wrong)] == [True] * len(others) + [False]


@pytest.mark.parametrize("counts", [[[1, 2, 3]], [[1, 2]], [[1, 2, "3"]], [[1, 2, 3, 4]], [5], "many"])
def test_malformed_counts_are_refused(counted, counts, tmp_path):
    save_census(counted, path := tmp_path / "census.json")
    record = json.loads(path.read_text())
    path.write_text(json.dumps(record | {"counts": counts}))
    with pytest.raises(InputError, match="counts"):
        load_census(path)


def test_the_flag_for_counts(calsynth, tmp_path, counted):
    save_census(counted, tmp_path / "small.json")
    result = calsynth("census", "--puzzle", "small.json", "--pieces", 5, "--count-tilings", "--json")
    assert (result.returncode, result.json["counts"]) == (0, [counts.row() for counts in counted.counts])
