// Which targets a few rigid pieces tile, when dominoes and monominoes make up the rest of the set.
//
// The rigid pieces are laid in every way. What they leave can be filled exactly when it holds enough dominoes, since
// monominoes fill anything. So one layout settles many targets at once, and the small pieces need no search.
// Slices are searched one by one, those with forbidden targets or recent failures first, so most sets are dropped early.
#pragma once

#include "annealing/dominoes.hpp"
#include "annealing/rigid_shapes.hpp"
#include "annealing/slices.hpp"
#include "annealing/walks.hpp"
#include "core/watch.hpp"

namespace calsynth {

template <int Words>
class RigidScorer {
 public:
  using Mask = Bits<Words>;
  using Shape = typename RigidShapes<Words>::Shape;

  struct Score {
    std::size_t unsolved = 0, forbidden_tiled = 0;
    // Only a lower bound, unless `complete`. It is infinite if the pieces can be laid in too many ways.
    double energy = 0;
    bool complete = false;
  };

  RigidScorer(const Plane<Words>& plane, std::int64_t most_steps)
      : most_steps_(most_steps), plane_(plane), colours_(plane), board_(plane.spread(plane.board().cells())) {}

  void aim(const Aim& aim, const std::vector<Wide>& groups) {
    aim_ = aim;
    std::vector<Mask> targets = spread(aim.required);
    for (const Mask& open : spread(aim.forbidden)) targets.push_back(open);
    // The slices run along the group that takes the fewest to hold the forbidden targets.
    const std::vector<Mask> along = spread(groups);
    const auto size = [&](const Mask& group) {
      return std::pair(slices_along(group, spread(aim.forbidden)).size(), slices_along(group, targets).size());
    };
    slices_.clear();
    for (auto& slice : slices_along(*std::ranges::min_element(along, {}, size), targets)) {
      Mask forbidden;
      slice.holes.for_each([&](int bit) {
        if (slice.target_at[bit] >= std::ssize(aim.required)) forbidden.set(bit);
      });
      slices_.push_back({slice.shared, slice.holes - forbidden, forbidden, {}, std::move(slice.target_at)});
    }
    std::ranges::stable_sort(slices_, std::greater{}, [](const Slice& slice) { return slice.forbidden.count(); });
    first_free_ = std::ranges::count_if(slices_, [](const Slice& slice) { return bool(slice.forbidden); });
    extra_cost_ = aim.extra_costs();
  }

  // The shapes come with the fewest placements first. A forbidden target's ways are the layouts of the first two
  // alone, since what the others do matters less. The work ends early once the energy is sure to pass `limit`.
  Score score(std::span<const Shape> shapes, int dominoes, double limit, Watch& watch) {
    load(shapes, dominoes);
    limit_ = limit;
    for (place_ = 0; place_ < std::ssize(slices_) && !stopped(); ++place_) search_slice();
    watch.tick(steps_);
    if (steps_ > most_steps_) score_.energy = INFINITY;
    score_.complete = !stopped();
    score_.forbidden_tiled = ways_.size() - std::ranges::count(ways_, 0);
    return score_;
  }

  // After a complete score, the numbers of the targets that are wrong. The forbidden ones follow the required.
  std::vector<int> faults() const {
    std::vector<int> wrong;
    for (const Slice& slice : slices_) slice.unsolved.for_each([&](int bit) { wrong.push_back(slice.target_at[bit]); });
    for (std::size_t i = 0; i < ways_.size(); ++i)
      if (ways_[i]) wrong.push_back(static_cast<int>(aim_.required.size() + i));
    std::ranges::sort(wrong);
    return wrong;
  }

 private:
  // Each target leaves the `shared` cells open, and one hole.
  struct Slice {
    Mask shared, required, forbidden, unsolved;
    std::vector<int> target_at;
  };
  static constexpr std::size_t kCountedPieces = 2;

  std::vector<Mask> spread(const std::vector<Wide>& masks) const {
    std::vector<Mask> result;
    for (const Wide& mask : masks) result.push_back(plane_.spread(mask));
    return result;
  }

  void load(std::span<const Shape> shapes, int dominoes) {
    shapes_ = shapes;
    dominoes_ = dominoes;
    monominoes_ = board_.count() - aim_.required[0].count() - 2 * dominoes;
    first_word_.assign(1, 0);
    alive_.clear();
    for (const Shape& shape : shapes) {
      for (std::size_t left = shape->placements.size(); left; left -= std::min<std::size_t>(left, 64))
        alive_.push_back(first_bits(left));
      first_word_.push_back(alive_.size());
      monominoes_ -= shape->size;
    }
    alive_.resize(alive_.size() * (shapes.size() + 1));
    for (Slice& slice : slices_) slice.unsolved = slice.required;
    ways_.assign(aim_.forbidden.size(), 0);
    score_ = {};
    steps_ = 0;
  }

