import random

import pytest

from calsynth import InputError, JobOptions, load_set, pack, search_regions, sweep_magnified
from calsynth.model.grids import SQUARE
from calsynth.model.shapes import components
from calsynth.packing import climbing


@pytest.mark.parametrize(("pieces", "flip"), [("##/#. ###/#.. ##", True), ("###/#.. ##/#. # #", False)])
def test_the_search_reaches_the_best_of_all_regions(pieces, flip):
    pieces = load_set(pieces)
    (best,) = sweep_magnified(pieces, 1, flip=flip, top=1, options=JobOptions(jobs=1)).best.values()
    search = search_regions(pieces, flip=flip, restarts=2, patience=10, jobs=1)
    assert search.best[0].total == max(search.climbs) == best.total
    for found in search.best:
        assert pack(found.region, pieces, count=True).total == found.total


def test_the_result_depends_on_the_seed_and_not_on_the_jobs():
    def run(seed, jobs):
        search = search_regions(
            load_set("## ## ##/#. ##/#. ###"), restarts=2, patience=3, top=100, seed=seed, jobs=jobs
        )
        return search.best, search.climbs

    assert run(1, 1) == run(1, 2) != run(2, 1)


def test_climbs_start_from_connected_random_regions():
    regions = {climbing.random_region(60, random.Random(seed)) for seed in range(5)}
    assert len(regions) == 5
    assert all(len(set(region)) == 60 and len(components(region, SQUARE)) == 1 for region in regions)


def test_a_time_limit_keeps_the_best_so_far():
    # The longer limits are for a busy machine, where the first can pass before a worker has started.
    searches = (search_regions(load_set("## ##/#. ###"), restarts=10**9, jobs=1, time_limit=s) for s in (1, 5, 30))
    assert any(search.status == "found" for search in searches)
    assert search_regions(load_set("pentominoes"), time_limit=0).status == "unknown"


@pytest.mark.parametrize("name", ["restarts", "patience", "jobs", "top"])
def test_counts_below_one_are_refused(name):
    with pytest.raises(InputError, match=name):
        search_regions(load_set("## ##"), **{name: 0})


def test_only_the_pentominoes_are_compared_with_the_best_known_region():
    pentominoes = load_set("pentominoes")
    assert search_regions(pentominoes[::-1], time_limit=0).best_known == 17_360
    assert search_regions(pentominoes, flip=False, time_limit=0).best_known is None
    assert search_regions(pentominoes[1:], time_limit=0).best_known is None


def test_forgetting_the_least_promising_moves_does_not_change_a_short_climb(monkeypatch):
    def counted():
        return list(climbing.climb(12, True, lambda cells: sum(map(max, cells)), random.Random(0), 5))

    expected = counted()
    monkeypatch.setattr(climbing, "_KEPT_MOVES", 100)
    assert counted() == expected
