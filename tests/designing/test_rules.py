"""A maker's rules and a range of tilings: their definitions, and every method and encoding against brute force."""

import itertools
import random
from dataclasses import replace

import networkx
import pytest

from calsynth import (
    Choices,
    InputError,
    JobOptions,
    Options,
    Question,
    collect,
    count_tilings,
    export,
    fewest_pieces,
    load_puzzle,
    load_set,
    parse_piece,
    synthesize,
    take_census,
    verify_set,
)
from calsynth.cli.flags import parse_range
from calsynth.model.built_in_rules import box_sides, has_neck, longest_arm
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.question_files import question_from_record, question_record
from calsynth.model.rule_conflicts import rules_argument
from calsynth.model.shapes import Piece, orientations
from calsynth.testing.brute_force import answering_sets, random_puzzle, tilings_by_set
from calsynth.verify import Verifier

SHOP = load_puzzle()
SMALL = Question(random_puzzle(1, cells=12, groups=(2, 2)), 4)
RULES = [
    {"max_box": (2, 3)},
    {"max_arm": 1},
    {"banned": load_set("## ###")},
    {"max_tiny": 1, "tiny_size": 1},
    {"tilings": (2, 6)},
    {"tilings": (1, 4), "max_box": (3,), "no_necks": True},
]


@pytest.mark.parametrize(
    ("drawing", "grid", "box", "arm", "neck"),
    [
        ("#", SQUARE, [1, 1], 0, False),
        ("##", SQUARE, [2, 1], 1, False),
        ("L", SQUARE, [4, 2], 4, False),
        ("P", SQUARE, [3, 2], 1, False),
        ("T", SQUARE, [3, 3], 2, False),
        ("#####/##...", SQUARE, [5, 2], 3, True),
        ("##.##/#####", SQUARE, [5, 2], 0, True),
        ("##./###/.##", SQUARE, [3, 3], 0, False),
        ("###/#.#/###", SQUARE, [3, 3], 0, False),
        ("#../.#./..#", HEX, [3, 1], 2, False),
        ("##/.#", HEX, [2, 2], 0, False),
        ("##//#.//#.", CUBE, [3, 2, 1], 3, False),
    ],
)
def test_the_definitions_do_not_depend_on_how_a_piece_lies(drawing, grid, box, arm, neck):
    for piece in map(Piece, orientations(parse_piece(drawing, grid), grid, True)):
        assert (box_sides(piece, grid), longest_arm(piece, grid), has_neck(piece, grid)) == (box, arm, neck)


@pytest.mark.parametrize("grid", [SQUARE, HEX, CUBE], ids=lambda grid: grid.name)
def test_a_neck_is_a_bridge_with_three_cells_on_each_side(grid):
    generator, necks = random.Random(0), 0
    for _ in range(100):
        cells = [(0,) * grid.dimension]
        while len(set(cells)) < 9:
            cells.append(generator.choice(grid.neighbours(generator.choice(cells[-3:]))))
        graph = networkx.from_dict_of_lists({cell: set(cells).intersection(grid.neighbours(cell)) for cell in cells})
        cut = (networkx.restricted_view(graph, (), [bridge]) for bridge in networkx.bridges(graph))
        expected = any(min(map(len, networkx.connected_components(each))) >= 3 for each in cut)
        assert has_neck(Piece(tuple(set(cells))), grid) == expected
        necks += expected
    assert 0 < necks < 100


def test_a_ban_follows_the_flip_rule():
    banned, mirrored = parse_piece("###/#.."), parse_piece("###/..#")
    assert Question(SHOP, 8, banned=(banned,)).broken_by(mirrored).flag == "--ban"
    assert Question(replace(SHOP, flip=False), 8, banned=(banned,)).broken_by(mirrored) is None


def expected_sets(question):
    puzzle = question.puzzle
    counts = [tilings_by_set(puzzle.region(t), question.pieces, puzzle.grid, puzzle.flip) for t in question.required]
    return {
        pieces for pieces in answering_sets(question) if all(question.allows_count(count[pieces]) for count in counts)
    }


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: " ".join(rules))
def test_complete_methods_give_just_the_sets_that_obey(rules):
    question = replace(SMALL, **rules)
    expected = expected_sets(question)
    assert expected and expected < answering_sets(SMALL)
    assert question_from_record(question_record(question)) == question
    assert set(take_census(question, JobOptions(jobs=1)).sets) == expected
    for encoding in ("catalogue", "motions"):
        collection = collect(question, 1000, Options(encoding=encoding, fallback=False, jobs=1, time_limit=200))
        assert (set(collection.sets), collection.status) == (expected, "none"), encoding
    assert synthesize(question, Options(method="anneal", jobs=1, time_limit=200)).pieces in expected
    assert not verify_set(question, min(answering_sets(SMALL) - expected)).valid


@pytest.mark.parametrize("method", ["grow", "shrink", "merge", "complete", "rigid", "climb"])
def test_other_methods_obey_a_rule_that_most_sets_break(method):
    question = replace(SMALL, pieces=5, max_box=(3, 1))
    expected = expected_sets(question)
    assert 0 < 5 * len(expected) < len(expected_sets(replace(SMALL, pieces=5)))
    answer = synthesize(question, Options(method=method, jobs=1, time_limit=20))
    assert answer.status == "found" and answer.pieces in expected


