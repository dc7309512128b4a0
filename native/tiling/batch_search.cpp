#include "tiling/batch_search.hpp"

#include "tiling/lanes.hpp"

namespace calsynth {
namespace {

#define PASSES PortablePasses
#define LANES PortableLanes
#define TARGET
#include "tiling/batch_passes.hpp"

#if defined(CALSYNTH_X86_VECTORS)
#define PASSES VectorPasses
#define LANES Avx2Lanes
#define TARGET CALSYNTH_AVX2
#include "tiling/batch_passes.hpp"
#elif defined(CALSYNTH_ARM_VECTORS)
#define PASSES VectorPasses
#define LANES NeonLanes
#define TARGET
#include "tiling/batch_passes.hpp"
#else
using VectorPasses = PortablePasses;
#endif

// With more slices, it is cheaper to go on with a state than to ask whether it can reach one.
constexpr std::size_t kMostSlicesTested = 16;

template <class Passes, int kDirections>
constexpr std::array kPocketTests{&Passes::template test_pockets<kDirections, 1>, &Passes::template test_pockets<kDirections, 2>,
                                  &Passes::template test_pockets<kDirections, 3>, &Passes::template test_pockets<kDirections, 4>};

template <class Passes>
auto pocket_test(const Lattice& lattice, int least) {
  return (lattice.direction_count() < 3 ? kPocketTests<Passes, 2> : kPocketTests<Passes, 3>)[std::min(least, 4) - 1];
}

template <class Passes>
auto target_test(const BatchSearch::Problem& problem) {
  return problem.slack ? &Passes::template test_targets<true> : &Passes::template test_targets<false>;
}

}  // namespace

BatchSearch::BatchSearch(const Lattice& lattice) : lattice_(lattice), batches_(new Batch[kMostPieces + 1]) {}

bool BatchSearch::run(std::span<const Word> roots, const Visit& visit, std::int64_t most_work, Watch& watch) {
  most_work_ = most_work;
  visit_ = &visit;
  watch_ = &watch;
  stopped_ = false;
  smallest_ = kMaxCells;
  for (const Shape* piece : problem.pieces) smallest_ = std::min(smallest_, piece->connected ? piece->size : 1);
  update_wanted();
  Batch& batch = batches_[0];
  for (batch.size = 0; const Word root : roots) {
    batch.parent[batch.size] = batch.size;
    batch.uncovered[batch.size++] = root;
  }
  std::fill_n(&batch.uncovered[batch.size], VectorPasses::kBlock, 0);
  use_vectors() ? descend<VectorPasses>(0) : descend<PortablePasses>(0);
  return watch.work() <= most_work;
}

int BatchSearch::trace(Word* placements) const {
  Word place = visited_;
  for (std::size_t depth = problem.pieces.size(); depth > 0; --depth) {
    const Word after = batches_[depth].uncovered[place];
    place = batches_[depth].parent[place];
    placements[depth - 1] = batches_[depth - 1].uncovered[place] ^ after;
  }
  return static_cast<int>(batches_[0].parent[place]);
}

void BatchSearch::update_wanted() {
  std::erase_if(problem.slices, [](const Slice<1>& slice) { return !slice.holes; });
  openable_ = holes_ = 0;
  for (const Slice<1>& slice : problem.slices) {
    holes_ |= slice.holes.word[0];
    openable_ |= (slice.holes | slice.shared).word[0];
  }
  stopped_ |= !holes_;
}

template <class Passes>
void BatchSearch::descend(int depth) {
  Batch& batch = batches_[depth];
  watch_->tick(batch.size + Passes::kBlock);
  if ((stopped_ |= watch_->work() > most_work_)) return;
  if (depth == std::ssize(problem.pieces)) return finish<Passes>(batch);
  if (!prune<Passes>(depth)) return;

  const Shape& shape = *problem.pieces[depth];
  const bool repeats = depth && problem.pieces[depth - 1] == &shape;
  for (int i = 0; repeats && i < batch.size; ++i) {
    const Word previous = batches_[depth - 1].uncovered[batch.parent[i]] ^ batch.uncovered[i];
    batch.allowed[i] = -(previous & -previous);
  }
  Batch& children = batches_[depth + 1];
  children.size = batch.waiting = 0;
  for (int pose = 0, poses = std::ssize(shape.poses); pose < poses; ++pose) {
    Passes::list_placements(batch, shape, pose, problem.usable, repeats ? batch.allowed.data() : nullptr);
    if (pose + 1 < poses && batch.waiting + batch.size <= kMostStates) continue;
    while (batch.waiting) {
      if (children.size + batch.waiting > kMostStates) {
        descend<Passes>(depth + 1);
        if (stopped_) return;
        children.size = 0;
      }
      Passes::place(batch, children);
    }
  }
  if (children.size) descend<Passes>(depth + 1);
}

// Cheap tests go first. False if no state is left.
template <class Passes>
bool BatchSearch::prune(int depth) {
  Batch& batch = batches_[depth];
  const auto pieces = std::span(problem.pieces).subspan(depth);
  pocket_test<Passes>(lattice_, smallest_)(batch, lattice_, problem, openable_, holes_, coverable_.data());
  // Trying the last pieces costs no more than asking what they cover, the sooner so if pockets tell much.
  const bool asks = pieces.size() > (smallest_ > 2 && !problem.slack ? 2 : 1);
  for (std::size_t i = 0, area = 0, inherited = 0; asks && i < pieces.size() && batch.size; ++i) {
    area += pieces[i]->size;
    if (i + 1 < pieces.size() && pieces[i + 1] == pieces[i]) continue;
    Passes::test_cover(batch, *pieces[i], problem.usable, area, std::exchange(inherited, ~Word{0}), coverable_.data());
  }
  if (problem.slices.size() <= kMostSlicesTested) target_test<Passes>(problem)(batch, problem, coverable_.data());
  return batch.size;
}

template <class Passes>
void BatchSearch::finish(Batch& batch) {
  // With nothing usable, every uncovered cell counts as stranded.
  const Word usable = std::exchange(problem.usable, 0);
  Passes::template test_pockets<2, 1>(batch, lattice_, problem, openable_, holes_, coverable_.data());
  problem.usable = usable;
  target_test<Passes>(problem)(batch, problem, coverable_.data());
  for (visited_ = 0; visited_ < batch.size; ++visited_) {
    const Bits<1> uncovered{{batch.uncovered[visited_]}};
    for (Slice<1>& slice : problem.slices)
      if (slice.shared.within(uncovered))
        (slice.holes & uncovered).for_each([&](int hole) {
          if (!stopped_ && (*visit_)(slice, lattice_.cell_at(hole))) slice.holes -= Bits<1>::single(hole);
        });
  }
  if (batch.size) update_wanted();
}

}  // namespace calsynth
