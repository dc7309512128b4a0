// All shapes that fit on each of some targets, grown a cell at a time.
//
// Fitting survives the removal of a cell, so every such shape is a smaller one plus a cell. A shape is known by its
// lowest placement.
#pragma once

#include "shape_children.hpp"

namespace calsynth {

template <int Words>
class ShapeTree {
 public:
  using Mask = Bits<Words>;

  struct Shape {
    Mask mask;
    // Its place in the level before.
    int parent;
  };

  // Each of `targets` is a set of cells left open. With none, every shape that lies on the board is kept.
  ShapeTree(const Board& board, bool flip, const std::vector<Mask>& targets)
      : board_(board), flip_(flip), children_(board, flip, targets),
        any_fits_(std::none_of(targets.begin(), targets.end(),
                               [&](const Mask& open) { return Mask::from(board.cells()).within(open); })) {}

  // `levels()[n]` holds the shapes of n + 1 cells, in increasing order.
  const std::vector<std::vector<Shape>>& levels() const { return levels_; }

  // Adds the next level, unless it would be empty. Stops early and says so if it holds more than `most` shapes.
  enum class Growth { kGrown, kComplete, kTooMany };
  Growth grow(std::size_t most, Watch& watch) {
    std::vector<Shape> next;
    if (levels_.empty()) {
      if (any_fits_) next.push_back({Mask::single(0), -1});
    } else {
      std::size_t room = most;
      for (int parent = 0; const Shape& shape : levels_.back()) {
        watch.tick(100);
        children_.for_each(shape.mask, watch, [&](const Mask& child) { next.push_back({child, parent}); });
        if (next.size() > room) {
          sort_without_repeats(next, watch);
          if (next.size() > most) return Growth::kTooMany;
          room = std::max(most, next.size() + next.size() / 2);
        }
        ++parent;
      }
    }
    sort_without_repeats(next, watch);
    if (next.size() > most) return Growth::kTooMany;
    if (next.empty()) return Growth::kComplete;
    next.shrink_to_fit();
    levels_.push_back(std::move(next));
    return Growth::kGrown;
  }

  std::vector<Mask> placements(const Mask& shape) const {
    return narrow<Words>(board_.placements(Wide::from(shape), flip_));
  }

 private:
  static void sort_without_repeats(std::vector<Shape>& shapes, Watch& watch) {
    std::sort(shapes.begin(), shapes.end(), [&](const Shape& a, const Shape& b) {
      watch.tick();
      return a.mask == b.mask ? a.parent < b.parent : a.mask < b.mask;
    });
    const auto same = [](const Shape& a, const Shape& b) { return a.mask == b.mask; };
    shapes.erase(std::unique(shapes.begin(), shapes.end(), same), shapes.end());
  }

  const Board& board_;
  bool flip_;
  ShapeChildren<Words> children_;
  bool any_fits_;
  std::vector<std::vector<Shape>> levels_;
};

}  // namespace calsynth
