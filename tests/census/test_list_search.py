"""Looking sets up in a stored census of a small calendar gives what a fresh census of each question does."""

from dataclasses import replace

import pytest

from calsynth import JobOptions, Options, Question, load_set, recorded_sets, synthesize, take_census, verify_file
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.synth.census import listings

ONE_JOB = JobOptions(jobs=1)
ROWS = "Feb Apr Jun 1\n* 30 * *\n* * * 31\n* * * -"
BOARD = parse_puzzle(ROWS)
# Here a name means other cells than it does in the record.
RENAMED = parse_puzzle(ROWS.replace("Apr Jun", "Jun Apr"))
# Here the record's impossible Jun 31 is a real date.
LONGER = parse_puzzle(ROWS.replace("Jun", "Jul"))

QUESTIONS = {
    "few tilings": Question(BOARD, 6, tilings=(1, 12)),
    "many tilings": Question(BOARD, 6, tilings=(20, None)),
    "refusing": Question(BOARD, 6, forbidden=("Feb 30", "Apr 31")),
    "refusing all": Question(BOARD, 6, forbidden=BOARD.impossible),
    "keeping": Question(BOARD, 6, keep=load_set("#/# #/# .#/##")),
    "more dates": Question(BOARD, 6, required=(*BOARD.targets, "Feb 30"), tilings=(3, 40)),
    "renamed": Question(RENAMED, 6, forbidden=("Jun 31",), tilings=(1, 30)),
    "longer": Question(LONGER, 6, forbidden=("Apr 31",), tilings=(1, 30)),
}


@pytest.fixture(scope="module", autouse=True)
def small_records(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    for pieces, name in (5, "five"), (6, "six"):
        take_census(Question(BOARD, pieces), ONE_JOB, count_tilings=True).save(folder / f"{name}-pieces.json")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(listings, "FOLDER", folder)
        yield


@pytest.mark.parametrize("name", QUESTIONS)
def test_the_list_gives_the_sets_of_a_fresh_census(name):
    listed, fresh = recorded_sets(QUESTIONS[name]), take_census(QUESTIONS[name], ONE_JOB, count_tilings=True)
    assert (listed.status, listed.sets) == ("none", fresh.sets)
    assert bool(fresh.sets) == (name != "refusing all")
    has_counts = name not in ("more dates", "longer")
    assert listed.counts == (fresh.counts if has_counts else ())


def test_of_many_sets_only_what_all_refuse_is_called_refused(tmp_path):
    listed = recorded_sets(Question(BOARD, 6, forbidden=("Feb 30",)))
    assert len({each.refused for each in listed.counts}) > 1
    listed.save(tmp_path / "sets.json")
    assert verify_file(tmp_path / "sets.json").rejected == ("Feb 30",)


@pytest.mark.parametrize(("rules", "most"), [({}, 2), ({"keep": load_set("####")}, 1)], ids=["any", "with a rule"])
def test_the_most_refusals_are_quoted_from_the_counts(rules, most):
    plain = Question(BOARD, 6, **rules)
    assert most == max(len(counts.refused) for counts in take_census(plain, ONE_JOB, count_tilings=True).counts)
    question = replace(plain, forbidden=BOARD.impossible, maximize=True)
    answer = synthesize(question, Options(jobs=1))
    assert (answer.status, answer.found_by, answer.value, answer.upper_bound) == ("found", "record", most, most)
    assert answer.provenance.bound_by == "record" and "quoted from a record" in answer.evidence.detail
