// Which targets a few rigid pieces tile, when dominoes and monominoes make up the rest of the set.
//
// The rigid pieces are laid in every way. What they leave can be filled exactly when it holds enough dominoes, since
// monominoes fill anything. So one layout settles all its targets at once, and the small pieces need no search.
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

  explicit RigidScorer(const Plane<Words>& plane, long most_steps = 6000)
      : most_steps_(most_steps), plane_(plane), colours_(plane), board_(plane.spread(plane.board().cells())) {}

  void aim(const Aim& aim, const std::vector<Wide>& groups) {
    aim_ = aim;
    required_.clear();
    for (const auto& slice : fewest_slices(spread(aim.required), 0, spread(groups)))
      required_.push_back({slice.shared, slice.holes});
    forbidden_ = fewest_slices(spread(aim.forbidden), 0, spread(groups));
    extra_cost_ = aim.extra_costs();
  }

  // The shapes come with the fewest placements first. A forbidden target's ways are the layouts of the first two
  // alone, since what the others do matters less. The work ends early once the energy is sure to pass `limit`.
  Score score(std::span<const Shape> shapes, int dominoes, double limit, Watch& watch) {
    load(shapes);
    dominoes_ = dominoes;
    limit_ = limit;
    lay(0, board_);
    watch.tick(steps_);
    if (steps_ > most_steps_) score_.energy = INFINITY;
    if (!(score_.complete = !stopped())) return score_;
    for (const Wanted& slice : unsolved_) score_.unsolved += slice.holes.count();
    score_.forbidden_tiled = ways_.size() - std::ranges::count(ways_, 0);
    score_.energy += score_.unsolved;
    return score_;
  }

  // For each forbidden target, after a complete score.
  const std::vector<int>& ways() const { return ways_; }

 private:
  // The targets of a slice whose tilings would be news.
  struct Wanted {
    Mask shared, holes;
    bool open_in(const Mask& free) const { return shared.within(free) && holes & free; }
  };
  static constexpr std::size_t kCountedPieces = 2;

  std::vector<Mask> spread(const std::vector<Wide>& masks) const {
    std::vector<Mask> result;
    for (const Wide& mask : masks) result.push_back(plane_.spread(mask));
    return result;
  }

  void load(std::span<const Shape> shapes) {
    shapes_ = shapes;
    first_word_.assign(1, 0);
    alive_.clear();
    for (const Shape& shape : shapes) {
      for (std::size_t left = shape->placements.size(); left; left -= std::min<std::size_t>(left, 64))
        alive_.push_back(left < 64 ? (Word{1} << left) - 1 : ~Word{0});
      first_word_.push_back(alive_.size());
    }
    alive_.resize(alive_.size() * shapes.size());
    unsolved_ = required_;
    uncapped_.clear();
    for (const auto& slice : forbidden_) uncapped_.push_back({slice.shared, slice.holes});
    uncounted_ = uncapped_;
    ways_.assign(aim_.forbidden.size(), 0);
    score_ = {};
    steps_ = 0;
  }

  bool stopped() const { return score_.energy > limit_ || steps_ > most_steps_; }

  bool wanted(const Mask& free) const {
    bool any = false;
    for (const Wanted& slice : uncounted_) any |= slice.open_in(free);
    for (const Wanted& slice : unsolved_) any |= slice.open_in(free);
    return any;
  }

  void lay(std::size_t depth, const Mask& free) {
    const Word* alive = &alive_[depth * first_word_.back() + first_word_[depth]];
    for (std::size_t word = 0; word < shapes_[depth]->covering.size(); ++word)
      for (Word rest = alive[word]; rest && !stopped(); rest &= rest - 1) {
        ++steps_;
        const Mask& placement = shapes_[depth]->placements[64 * word + std::countr_zero(rest)];
        if (depth < kCountedPieces) std::ranges::copy(uncapped_, uncounted_.begin());
        if (!wanted(free - placement)) continue;
        if (depth + 1 == shapes_.size()) fill(free - placement);
        else if (leaves_room(depth, placement)) lay(depth + 1, free - placement);
      }
  }

  // Works out which placements of the later pieces avoid this one, and says whether each has any.
  bool leaves_room(std::size_t depth, const Mask& placement) {
    const Word* before = &alive_[depth * first_word_.back()];
    Word* after = &alive_[(depth + 1) * first_word_.back()];
    for (std::size_t later = depth + 1; later < shapes_.size(); ++later) {
      Word any = 0;
      for (std::size_t word = first_word_[later]; const auto& covering : shapes_[later]->covering) {
        Word blocked = 0;
        placement.for_each([&](int bit) { blocked |= covering[bit]; });
        any |= after[word] = before[word] & ~blocked;
        ++word;
      }
      if (!any) return false;
    }
    return true;
  }

  void fill(const Mask& free) {
    const int dark = (free & colours_.dark).count();
    if (std::min(dark, free.count() - dark) < dominoes_ || (free & plane_.around(free)).count() < 2 * dominoes_) return;
    steps_ += 2;
    // Each open cell costs at most one domino.
    const int plenty = dominoes_ ? dominoes_ + aim_.required[0].count() : 0;
    const Dominoes<Words> laid(colours_, free, plenty);
    if (laid.count() < dominoes_) return;
    const auto tiled = [&](const Wanted& slice) {
      if (!slice.open_in(free)) return Mask{};
      if (laid.count() >= plenty) return slice.holes & free;
      Dominoes<Words> fewer = laid;
      slice.shared.for_each([&](int bit) { fewer.vacate(Mask::single(bit)); });
      if (fewer.count() < dominoes_) return Mask{};
      return slice.holes & (fewer.count() > dominoes_ ? free : fewer.spare_cells());
    };
    for (Wanted& slice : unsolved_) slice.holes -= tiled(slice);
    std::erase_if(unsolved_, [](const Wanted& slice) { return !slice.holes; });
    for (std::size_t i = 0; i < forbidden_.size(); ++i)
      tiled(uncounted_[i]).for_each([&](int bit) {
        int& ways = ways_[forbidden_[i].target_at[bit]];
        score_.energy += extra_cost_[ways++];
        uncounted_[i].holes -= Mask::single(bit);
        if (ways == aim_.count_cap) uncapped_[i].holes -= Mask::single(bit);
      });
  }

  long most_steps_;
  const Plane<Words>& plane_;
  typename Dominoes<Words>::Colours colours_;
  Mask board_;
  Aim aim_;
  std::vector<double> extra_cost_;
  std::vector<Wanted> required_, unsolved_, uncapped_, uncounted_;
  std::vector<OpenSlice<Words>> forbidden_;
  std::span<const Shape> shapes_;
  // For each depth, a bit for each placement of each shape that avoids the pieces laid.
  std::vector<Word> alive_;
  std::vector<std::size_t> first_word_;
  std::vector<int> ways_;
  int dominoes_ = 0;
  double limit_ = 0;
  long steps_ = 0;
  Score score_;
};

}  // namespace calsynth
