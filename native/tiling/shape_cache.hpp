// The shapes that a local search meets, each worked out once.
#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

#include "core/board.hpp"

namespace calsynth {

template <int Words>
struct KnownShape {
  std::vector<Bits<Words>> placements;
  bool unlawful;

  // The same for all pieces that can lie in the same ways.
  Word key() const { return placements.front().mixed_hash() * (2 * placements.size() + 1); }
  int size() const { return placements.front().count(); }
};

// Whether a piece that lies on these cells obeys the rules for shapes. Empty if every piece does.
using ShapeTest = std::function<bool(Wide)>;

template <int Words>
class ShapeCache {
 public:
  using Mask = Bits<Words>;
  using Shape = std::shared_ptr<const KnownShape<Words>>;

  ShapeCache(const Board& board, bool flip, ShapeTest lawful = {}) : board_(board), flip_(flip), lawful_(lawful) {}

  Shape of(const Mask& placement) {
    if (const auto known = shapes_.find(placement); known != shapes_.end()) return known->second;
    if (shapes_.size() > kMostEntries / Words / Words) shapes_.clear();
    auto placements = narrow<Words>(board_.placements(Wide::from(placement), flip_));
    Shape& shape = shapes_[placements.front()];
    if (!shape)
      shape = std::make_shared<KnownShape<Words>>(
          KnownShape<Words>{std::move(placements), lawful_ && !lawful_(Wide::from(placement))});
    return shapes_[placement] = shape;
  }

 private:
  static constexpr std::size_t kMostEntries = 200'000;

  const Board& board_;
  bool flip_;
  ShapeTest lawful_;
  std::unordered_map<Mask, Shape, BitsHash> shapes_;
};

}  // namespace calsynth
