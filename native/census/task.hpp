// What an exhaustive search is asked, and the forms that it is compiled in.
#pragma once

#include <functional>
#include <numeric>
#include <utility>

#include "census/growth_tree.hpp"
#include "census/lanes.hpp"
#include "census/profiles.hpp"
#include "core/watch.hpp"

namespace calsynth {

struct CensusTask {
  bool flip;
  std::vector<Wide> targets;
  int pieces, min_size, max_size;
  // How many of the targets a set may fail to tile.
  int misses;
};

struct CensusResult {
  // Each set as one placement of each piece.
  std::vector<std::vector<Wide>> sets;
  // How many choices of one piece, of two, and so on were not ruled out at once.
  std::vector<std::int64_t> branches;
};

// What the pieces so far can leave of a target, and the profiles that each of these remainders allows.
template <class Mask>
struct Remainders {
  const Mask* cells;
  const ProfileSet* profiles;
  std::size_t size;
  // A guess at what part of all the remainders these are. It is one only if they are all.
  float share = 1;

  float share_of(std::size_t first) const { return first == size ? share : std::min(share * first / size, 0.99f); }

  ProfileSet any_profile() const { return std::reduce(profiles, profiles + size, ProfileSet{0}, std::bit_or{}); }
  Remainders part(std::size_t start, std::size_t most) const {
    return {cells + start, profiles + start, std::min(most, size - start)};
  }
};

// The most remainders that are carved in one go.
constexpr std::size_t kMostAtOnce = 64;

// Takes leaders, a limit on work and a watch.
using CensusSearch = std::function<CensusResult(const std::vector<Wide>&, std::int64_t, Watch&)>;

// For square boards whose box is one word, on processors that have the instructions.
CensusSearch neon_census(const Board& board, const CensusTask& task);
CensusSearch avx2_census(const Board& board, const CensusTask& task);
CensusSearch avx512_census(const Board& board, const CensusTask& task);

}  // namespace calsynth
