// The shapes that a local search meets, each worked out once.
#pragma once

#include <memory>
#include <set>
#include <unordered_map>

#include "core/board.hpp"

namespace calsynth {

template <int Words>
struct KnownShape {
  std::vector<Bits<Words>> placements;
  bool has_hole;

  // The same for all pieces that can lie in the same ways.
  Word key() const { return placements.front().mixed_hash() * (2 * placements.size() + 1); }
  int size() const { return placements.front().count(); }
};

template <int Words>
class ShapeCache {
 public:
  using Mask = Bits<Words>;
  using Shape = std::shared_ptr<const KnownShape<Words>>;

  // Holes are costly to look for, so `has_hole` is false unless `find_holes`.
  ShapeCache(const Board& board, bool flip, bool find_holes) : board_(board), flip_(flip), find_holes_(find_holes) {}

  Shape of(const Mask& placement) {
    if (const auto known = shapes_.find(placement); known != shapes_.end()) return known->second;
    if (shapes_.size() > kMostEntries / Words / Words) shapes_.clear();
    auto placements = narrow<Words>(board_.placements(Wide::from(placement), flip_));
    Shape& shape = shapes_[placements.front()];
    if (!shape)
      shape = std::make_shared<KnownShape<Words>>(
          KnownShape<Words>{std::move(placements), find_holes_ && has_hole(board_.points(Wide::from(placement)))});
    return shapes_[placement] = shape;
  }

 private:
  static constexpr std::size_t kMostEntries = 200'000;

  // Floods the empty points of a box one step larger than the shape, from a corner.
  bool has_hole(const std::vector<Point>& shape) const {
    const std::vector<Point> steps = board_.fringe({Point{}});
    Point low = shape[0], high = low;
    for (const Point& point : shape)
      for (const Point& step : steps)
        for (int axis = 0; axis < 3; ++axis) {
          low[axis] = std::min(low[axis], point[axis] + step[axis]);
          high[axis] = std::max(high[axis], point[axis] + step[axis]);
        }
    std::set<Point> seen(shape.begin(), shape.end());
    for (std::vector<Point> waiting{low}; !waiting.empty();) {
      const Point point = waiting.back();
      waiting.pop_back();
      bool inside = true;
      for (int axis = 0; axis < 3; ++axis) inside &= low[axis] <= point[axis] && point[axis] <= high[axis];
      if (inside && seen.insert(point).second)
        for (const Point& step : steps) waiting.push_back(sum(point, step));
    }
    const Point span = sum(high, low, -1);
    return std::ssize(seen) < (span[0] + 1) * (span[1] + 1) * (span[2] + 1);
  }

  const Board& board_;
  bool flip_, find_holes_;
  std::unordered_map<Mask, Shape, BitsHash> shapes_;
};

}  // namespace calsynth
