"""Questions that the censuses on record answer."""

from dataclasses import replace

import pytest

from calsynth import (
    Budget,
    InputError,
    Options,
    OutOfTime,
    Question,
    collect,
    count_tilings,
    find_extreme,
    load_puzzle,
    load_set,
    recorded_sets,
    synthesize,
    verify_set,
)
from calsynth.model.budget import UNLIMITED
from calsynth.model.shapes import canonical_set
from calsynth.synth.census import listings, quoting
from calsynth.synth.census.sieve import Sieve
from calsynth.testing.brute_force import answering_sets, random_puzzle

SHOP = load_puzzle()
MAKER = Question(SHOP, 7, min_size=4, no_holes=True, tilings=(1, 100))
SIX = canonical_set(load_set("#####/#####/###../###.. ####/###. ###/### ###/##. ###/#.. ##/#."), SHOP.grid, True)
SMALL = random_puzzle(3, 12, (2, 2))


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr(quoting, "run_methods", lambda *_, **__: (each for each in ()))


@pytest.mark.parametrize(
    "rules",
    [
        {"distinct": True},
        {"keep": load_set("## ##")},
        {"min_size": 2, "max_box": (3, 2)},
        {"max_tiny": 1, "tiny_size": 2},
        {"forbidden": SMALL.targets[:1]},
        {"tilings": (2, None)},
        {"tilings": (2, 8)},
    ],
    ids=str,
)
def test_the_sieve_passes_what_brute_force_does(rules):
    question = Question(SMALL, 4, **rules)
    sieve, sets = Sieve(question), answering_sets(Question(SMALL, 4, required=SMALL.targets[-1:]))
    passed = {each for each in sets if all(map(question.allows_piece, each)) and sieve.passes(each, UNLIMITED)}
    expected = {pieces for pieces in answering_sets(question) if verify_set(question, pieces).valid}
    assert passed == expected and 0 < len(passed) < len(sets)


def test_a_maker_s_question_is_quoted_and_verified(no_search):
    question = replace(MAKER, tilings=(2, None))  # The verifier takes seconds to count to a hundred on each date.
    answer, other = (synthesize(question, Options(seed=seed)) for seed in (0, 1))
    assert (answer.status, answer.found_by, answer.provenance.method) == ("found", "record", "record")
    assert len(answer.tilings) == 366 and answer.pieces != other.pieces
    assert min(piece.size for piece in answer.pieces) >= 4
    assert min(count_tilings(SHOP, answer.pieces, SHOP.targets).values()) >= 2


def test_the_command_says_that_it_quotes(calsynth):
    assert "quoted from the census on record" in calsynth("synth", "--pieces", 6, "--min-size", 3).stdout


@pytest.mark.parametrize(
    ("question", "options"),
    [
        (MAKER, Options(method="anneal")),
        (MAKER, Options(fallback=False)),
        (MAKER, Options(pick="first")),
        (Question(SHOP, 7), Options()),
        (replace(MAKER, puzzle=replace(SHOP, flip=False)), Options()),
        (replace(MAKER, required=SHOP.targets[1:]), Options()),
        (Question(SHOP, 7, min_size=4, relabel=True), Options()),
    ],
)
def test_other_questions_and_named_methods_get_no_quotation(question, options, no_search):
    assert not synthesize(question, options).pieces


def test_none_is_quoted_only_from_a_complete_census(no_search, monkeypatch):
    assert "quoted from a record" in synthesize(Question(SHOP, 6, min_size=4)).evidence.detail
    question = Question(SHOP, 7, keep=load_set("#.#/### #.#/### #.#/### #.#/###"))
    for each in question, replace(question, max_size=8):
        assert "a complete census has 616,239 sets" in synthesize(each).evidence.detail
    monkeypatch.setitem(listings._FILES, 7, "seven-pieces-6-8.json.xz")
    assert synthesize(question).status == "unknown"


def test_a_short_time_limit_is_not_spent_on_reading_the_long_list(no_search, monkeypatch):
    monkeypatch.setattr(quoting, "listings_for", lambda *_: pytest.fail("the list was read"))
    assert synthesize(MAKER, Options(time_limit=5)).status == "unknown"


def test_reading_the_list_heeds_a_budget():
    with pytest.raises(OutOfTime):
        listings.listings_for(MAKER, Budget(0))


def test_many_sets_are_quoted_without_any_rule(no_search):
    collection = collect(Question(SHOP, 6), 2)
    assert (collection.status, collection.sets, collection.found_by) == ("none", (SIX,), ("record",))


def test_the_search_for_an_extreme_set_reads_no_record(monkeypatch):
    monkeypatch.setattr(quoting, "listings_for", lambda *_: pytest.fail("the list was read"))
    answer = find_extreme(Question(SHOP, 6, min_size=3), "hardest", Options(jobs=1, time_limit=0.2))
    assert "record" not in (answer.found_by or "")


def test_a_table_without_rows_has_all_its_columns():
    nothing, one = (recorded_sets(Question(SHOP, 6, min_size=size)) for size in (7, 3))
    assert (nothing.status, nothing.sets) == ("none", ())
    assert list(nothing.frame().columns) == list(one.frame().columns)


def test_seven_pieces_refuse_at_most_two_dates(no_search):
    answer = synthesize(Question(SHOP, 7, forbidden=SHOP.impossible, maximize=True))
    assert (answer.status, answer.rejected, answer.upper_bound) == ("found", ("Feb 30", "Feb 31"), 2)
    assert synthesize(Question(SHOP, 7, forbidden=("Feb 30", "Apr 31"))).status == "none"


def test_a_collection_says_how_many_sets_are_quoted(no_search):
    every = collect(Question(SHOP, 6, no_holes=True), 2)
    assert (every.status, every.sets, every.found_by) == ("none", (SIX,), ("record",))
    assert every.note.endswith("not searched for now: 1.") and every.evidence.scope.endswith("other than the 1 listed")


def test_the_list_as_a_table():
    listed = recorded_sets(Question(SHOP, 7, max_size=7))
    table = listed.frame()
    assert (listed.status, len(table), table.sizes.value_counts()["5 5 5 6 6 7 7"]) == ("none", 28_522, 2_771)
    assert (table.largest.max(), table.smallest.max()) == (7, 5)
    repeating = load_set(table[table.shapes < 7].pieces.iloc[0])
    assert len(set(repeating)) < 7 and verify_set(listed.question, repeating).valid
    with pytest.raises(InputError, match="no census on record"):
        recorded_sets(Question(SHOP, 8))
