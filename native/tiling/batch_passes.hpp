// The passes over a batch. A function's instruction set cannot be a template argument, so batch_search.cpp includes
// this once for each: with the struct's name as PASSES, its operations as LANES, and its attribute as TARGET.
//
// Every pass leaves empty states after the last, which fail each test. Those that filter keep the order.

struct PASSES : LANES {
  using Batch = BatchSearch::Batch;
  using Problem = BatchSearch::Problem;

  // A shape's offsets are loaded once for so many vectors.
  static constexpr int kVectors = 4, kBlock = kVectors * kLanes;

  TARGET static void pad(Word* end) {
    for (int i = 0; i < kBlock; i += kLanes) store(end + i, Vector{});
  }

  // Appends the chosen states to the first `size` of the batch.
  TARGET static void keep(Batch& batch, int& size, int from, LaneSet chosen) {
    store(&batch.uncovered[size], load(&batch.uncovered[from]), chosen);
    store(&batch.parent[size], load(&batch.parent[from]), chosen);
    size += std::popcount(chosen);
  }

  TARGET static void shrink(Batch& batch, int size) { pad(&batch.uncovered[batch.size = size]); }

  template <int kDirections>
  TARGET static Vector around(Vector cells, const Vector* ends, const Vector* distances) {
    Vector result{};
    for (int k = 0; k < kDirections; ++k)
      result |= up(cells & ends[k], distances[k]) | (down(cells, distances[k]) & ends[k]);
    return result;
  }

  // A pocket of fewer than `kLeast` cells stays uncovered. Drops the states with too many such cells.
  template <int kDirections, int kLeast>
  TARGET static void test_pockets(Batch& batch, const Lattice& lattice, const Problem& problem, Word openable,
                                  Word holes, Word* coverable) {
    Vector ends[kDirections], distances[kDirections];
    for (int k = 0; k < kDirections; ++k) {
      ends[k] = Vector{} + lattice.directions()[k].ends;
      distances[k] = Vector{} + lattice.directions()[k].distance;
    }
    const Word usable = problem.usable, spare = problem.spare, slack = problem.slack;
    int size = 0;
    for (int i = 0, end = batch.size; i < end; i += kLanes) {
      const Vector uncovered = load(&batch.uncovered[i]), free = uncovered & usable;
      // The cells with at least one, two and three free neighbours.
      Vector one{}, two{}, three{};
      for (int k = 0; k < kDirections; ++k) {
        const Vector below = up(free & ends[k], distances[k]), above = down(free, distances[k]) & ends[k];
        three |= (two & (below | above)) | (one & below & above);
        two |= (one & (below | above)) | (below & above);
        one |= below | above;
      }
      // A part of four cells or more has a cell with three neighbours, or two touching cells with two.
      Vector core = two & free;
      if constexpr (kLeast > 3) core &= three | around<kDirections>(core, ends, distances);
      const Vector roomy = free & (kLeast < 2 ? free : kLeast < 3 ? one : core | around<kDirections>(core, ends, distances));
      const Vector stranded = uncovered & ~roomy;
      const LaneSet chosen =
          less(count(stranded), spare + 1) & less(count(stranded & ~openable), slack + 1) & nonzero(uncovered & holes);
      store(coverable + size, roomy, chosen);
      keep(batch, size, i, chosen);
    }
    shrink(batch, size);
  }

  // The anchors at which a pose lies within the free cells.
  TARGET CALSYNTH_INLINE static void erode(const Vector* free, const Shape& shape, int pose, Vector* anchors) {
    for (int v = 0; v < kVectors; ++v) anchors[v] = free[v] & shape.poses[pose].anchors;
    for (const Word offset : std::span(shape.offsets).subspan(pose * (shape.size - 1), shape.size - 1))
      for (int v = 0; v < kVectors; ++v) anchors[v] &= down(free[v], Vector{} + offset);
  }

