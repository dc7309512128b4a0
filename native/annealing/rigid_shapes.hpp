// The shapes that the walk over rigid pieces meets, each worked out once, as they lie in a plane.
#pragma once

#include <memory>
#include <unordered_map>

#include "census/sieve.hpp"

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
      : plane_(plane), board_(plane.spread(plane.board().cells())), rests_(plane.board().size() * plane.turns()) {}

  // `cells` are connected, and on the board.
  Shape of(const Mask& cells) {
    if (shapes_.size() > kMostEntries / Words / Words) shapes_.clear();
    Shape& shape = shapes_[cells >> cells.first()];
    if (shape) return shape;
    const std::vector<Mask> poses = plane_.poses(plane_.points(cells));
    const Mask key = shape_key(poses);
    Shape& congruent = shapes_[key];
    if (!congruent) congruent = make(Stencil<Words>(poses, cells.count()), key);
    return shape = congruent;
  }

 private:
  static constexpr std::size_t kMostEntries = 100'000;

  Shape make(const Stencil<Words>& stencil, const Mask& key) {
    const std::size_t count = PortableSieve<Words>(plane_).carve(stencil, {&board_, 1}, rests_.data()) - rests_.data();
    RigidShape<Words> shape{std::vector<Mask>(count), {}, stencil.size, key.mixed_hash()};
    shape.covering.resize((count + 63) / 64);
    for (std::size_t i = 0; i < count; ++i) {
      shape.placements[i] = board_ - rests_[i];
      shape.placements[i].for_each([&](int bit) { shape.covering[i / 64][bit] |= Word{1} << i % 64; });
    }
    return std::make_shared<RigidShape<Words>>(std::move(shape));
  }

  const Plane<Words>& plane_;
  Mask board_;
  std::vector<Mask> rests_;
  std::unordered_map<Mask, Shape, BitsHash> shapes_;
};

}  // namespace calsynth
