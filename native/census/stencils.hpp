// Numbered shapes, each in the form that the carver reads.
#pragma once

#include "census/lanes.hpp"

namespace calsynth {

// How many entries a list with one for each turn takes.
template <int Words>
int padded_turns(const Plane<Words>& plane) {
  return (plane.turns() + kMostLanes - 1) / kMostLanes * kMostLanes;
}

template <int Words>
struct Stencil {
  // The distinct poses, and then empty ones up to the padded number of turns.
  const Bits<Words>* poses;
  // For each cell but the first, and each pose, the number of its bit.
  const std::uint8_t* bits;
  int size;
};

template <int Words>
class Stencils {
 public:
  using Mask = Bits<Words>;

  explicit Stencils(const Plane<Words>& plane) : turns_(padded_turns(plane)) {}

  void clear() {
    poses_.clear();
    bits_.clear();
    starts_.clear();
  }

  // Some of the poses may be empty, or repeated.
  void add(std::span<const Mask> poses, int size) {
    const std::size_t first = poses_.size(), start = starts_.emplace_back(bits_.size());
    poses_.resize(first + turns_);
    bits_.resize(start + std::size_t(size - 1) * turns_);
    Mask *const own = &poses_[first], *end = own;
    for (const Mask pose : poses) {
      if (!pose || std::find(own, end, pose) != end) continue;
      std::uint8_t* const bits = bits_.data() + start + (end - own);
      int place = 0;
      (pose - Mask::single(0)).for_each([&](int bit) { bits[turns_ * place++] = static_cast<std::uint8_t>(bit); });
      *end++ = pose;
    }
  }

  // It is good until the next `add`.
  Stencil<Words> get(int shape, int size) const {
    return {poses_.data() + std::size_t(shape) * turns_, bits_.data() + starts_[shape], size};
  }

 private:
  int turns_;
  std::vector<Mask> poses_;
  std::vector<std::uint8_t> bits_;
  std::vector<std::size_t> starts_;
};

}  // namespace calsynth
