from collections import Counter

import pytest

from calsynth import InputError, JobOptions, Puzzle, count_tilings, load_set, sweep_magnified
from calsynth.kernel.magnified import sweep_shard
from calsynth.model.budget import UNLIMITED
from calsynth.model.grids import SQUARE
from calsynth.model.puzzles import WHOLE_BOARD
from calsynth.model.shapes import Piece, canonical
from calsynth.packing.sweep import magnified

ONE_JOB = JobOptions(jobs=1)


def polyominoes(size, flip):
    shapes = {Piece(((0, 0),))}
    for _ in range(size - 1):
        grown = ({*shape.cells, new} for shape in shapes for cell in shape.cells for new in SQUARE.neighbours(cell))
        shapes = {canonical(Piece(tuple(cells)), SQUARE, flip) for cells in grown}
    return [shape for shape in shapes if shape.size == size]


def kernel_count(shape, factor, pieces, flip=True):
    return count_tilings(Puzzle("region", SQUARE, flip, magnified(shape, factor)), pieces)[WHOLE_BOARD]


@pytest.mark.parametrize(
    ("pieces", "size", "factor", "flip"),
    [
        ("L P P Y", 5, 2, True),
        ("L ~P P U", 5, 2, False),
        ("###/#.. ###/#.. ###/#.. ##./.## ##/## ###/..#", 6, 2, False),
        ("# ## ##/#. ###/##. ####/#... ##/##", 5, 2, True),
        ("##/#. ## #", 6, 1, True),
        ("###/### " * 2 + "###/##./#.. " * 4, 4, 3, True),
        ("####/#### " * 4 + "####/####/##../##.. " * 4, 5, 4, True),
        ("####/####/####/#### " * 6 + "####/####/##../##.. " * 4, 4, 6, True),
    ],
)
def test_small_sweeps_match_the_general_kernel_on_every_shape(pieces, size, factor, flip):
    pieces = load_set(pieces)
    counts = {shape: kernel_count(shape, factor, pieces, flip) for shape in polyominoes(size, flip)}
    sweep = sweep_magnified(pieces, factor, flip=flip, top=100, options=ONE_JOB)
    assert sweep.histogram == Counter(counts.values())
    assert sweep.packable > 0
    assert [best.total for best in sweep.best.values()] == sorted(filter(None, counts.values()), reverse=True)[:100]
    assert all(counts[shape] == best.total for shape, best in sweep.best.items())


@pytest.mark.parametrize(("flip", "shapes"), [(True, 63_600), (False, 126_759)])
def test_the_shards_hold_every_12_omino_once(flip, shapes):
    sweep = sweep_magnified(load_set("#" * 12), 1, flip=flip, options=ONE_JOB)
    assert sweep.histogram == {0: shapes - 1, 1: 1}


def test_a_sweep_resumes_from_its_ledger_and_refuses_another(tmp_path):
    pieces, ledger = load_set("L L P P Y Y N U"), tmp_path / "ledger"
    stopped = sweep_magnified(pieces, options=JobOptions(ledger=ledger, time_limit=0))
    assert (stopped.record()["status"], stopped.shapes) == ("unknown", 0)
    whole = sweep_magnified(pieces, options=JobOptions(ledger=ledger, jobs=2))
    assert (whole.record()["status"], whole.shapes) == ("found", 4655)
    assert sweep_magnified(pieces, options=JobOptions(ledger=ledger, time_limit=0)) == whole
    with pytest.raises(InputError, match="pieces"):
        sweep_magnified(load_set("L L P P Y Y N V"), options=JobOptions(ledger=ledger))


@pytest.mark.parametrize(("factor", "complaint"), [(0, "at least 1"), (3, "no multiple"), (1, "limit is 24")])
def test_a_factor_that_does_not_suit_the_set_is_refused(factor, complaint):
    with pytest.raises(InputError, match=complaint):
        sweep_magnified(load_set("pentominoes"), factor)


def test_a_slice_of_the_whole_sweep_matches_the_general_kernel():
    pieces = load_set("pentominoes")
    shapes, packed = sweep_shard(pieces, True, 15, 2, 7, 4000, UNLIMITED)
    assert shapes > len(packed) > 3
    assert all(kernel_count(shape, 2, pieces) == count for shape, count in packed)
