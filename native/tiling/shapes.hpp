// Shapes with the tables that the tiling search needs, each worked out once.
#pragma once

#include <functional>
#include <memory>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "tiling/lattice.hpp"

namespace calsynth {

// A board with its lattice. The board must outlive it.
struct TilingBoard {
  const Board& board;
  Lattice lattice;

  explicit TilingBoard(const Board& board) : board(board), lattice(board) {}
};

class Shape {
 public:
  // Placements that are shifts of each other in the lattice: `pattern` with its lowest bit at any of the `anchors`.
  struct Pose {
    Word pattern, anchors;
  };

  Shape(const TilingBoard& on, const std::vector<Point>& points, bool flip)
      : size(static_cast<int>(points.size())), placements(on.board.placements(points, flip)) {
    if (placements.empty()) return;
    key = placements.front().mixed_hash() * (2 * placements.size() + 1);
    if (!on.lattice.exists()) return;
    for (const Wide& placement : placements) {
      const Word bits = on.lattice.spread(placement.word[0]), pattern = bits >> std::countr_zero(bits);
      auto pose = std::ranges::find(poses, pattern, &Pose::pattern);
      if (pose == poses.end()) pose = poses.insert(pose, {pattern, 0});
      pose->anchors |= bits & -bits;
    }
    for (const Pose& pose : poses) Bits<1>{{pose.pattern - 1}}.for_each([&](int bit) { offsets.push_back(bit); });
    Wide part = placements.front().lowest();
    for (Wide before; std::exchange(before, part) != part; part &= placements.front())
      before.for_each([&](int cell) { part |= on.board.neighbours(cell); });
    connected = (part & placements.front()) == placements.front();
  }

  int size;
  // In increasing order.
  std::vector<Wide> placements;
  // The same for all pieces that can lie in the same ways.
  Word key = 0;

  // The rest is known only on a board with a lattice.
  std::vector<Pose> poses;
  // For each pose, the bits of its pattern but the lowest.
  std::vector<Word> offsets;
  bool connected = false;
};

// The order of placing: large pieces first, then those with few places.
inline bool more_awkward(const Shape& a, const Shape& b) {
  return std::tuple(b.size, a.placements.size(), a.key) < std::tuple(a.size, b.placements.size(), b.key);
}

// Whether a piece that lies on these cells obeys the rules for shapes. Empty if every piece does.
using ShapeTest = std::function<bool(Wide)>;

class ShapeCache {
 public:
  struct Entry : Shape {
    explicit Entry(Shape shape) : Shape(std::move(shape)) {}
    bool unlawful = false;
  };
  using Known = std::shared_ptr<const Entry>;

  ShapeCache(const TilingBoard& on, bool flip, ShapeTest lawful = {}) : on_(on), flip_(flip), lawful_(lawful) {}

  Known of(const Wide& placement) {
    if (const auto known = shapes_.find(placement); known != shapes_.end()) return known->second;
    if (held_ > kMostPlacements) shapes_.clear(), held_ = 0;
    const auto fresh = std::make_shared<Entry>(Shape(on_, on_.board.points(placement), flip_));
    if (!shapes_.contains(fresh->placements.front())) {
      fresh->unlawful = lawful_ && !lawful_(placement);
      shapes_[fresh->placements.front()] = fresh;
      held_ += fresh->placements.size();
    }
    held_ += kPlacementsPerEntry;
    return shapes_[placement] = shapes_[fresh->placements.front()];
  }

 private:
  // About 64 MB.
  static constexpr std::size_t kMostPlacements = 2'000'000, kPlacementsPerEntry = 3;

  const TilingBoard& on_;
  bool flip_;
  ShapeTest lawful_;
  std::unordered_map<Wide, Known, BitsHash> shapes_;
  std::size_t held_ = 0;
};

// Identical pieces are one kind, so swapping them makes no new tiling.
struct ShapeKind {
  const Shape* shape;
  int copies;
};

// Equal shapes must be neighbours.
inline void group_kinds(const std::vector<ShapeCache::Known>& shapes, std::vector<ShapeKind>& kinds) {
  kinds.clear();
  for (const auto& shape : shapes) {
    if (kinds.empty() || (kinds.back().shape != shape.get() && kinds.back().shape->placements != shape->placements))
      kinds.push_back({shape.get(), 0});
    ++kinds.back().copies;
  }
}

}  // namespace calsynth
