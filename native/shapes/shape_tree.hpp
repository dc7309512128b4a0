// All shapes that fit on each of some targets, or on all but `misses` of them, grown a cell at a time.
//
// Fitting survives the removal of a cell, so every such shape is a smaller one plus a cell. A shape is known by its
// lowest placement.
#pragma once

#include "shapes/shape_children.hpp"

namespace calsynth {

template <int Words>
class ShapeTree {
 public:
  using Mask = Bits<Words>;

  // Each of `targets` is a set of cells left open. With none, every shape that lies on the board is kept.
  ShapeTree(const Board& board, bool flip, const std::vector<Mask>& targets, int misses)
      : board_(board), flip_(flip), children_(board, flip, targets, misses),
        any_fits_(std::none_of(targets.begin(), targets.end(),
                               [&](const Mask& open) { return Mask::from(board.cells()).within(open); })) {}

  // `levels()[n]` holds the shapes of n + 1 cells, in increasing order.
  const std::vector<std::vector<Mask>>& levels() const { return levels_; }

  // Adds the next level, unless it would be empty. Stops early and says so if it holds more than `most` shapes.
  enum class Growth { kGrown, kComplete, kTooMany };
  Growth grow(std::size_t most, Watch& watch) {
    std::vector<Mask> next;
    if (levels_.empty()) {
      if (any_fits_) next.push_back(Mask::single(0));
    } else {
      std::size_t room = most;
      for (const Mask& shape : levels_.back()) {
        watch.tick(100);
        children_.for_each(shape, watch, [&](const Mask& child) { next.push_back(child); });
        if (next.size() > room) {
          sort_without_repeats(next, watch);
          if (next.size() > most) return Growth::kTooMany;
          room = std::max(most, next.size() + next.size() / 2);
        }
      }
    }
    sort_without_repeats(next, watch);
    if (next.size() > most) return Growth::kTooMany;
    if (next.empty()) return Growth::kComplete;
    next.shrink_to_fit();
    levels_.push_back(std::move(next));
    return Growth::kGrown;
  }

  // Replaces the last level by some of its shapes, so that later levels hold only their descendants.
  void thin(const std::vector<Wide>& shapes) { levels_.at(levels_.size() - 1) = narrow<Words>(shapes); }

  std::vector<Mask> placements(const Mask& shape) const {
    return narrow<Words>(board_.placements(Wide::from(shape), flip_));
  }

 private:
  static void sort_without_repeats(std::vector<Mask>& shapes, Watch& watch) {
    std::sort(shapes.begin(), shapes.end(), [&](const Mask& a, const Mask& b) {
      watch.tick();
      return a < b;
    });
    shapes.erase(std::unique(shapes.begin(), shapes.end()), shapes.end());
  }

  const Board& board_;
  bool flip_;
  ShapeChildren<Words> children_;
  bool any_fits_;
  std::vector<std::vector<Mask>> levels_;
};

}  // namespace calsynth
