"""The packer against brute force, on every grid and back end."""

import math
import random
from collections import Counter
from dataclasses import replace
from functools import cache, partial

import pytest

from calsynth import InputError, load_region, load_set, pack
from calsynth.model.budget import UNLIMITED
from calsynth.model.grids import CUBE, HEX, SQUARE, transform
from calsynth.model.puzzles import WHOLE_BOARD
from calsynth.model.shapes import Piece, canonical_set, normalise
from calsynth.model.tilings import read_tiling
from calsynth.packing.cutting import misfits
from calsynth.testing.brute_force import partitions, random_puzzle, tilings_by_set
from calsynth.verify import tiling_problem

SYMMETRIC_REGIONS = [
    ("3x3", SQUARE, 4),
    ("2x4", SQUARE, 4),
    ("###/#.#/###", SQUARE, 4),
    ("##.##/##.##", SQUARE, 4),
    ("1x6", SQUARE, 3),
    ("##./###/.##", HEX, 3),
    ("#../##./###", HEX, 3),
    ("2x2x2", CUBE, 3),
    ("2x3", CUBE, 3),
]


def shapes_of(parts, region):
    return canonical_set((Piece(tuple(part)) for part in parts), region.grid, region.flip)


def appearance(parts, region):
    """The same for two partitions exactly if one can be turned or mirrored into the other."""
    views, gaps = [], set(region.cells).difference(*parts)
    for matrix in region.grid.symmetries(flip=True):
        owners = sorted((transform(c, matrix), owner) for owner, part in enumerate([gaps, *parts]) for c in part)
        names = {0: 0}
        views.append((normalise(cell for cell, _ in owners), tuple(names.setdefault(o, len(names)) for _, o in owners)))
    return min(views)


@cache
def packings_by_set(region, count):
    by_set = {}
    for parts in partitions(region.cells, count, region.grid):
        by_set.setdefault(shapes_of(parts, region), []).append(parts)
    return by_set


@pytest.mark.parametrize("flip", [True, False])
@pytest.mark.parametrize(("drawing", "grid", "count"), SYMMETRIC_REGIONS)
def test_counts_in_all_and_up_to_symmetry_match_brute_force(drawing, grid, count, flip):
    region = load_region(drawing, grid, flip)
    for pieces, packings in sorted(packings_by_set(region, count).items())[:: 1 + (grid == CUBE)]:
        classes = {appearance(parts, region) for parts in packings}
        result = pack(region, pieces, count=True, limit=1000, up_to_symmetry=True)
        assert (result.status, result.total, result.up_to_symmetry) == ("found", len(packings), len(classes)), pieces
        listed = [appearance(read_tiling(region, tiling), region) for tiling in result.tilings]
        assert sorted(listed) == sorted(classes)


@pytest.mark.parametrize("backend", ["kernel", "cnf", "cpsat"])
@pytest.mark.parametrize(("drawing", "grid", "count"), [SYMMETRIC_REGIONS[index] for index in (1, 5, 8)])
def test_every_back_end_lists_exactly_the_packings(drawing, grid, count, backend):
    pytest.importorskip("ortools.sat.python.cp_model")  # Once here, and not in every child.
    region = load_region(drawing, grid)
    for pieces, packings in random.Random(0).sample(sorted(packings_by_set(region, count).items()), 2):
        result = pack(region, pieces, count=True, limit=1000, backend=backend)
        listed = [frozenset(map(frozenset, read_tiling(region, tiling))) for tiling in result.tilings]
        assert set(listed) == set(map(frozenset, packings))
        assert len(listed) == result.total == len(packings)
        assert result.up_to_symmetry == len({appearance(parts, region) for parts in packings})
        assert result.found_by == backend


@pytest.mark.parametrize(
    ("backend", "kind"), [("kernel", "exhaustive search"), ("cnf", "solver's word"), ("cpsat", "solver's word")]
)
def test_none_names_its_evidence(backend, kind):
    region, pieces = load_region("4x5"), load_set("tetrominoes")
    searched = pack(region, pieces, backend=backend, arguments=False)
    assert (searched.status, searched.total, searched.evidence.kind) == ("none", 0, kind)
    assert "4x5" in searched.evidence.scope
    assert pack(region, pieces, backend=backend).evidence.kind == "argument"


