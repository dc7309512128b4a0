// The shapes that the walk over rigid pieces meets, each worked out once, as they lie in a plane.
#pragma once

#include <memory>
#include <unordered_map>

#include "core/plane.hpp"

namespace calsynth {

template <int Words>
struct RigidShape {
  std::vector<Bits<Words>> placements;
  // For each 64 placements and each bit of the plane, those of them that cover it.
  std::vector<std::array<Word, 64 * Words>> covering;
  int size;
  Word key;
};

template <int Words>
class RigidShapes {
 public:
  using Mask = Bits<Words>;
  using Shape = std::shared_ptr<const RigidShape<Words>>;

  explicit RigidShapes(const Plane<Words>& plane)
      : plane_(plane), board_(plane.spread(plane.board().cells())) {}

  // `cells` are connected, and on the board.
  Shape of(const Mask& cells) {
    if (shapes_.size() > kMostEntries / Words / Words) shapes_.clear();
    Shape& shape = shapes_[cells >> cells.first()];
    if (shape) return shape;
    std::vector<Mask> poses = plane_.poses(plane_.points(cells));
    // So that the placements do not depend on how the shape was first met.
    std::ranges::sort(poses);
    const Mask key = shape_key(poses);
    Shape& congruent = shapes_[key];
    if (!congruent) congruent = make(poses, key);
    return shape = congruent;
  }

  // Those with the fewest placements first.
  static void sort(std::vector<Shape>& shapes) {
    std::ranges::sort(shapes, {}, [](const Shape& shape) { return std::pair(shape->placements.size(), shape->key); });
  }

 private:
  static constexpr std::size_t kMostEntries = 100'000;

  Shape make(const std::vector<Mask>& poses, const Mask& key) {
    RigidShape<Words> shape{{}, {}, key.count(), key.mixed_hash()};
    for (auto pose = poses.begin(); pose != poses.end(); ++pose) {
      if (!*pose || std::find(poses.begin(), pose, *pose) != pose) continue;
      Mask starts = board_;
      pose->for_each([&](int bit) { starts &= board_ >> bit; });
      starts.for_each([&](int bit) { shape.placements.push_back(*pose << bit); });
    }
    const std::size_t count = shape.placements.size();
    shape.covering.resize((count + 63) / 64);
    for (std::size_t i = 0; i < count; ++i)
      shape.placements[i].for_each([&](int bit) { shape.covering[i / 64][bit] |= Word{1} << i % 64; });
    return std::make_shared<RigidShape<Words>>(std::move(shape));
  }

  const Plane<Words>& plane_;
  Mask board_;
  std::unordered_map<Mask, Shape, BitsHash> shapes_;
};

}  // namespace calsynth
