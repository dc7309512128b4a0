import itertools
import random
from collections import Counter

import pytest

from calsynth import InputError, decompose_strip, load_region, load_set
from calsynth.model.budget import UNLIMITED
from calsynth.model.grids import SQUARE
from calsynth.model.shapes import Piece, canonical_set
from calsynth.packing import blocks
from calsynth.packing.blocks import Strip
from calsynth.packing.partitions import Partitions
from calsynth.testing.brute_force import partitions, tilings_by_set


def is_indivisible(parts, length):
    spans = [(min(column for _, column in part), max(column for _, column in part)) for part in parts]
    return all(any(first < line <= last for first, last in spans) for line in range(1, length))


@pytest.mark.parametrize("flip", [True, False])
def test_blocks_match_brute_force(flip):
    strip = Strip(2, load_set("# ## ## ###/#.."), flip)
    expected = Counter()
    for length, count in itertools.product(range(1, 6), range(1, 5)):
        for parts in partitions(load_region(f"2x{length}").cells, count, SQUARE):
            if is_indivisible(parts, length) and max(map(len, parts)) < 5:
                pieces = canonical_set((Piece(tuple(part)) for part in parts), SQUARE, flip)
                expected[pieces] += not Counter(pieces) - Counter(strip.pieces)
    assert {strip.members(subset): count for subset, count in strip.blocks(UNLIMITED).items()} == +expected


@pytest.mark.parametrize("flip", [True, False])
def test_a_strip_is_found_exactly_if_brute_force_packs_it(flip):
    packable = tilings_by_set(load_region("2x5").cells, 3, SQUARE, flip)
    others = tilings_by_set(load_region("####/###/###").cells, 3, SQUARE, flip)
    for pieces in {*packable, *others}:
        study = decompose_strip(2, pieces, flip=flip)
        assert (study.status == "found" and not study.excluded) == (pieces in packable), pieces
        assert (study.status == "none") == (study.evidence is not None)


@pytest.mark.parametrize("seed", range(20))
def test_pruning_keeps_every_partition_and_the_search_finds_one(seed):
    generator, kinds = random.Random(seed), [1 << piece for piece in range(7)]
    subsets = generator.sample([subset for subset in range(128) if 2 <= subset.bit_count() <= 3], 12)
    choices = itertools.combinations(subsets, 3)
    exact = [choice for choice in choices if sum(choice) == 127 and sum(map(int.bit_count, choice)) == 7]
    search = Partitions(subsets, kinds, UNLIMITED)
    assert set(search.compatible()) >= set(itertools.chain(*exact))
    found = search.find()
    assert set(found) in map(set, exact) if exact else found is None


def test_survivors_that_make_no_whole_columns_are_refused_by_area():
    study = decompose_strip(3, load_set("##/## ###"))
    assert (study.status, study.length, study.evidence.kind) == ("none", None, "argument")


def test_a_strip_that_is_too_wide_is_refused(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_STRIP_STATES", 1000)
    with pytest.raises(InputError, match="too many to hold"):
        decompose_strip(5, load_set("pentominoes"))


def test_a_time_limit_gives_unknown():
    study = decompose_strip(6, load_set("hexominoes"), time_limit=0.2)
    assert (study.status, study.evidence) == ("unknown", None)