@pytest.mark.parametrize("grid", [SQUARE, HEX, CUBE])
def test_sets_from_one_random_region_on_another(grid):
    regions = [random_puzzle(seed, 9 - grid.dimension // 3, (), grid, flip=False) for seed in (1, 2)]
    counts = tilings_by_set(regions[0].cells, 3, grid, False)
    sets = sorted(tilings_by_set(regions[1].cells, 3, grid, False))
    results = {pieces: pack(regions[0], pieces, count=True) for pieces in sets[:: len(sets) // 8 + 1]}
    assert {pieces: result.total for pieces, result in results.items()} == {
        pieces: counts[pieces] for pieces in results
    }
    assert {result.status for result in results.values()} == {"found", "none"}


def test_the_strip_argument_never_rules_out_a_piece_that_is_in_a_packing():
    region = load_region("2x6")
    packable = tilings_by_set(region.cells, 3, SQUARE, True)
    refuted = {
        pieces
        for pieces in tilings_by_set(load_region("3x4").cells, 3, SQUARE, True)
        if any(misfits(region, pieces, UNLIMITED))
    }
    assert refuted
    assert not any(any(misfits(region, pieces, UNLIMITED)) for pieces in packable)


def test_the_strip_argument_is_printed_where_parity_says_nothing():
    result = pack(load_region("3x6"), load_set("##./.##/##. ###/### ###/###"))
    assert "##./.##/##. cuts off" in result.evidence.detail
    assert result.picture.count("#") == 6


def test_placed_pieces_leave_the_packings_that_contain_them():
    region = load_region("3x3")
    for pieces, packings in random.Random(1).sample(sorted(packings_by_set(region, 4).items()), 12):
        for kept in (1, 2, 4):
            placed = packings[0][-kept:]
            result = pack(region, pieces, placed=[tuple(part) for part in placed], count=True, limit=100)
            assert result.total == len(result.tilings) == sum(set(placed) <= set(parts) for parts in packings)
            for tiling in result.tilings:
                assert set(placed) <= set(map(frozenset, read_tiling(region, tiling)))


@cache
def loose_packings(region, pieces, loose, spare):
    """By brute force. With both rules, those that cover the most cells."""
    owned = Counter(canonical_set(pieces, region.grid, region.flip))
    found = [
        parts
        for count in range(1 if spare else len(pieces), len(pieces) + 1)
        for parts in partitions(region.cells, count, region.grid, loose)
        if Counter(shapes_of(parts, region)) <= owned
    ]
    most = max((sum(map(len, parts)) for parts in found), default=0)
    return [parts for parts in found if sum(map(len, parts)) == most]


@pytest.mark.parametrize("backend", ["kernel", "cnf"])
@pytest.mark.parametrize(
    ("drawing", "grid", "pieces", "loose", "spare"),
    [
        ("2x3", SQUARE, "## #", True, False),
        ("3x3", SQUARE, "##/#. ##/#.", True, False),
        ("2x2x2", CUBE, "##/#. ##/##", True, False),
        ("2x4", SQUARE, "###/.#. ##/##", True, False),
        ("2x4", SQUARE, "##/## ##/.#/.# ##/.#/.# ## ## # #####", False, True),
        ("##./###/.##", HEX, "## ## ### ##/.# #", False, True),
        ("2x3", SQUARE, "###/.#. ##", False, True),
        ("2x4", SQUARE, "##/## ###/.#. ###", True, True),
        ("2x2", SQUARE, "### ####", True, True),
    ],
)
def test_empty_cells_and_unused_pieces_match_brute_force(drawing, grid, pieces, loose, spare, backend):
    region, pieces = load_region(drawing, grid, True), load_set(pieces, grid)
    packings = loose_packings(region, pieces, loose, spare)
    classes = {appearance(parts, region) for parts in packings}
    solve = partial(pack, region, pieces, loose=loose, spare=spare, count=True, limit=999, backend=backend)
    result = solve(up_to_symmetry=True)
    assert (result.status, result.total, result.up_to_symmetry) == (
        "found" if packings else "none",
        len(packings),
        len(classes),
    )
    assert sorted(appearance(read_tiling(region, tiling), region) for tiling in result.tilings) == sorted(classes)
    for placed in (packings[0][:1], packings[-1]) if packings else ():
        result = solve(placed=[tuple(part) for part in placed])
        assert result.total == len(result.tilings) == sum(set(placed) <= set(parts) for parts in packings)


def test_only_symmetries_that_keep_the_placed_pieces_count():
    region, dominoes = load_region("2x4"), load_set("## ## ## ##")
    assert pack(region, dominoes, count=True).symmetries == 4
    assert pack(region, dominoes, placed=[((0, 0), (1, 0))], count=True).symmetries == 2


@pytest.mark.parametrize(
    ("placed", "complaint"),
    [
        ([((0, 0), (0, 1), (0, 2))], "not in the set"),
        ([((0, 3), (0, 4))], "no cell of the region"),
        ([((0, 0), (0, 1)), ((0, 1), (1, 1))], "another placed piece"),
        ([((0, 0), (0, 1)), ((1, 0), (1, 1))], "more often"),
    ],
)
def test_wrongly_placed_pieces_are_refused(placed, complaint):
    with pytest.raises(InputError, match=complaint):
        pack(load_region("2x4"), load_set("## ##/#. ##/#."), placed=placed)


def test_a_two_sided_piece_is_another_piece_than_its_one_sided_twin():
    region = load_region("2x4", flip=False)
    assert pack(region, load_set("###/#.. ###/..#")).status == "none"
    assert pack(region, load_set("###/#.. ~###/..#"), count=True).total == 2
    assert pack(replace(region, flip=True), load_set("###/#.. ###/..#"), count=True).total == 2


@pytest.mark.parametrize("backend", ["kernel", "cnf"])
def test_a_count_that_runs_out_of_time_is_unknown_and_keeps_a_packing(backend):
    region = load_region("12x12")
    pieces = load_set("## ##/#. ##/## ### " * 12)
    result = pack(region, pieces, count=True, backend=backend, time_limit=0.5)
    assert (result.status, result.total) == ("unknown", None)
    assert result.seconds < 5
    assert not any(tiling_problem(region, pieces, WHOLE_BOARD, tiling) for tiling in result.tilings)


def test_counts_beyond_64_bits_match_kasteleyns_formula_for_dominoes():
    def kasteleyn(rows, columns):
        waves = [[4 * math.cos(math.pi * k / (n + 1)) ** 2 for k in range(1, n // 2 + 1)] for n in (rows, columns)]
        return math.prod(a + b for a in waves[0] for b in waves[1])

    result = pack(load_region("6x40"), load_set("## " * 120), count=True)
    assert result.total > 2**64
    assert result.total == pytest.approx(kasteleyn(6, 40), rel=1e-12)
    assert result.total < 4 * result.up_to_symmetry < 2 * result.total
