from collections import Counter
from dataclasses import replace

import pytest

from calsynth import Budget, InputError, Options, Question, generate, load_puzzle, load_set, survey, synthesize
from calsynth.model.collections import size_profile
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.synth.generators.shrink import starting_set
from calsynth.synth.generators.workbench import Workbench
from calsynth.testing.brute_force import answering_sets, random_puzzle

SHOP = load_puzzle()
each_generator = pytest.mark.parametrize("method", ["grow", "shrink", "merge"])


def run(method, question, **options):
    return synthesize(question, Options(method=method, jobs=1, **{"time_limit": 60} | options))


@each_generator
@pytest.mark.parametrize(
    "rules",
    [{}, {"distinct": True}, {"min_size": 2}, {"max_size": 3}, {"no_holes": True}, {"keep": load_set("##/#.")}],
    ids=str,
)
def test_sets_obey_the_designers_rules(method, rules):
    question = Question(random_puzzle(3, 12, (2, 2)), 4, **rules)
    answer = run(method, question)
    assert (answer.status, answer.found_by) == ("found", method)
    assert answer.pieces in answering_sets(question)


@each_generator
@pytest.mark.parametrize(("grid", "flip"), [(SQUARE, False), (HEX, True), (CUBE, False)])
def test_any_grid(method, grid, flip):
    question = Question(random_puzzle(1, 10, (2, 2), grid, flip), 4)
    assert run(method, question).pieces in answering_sets(question)


def test_no_holes_rules_out_the_ring():
    ring, bench = load_set("###/#.#/##.")[0], Workbench(Question(SHOP, 8), 0, Budget())
    strict = Workbench(Question(SHOP, 8, no_holes=True), 0, Budget())
    hook = load_set("###/#.#/#..")[0]
    assert set(bench.larger(hook)) - set(strict.larger(hook)) == {bench.shape(ring)}


@each_generator
@pytest.mark.parametrize(
    ("feature", "flag"),
    [
        ({"forbidden": ("Feb 30",)}, "--forbid"),
        *(({name: True}, f"--{name}") for name in ("fit", "maximize", "relabel")),
    ],
)
def test_other_questions_are_refused_by_name(method, feature, flag):
    with pytest.raises(InputError, match=f"{method} cannot express .*{flag}"):
        run(method, Question(SHOP, 8, **feature))


def test_grow_designs_eight_pieces():
    answer = run("grow", Question(SHOP, 8))
    assert (answer.status, len(answer.tilings)) == ("found", 366)


def test_a_stall_is_unknown_and_a_misfit_is_none():
    stalled = run("merge", Question(random_puzzle(3, 12, (2, 2)), 1), time_limit=0.3)
    assert stalled.status == "unknown"
    misfit = run("grow", Question(SHOP, 8, keep=load_set("########")))
    assert (misfit.status, misfit.evidence.kind) == ("none", "exhaustive search")


def test_shrink_starts_from_the_posts_eleven_pieces():
    pieces = starting_set(Workbench(Question(replace(SHOP, flip=False), 1), 0, Budget()))
    fours = Counter(str(piece) for piece in pieces if piece.size == 4)
    assert (size_profile(pieces), len(fours), fours["####"]) == ("3 3 3 4 4 4 4 4 4 4 4", 7, 2)


@each_generator
def test_runs_depend_on_the_seed_but_not_on_the_jobs(method):
    question = Question(random_puzzle(5, 13, (2, 2)), 4)
    one, two, other = (
        generate(question, 4, Options(method=method, jobs=jobs, seed=seed)).endings
        for jobs, seed in ((1, 0), (2, 0), (1, 1))
    )
    assert one == two != other


@pytest.mark.parametrize("rules", [{}, {"distinct": True}, {"keep": load_set("##")}], ids=str)
def test_a_survey_finds_what_brute_force_does(rules):
    question = Question(random_puzzle(3, 12, (2, 2)), 4, **rules)
    expected = {pieces for pieces in answering_sets(question) if size_profile(pieces) == "2 2 3 3"}
    found = survey(question, [2, 3, 3] if question.keep else [2, 2, 3, 3], jobs=2)
    assert (set(found.sets), found.status) == (expected, "none" if question.distinct else "found")


def test_a_survey_that_is_cut_short_claims_nothing():
    cut = survey(Question(SHOP, 8), [5] * 7 + [6], time_limit=0)
    assert (cut.status, cut.evidence) == ("unknown", None)


@pytest.mark.parametrize(("sizes", "cause"), [([5] * 8, "40 cells"), ([1, 1, 1, 7, 7, 8, 8, 8], "too many sets")])
def test_surveys_that_cannot_be_made(sizes, cause):
    with pytest.raises(InputError, match=cause):
        survey(Question(SHOP, 8), sizes)
