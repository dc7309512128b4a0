// A shape prepared for finding all its places in a region at once.
#pragma once

#include <algorithm>
#include <vector>

#include "core/bits.hpp"

namespace calsynth {

// Poses are worked on four at a time. A last group is filled up with empty ones.
constexpr int kLanes = 4;

template <int Words>
struct Stencil {
  using Mask = Bits<Words>;

  int size = 0;
  std::vector<Mask> poses;
  // For each group and each cell but the first, that cell's bit in each of the four poses.
  std::vector<std::uint8_t> offsets;

  // From what `Plane::poses` gives.
  Stencil(const std::vector<Mask>& all_poses, int cells) : size(cells) {
    for (const Mask& pose : all_poses)
      if (pose && std::ranges::find(poses, pose) == poses.end()) poses.push_back(pose);
    poses.resize((poses.size() + kLanes - 1) / kLanes * kLanes);
    offsets.resize(poses.size() * (size - 1));
    for (std::size_t pose = 0; pose < poses.size(); ++pose) {
      std::size_t at = pose / kLanes * kLanes * (size - 1) + pose % kLanes;
      (poses[pose] - Mask::single(0)).for_each([&](int bit) {
        offsets[at] = static_cast<std::uint8_t>(bit);
        at += kLanes;
      });
    }
  }
};

}  // namespace calsynth