def test_a_method_refuses_a_rule_by_name():
    with pytest.raises(InputError, match="--tilings"):
        synthesize(replace(SMALL, tilings=(1, 12)), Options(method="climb", jobs=1))


def test_a_file_states_a_rule_or_refuses_it_by_name(tmp_path):
    export(replace(SMALL, max_arm=1), tmp_path / "a.cnf")
    for rules, encoding, flag in [
        ({"max_arm": 1}, "grid", "--max-arm"),
        ({"tilings": (2, 6)}, "catalogue", "--tilings"),
    ]:
        with pytest.raises(InputError, match=flag):
            export(replace(SMALL, **rules), tmp_path / "b.cnf", Choices(encoding=encoding))


def test_splitting_is_no_argument_under_these_rules():
    question = Question(SMALL.puzzle, 1, max_tiny=1, tiny_size=1)
    fewest = fewest_pieces(question, JobOptions(jobs=1))
    assert fewest.at_least == next(k for k in range(1, 5) if expected_sets(replace(question, pieces=k)))
    assert fewest.at_least > 2 and not any("splitting" in evidence.detail for evidence in fewest.evidence.values())


@pytest.mark.parametrize(("seed", "grid"), list(itertools.product(range(3), [SQUARE, HEX, CUBE])))
def test_the_verifier_counts_as_brute_force_does(seed, grid):
    puzzle = random_puzzle(seed, cells=9, grid=grid, flip=seed > 0)
    counts = {target: tilings_by_set(puzzle.region(target), 4, grid, puzzle.flip) for target in puzzle.targets}
    for pieces in counts[puzzle.targets[0]]:
        verifier = Verifier(puzzle, pieces)
        for target, most in itertools.product(puzzle.targets, (2, 10**6)):
            assert verifier.count(target, most) == min(most, counts[target][pieces])


def test_the_shops_range_is_7_to_216():
    counts = count_tilings(SHOP, SHOP.pieces, SHOP.targets)
    assert (min(counts.values()), max(counts.values())) == (7, 216)
    ends = Question(SHOP, 8, required=("Jan 25", "Oct 6"), tilings=(7, 216))
    assert verify_set(ends, SHOP.pieces).valid
    assert verify_set(replace(ends, tilings=(8, 215)), SHOP.pieces).problems == (
        "Jan 25: has more than 215 tilings, but must have 8 to 215",
        "Oct 6: has 7 tilings, but must have 8 to 215",
    )


@pytest.mark.parametrize(
    ("rules", "names"),
    [
        ({"max_size": 5, "no_necks": True}, "--pieces 8 and --max-size"),
        ({"max_box": (2,), "distinct": False}, "--pieces 8 and --max-box"),
        ({"max_tiny": 0, "tiny_size": 5}, "--pieces 8 and --max-tiny"),
        ({"keep": load_set("I"), "max_box": (4,), "distinct": True}, "--keep and --max-box"),
        ({"keep": load_set("L U"), "banned": load_set("U")}, "--keep and --ban"),
        ({"keep": load_set("P P"), "distinct": True}, "--keep and --distinct"),
        ({"keep": load_set("###/#.#/###"), "no_holes": True}, "--keep and --no-holes"),
        ({"keep": load_set("# ##"), "max_tiny": 1}, "--keep and --max-tiny"),
    ],
)
def test_rules_that_contradict_each_other_are_named(rules, names):
    answer = synthesize(Question(SHOP, 8, **rules))
    assert answer.status == "none" and answer.evidence.detail.endswith(f", so {names} contradict each other")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"min_size": 5, "max_size": 4}, "--max-size 4 is below --min-size 5"),
        ({"min_size": 5, "max_box": (2,)}, "--max-box 2×2 .* --min-size 5"),
        ({"keep": load_set("I"), "max_size": 4}, "--keep .* --max-size 4"),
        ({"tilings": (3, 9), "maximize": True}, "--tilings cannot go with --maximize"),
        ({"tilings": (9, 3)}, "ends below its start"),
        ({"max_box": (2, 2, 2)}, "one side or 2"),
    ],
)
def test_rules_that_make_no_question_are_named(rules, message):
    with pytest.raises(InputError, match=message):
        Question(SHOP, 8, **rules)


def test_the_argument_never_rules_out_a_set():
    generator, argued = random.Random(0), 0
    values = {"max_box": [(2,), (1, 3)], "max_arm": [0, 1], "max_tiny": [0, 1], "distinct": [True], "max_size": [2, 3]}
    for _ in range(150):
        rules = {name: generator.choice(values[name]) for name in generator.sample(sorted(values), 2)}
        question = Question(random_puzzle(generator.randrange(3), 9, (1,)), generator.randint(1, 5), **rules)
        if rules_argument(question):
            argued += 1
            assert not expected_sets(question), rules
    assert 30 < argued < 140


def test_ranges_as_people_type_them():
    texts = {"3-100": (3, 100), "3-": (3, None), "-100": (1, 100), "5": (5, 5), " 3 – 9": (3, 9), "3..9": (3, 9)}
    assert {text: parse_range(text, "--tilings") for text in texts} == texts
    for text in ("", "-", "3-9-12", "many", "1.5"):
        with pytest.raises(InputError, match="--tilings"):
            parse_range(text, "--tilings")