  // Adds what the shape can cover to the `inherited` part of `coverable`. Drops the states where that is under `area`.
  TARGET static void test_cover(Batch& batch, const Shape& shape, Word usable, Word area, Word inherited,
                                Word* coverable) {
    int size = 0;
    for (int i = 0, end = batch.size; i < end; i += kBlock) {
      Vector free[kVectors], covered[kVectors], anchors[kVectors];
      for (int v = 0; v < kVectors; ++v) {
        free[v] = load(&batch.uncovered[i + v * kLanes]) & usable;
        covered[v] = load(coverable + i + v * kLanes) & free[v] & inherited;
      }
      for (int pose = 0; pose < std::ssize(shape.poses); ++pose) {
        erode(free, shape, pose, anchors);
        for (int v = 0; v < kVectors; ++v) covered[v] |= anchors[v];
        for (const Word offset : std::span(shape.offsets).subspan(pose * (shape.size - 1), shape.size - 1))
          for (int v = 0; v < kVectors; ++v) covered[v] |= up(anchors[v], Vector{} + offset);
      }
      for (int v = 0; v < kVectors; ++v) {
        const LaneSet chosen = less(area - count(covered[v]), 1);
        store(coverable + size, covered[v], chosen);
        keep(batch, size, i + v * kLanes, chosen);
      }
    }
    shrink(batch, size);
  }

  // Keeps the states in which a wanted target is uncovered, and takes all stranded cells but those for monominoes.
  template <bool kSlack>
  TARGET static void test_targets(Batch& batch, const Problem& problem, const Word* coverable) {
    const std::span<const Slice<1>> slices = problem.slices;
    const Word slack = kSlack ? problem.slack : 0;
    int size = 0;
    for (int i = 0, end = batch.size; i < end; i += kLanes) {
      const Vector uncovered = load(&batch.uncovered[i]), stranded = uncovered & ~load(coverable + i);
      Vector reachable{};
      for (const Slice<1>& slice : slices) {
        const Vector rest = stranded & ~slice.shared.word[0], hidden = ~uncovered & slice.shared.word[0];
        // What monominoes cannot take must be nothing, or one cell: the hole.
        Vector excess = rest;
        for (Word taken = 0; taken < slack; ++taken) excess &= excess - 1;
        const Vector holes = if_zero(excess, uncovered, rest) & slice.holes.word[0];
        reachable |= if_zero((excess & (excess - 1)) | hidden, holes, Vector{});
      }
      keep(batch, size, i, nonzero(reachable));
    }
    shrink(batch, size);
  }

  // Adds the placements of a pose to those waiting.
  TARGET static void list_placements(Batch& batch, const Shape& shape, int pose, Word usable, const Word* allowed) {
    int waiting = batch.waiting;
    const Vector pattern = Vector{} + shape.poses[pose].pattern;
    for (int i = 0, end = batch.size; i < end; i += kBlock) {
      Vector free[kVectors], anchors[kVectors];
      for (int v = 0; v < kVectors; ++v) free[v] = load(&batch.uncovered[i + v * kLanes]) & usable;
      erode(free, shape, pose, anchors);
      for (int v = 0; v < kVectors; ++v) {
        const Word place = i + v * kLanes;
        if (allowed) anchors[v] &= load(allowed + place);
        const LaneSet chosen = nonzero(anchors[v]);
        store(&batch.anchors[waiting], anchors[v], chosen);
        store(&batch.pattern[waiting], pattern);
        store(&batch.source[waiting], load(&batch.uncovered[place]), chosen);
        store(&batch.source_place[waiting], lane_numbers() + place, chosen);
        waiting += std::popcount(chosen);
      }
    }
    pad(&batch.anchors[batch.waiting = waiting]);
  }

  // Makes one placement from each waiting entry, and appends the states to `children`.
  TARGET static void place(Batch& batch, Batch& children) {
    const int first = children.size, end = batch.waiting;
    int waiting = 0;
    for (int i = 0; i < end; i += kLanes) {
      const Vector anchors = load(&batch.anchors[i]), pattern = load(&batch.pattern[i]);
      const Vector source = load(&batch.source[i]), source_place = load(&batch.source_place[i]);
      const Vector others = anchors & (anchors - 1);
      store(&children.uncovered[first + i], source ^ pattern * (anchors ^ others));
      store(&children.parent[first + i], source_place);
      const LaneSet chosen = nonzero(others);
      store(&batch.anchors[waiting], others, chosen);
      store(&batch.pattern[waiting], pattern, chosen);
      store(&batch.source[waiting], source, chosen);
      store(&batch.source_place[waiting], source_place, chosen);
      waiting += std::popcount(chosen);
    }
    shrink(children, first + end);
    pad(&batch.anchors[batch.waiting = waiting]);
  }
};

#undef PASSES
#undef LANES
#undef TARGET