  bool stopped() const { return score_.energy > limit_ || steps_ > most_steps_; }

  void search_slice() {
    Slice& slice = slices_[place_];
    uncapped_ = uncounted_ = slice.forbidden;
    if (!(slice.unsolved | uncapped_)) return;
    if (leaves_room(0, slice.shared)) lay(0, board_ - slice.shared);
    if (stopped() || !slice.unsolved) return;
    score_.unsolved += slice.unsolved.count();
    score_.energy += slice.unsolved.count();
    if (place_ > first_free_) std::rotate(&slices_[first_free_], &slice, &slice + 1);
  }

  // Whether a hole whose tiling would be news can stay open. A cell without neighbours is it, or takes a monomino.
  bool wanted(const Mask& free) const {
    const Mask lone = free - plane_.around(free);
    const int excess = lone.count() - monominoes_;
    return excess <= 1 && (slices_[place_].unsolved | uncounted_) & (excess > 0 ? lone : free);
  }

  void lay(std::size_t depth, const Mask& free) {
    const Word* alive = &alive_[(depth + 1) * first_word_.back() + first_word_[depth]];
    for (std::size_t word = 0; word < shapes_[depth]->covering.size(); ++word)
      for (Word rest = alive[word]; rest; rest &= rest - 1) {
        ++steps_;
        const Mask& placement = shapes_[depth]->placements[64 * word + std::countr_zero(rest)];
        if (depth < kCountedPieces) uncounted_ = uncapped_;
        if (!wanted(free - placement)) continue;
        if (depth + 1 == shapes_.size()) fill(free - placement);
        else if (leaves_room(depth + 1, placement)) lay(depth + 1, free - placement);
        if (stopped() || !(slices_[place_].unsolved | (depth < kCountedPieces ? uncapped_ : uncounted_))) return;
      }
  }

  // Works out which placements of the pieces from `depth` on avoid the cells too, and says whether each has any.
  bool leaves_room(std::size_t depth, const Mask& cells) {
    const Word* before = &alive_[depth * first_word_.back()];
    Word* after = &alive_[(depth + 1) * first_word_.back()];
    for (std::size_t later = depth; later < shapes_.size(); ++later) {
      Word any = 0;
      for (std::size_t word = first_word_[later]; const auto& covering : shapes_[later]->covering) {
        Word blocked = 0;
        cells.for_each([&](int bit) { blocked |= covering[bit]; });
        any |= after[word] = before[word] & ~blocked;
        ++word;
      }
      if (!any) return false;
    }
    return true;
  }

  // The cells of which any one can stay open beside enough dominoes.
  Mask openable(const Dominoes<Words>& laid, const Mask& free) const {
    return laid.count() < dominoes_ ? Mask{} : laid.count() > dominoes_ || !dominoes_ ? free : laid.spare_cells();
  }

  void fill(const Mask& free) {
    const int dark = (free & colours_.dark).count();
    if (std::min(dark, free.count() - dark) < dominoes_) return;
    steps_ += 2;
    Slice& slice = slices_[place_];
    const Mask open = openable({colours_, free, dominoes_ + 1}, free);
    (open & uncounted_).for_each([&](int bit) {
      int& ways = ways_[slice.target_at[bit] - aim_.required.size()];
      score_.energy += extra_cost_[ways++];
      if (ways == aim_.count_cap) uncapped_ -= Mask::single(bit);
    });
    uncounted_ -= open;
    if (!(slice.unsolved & open)) return;
    slice.unsolved -= open;
    serve_later_slices(free | slice.shared);
  }

  // A layout that solves one target often solves others, which then need no search.
  void serve_later_slices(const Mask& free) {
    for (Slice& slice : std::span(slices_).subspan(place_ + 1))
      if (const Mask rest = free - slice.shared; slice.shared.within(free) && slice.unsolved & rest)
        slice.unsolved -= openable({colours_, rest, dominoes_ + 1}, rest);
  }

  std::int64_t most_steps_;
  const Plane<Words>& plane_;
  typename Dominoes<Words>::Colours colours_;
  Mask board_;
  Aim aim_;
  std::vector<double> extra_cost_;
  // Those with forbidden targets stay in front. The one in hand is at `place_`.
  std::vector<Slice> slices_;
  std::ptrdiff_t first_free_ = 0, place_ = 0;
  // Its forbidden holes whose ways are still counted, and those that the first pieces' layout has yet to count for.
  Mask uncapped_, uncounted_;
  std::span<const Shape> shapes_;
  // For each depth, a bit for each placement of each shape that avoids the cells taken.
  std::vector<Word> alive_;
  std::vector<std::size_t> first_word_;
  std::vector<int> ways_;
  int dominoes_ = 0, monominoes_ = 0;
  double limit_ = 0;
  std::int64_t steps_ = 0;
  Score score_;
};

}  // namespace calsynth
