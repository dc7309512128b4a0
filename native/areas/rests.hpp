// The test of areas: what some pieces leave of a target falls into connected parts, and the sizes of the other pieces
// must add up to each part exactly.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "core/board.hpp"
#include "core/watch.hpp"

namespace calsynth {

using Sizes = std::vector<int>;

// Whether the sizes from `next` on can be dealt to the areas without overfilling any. The areas are left as they were.
inline bool can_deal(const Sizes& sizes, Sizes& areas, std::size_t next = 0) {
  if (next == sizes.size()) return true;
  for (std::size_t part = 0; part < areas.size(); ++part) {
    if (areas[part] < sizes[next] || (part && areas[part] == areas[part - 1])) continue;
    areas[part] -= sizes[next];
    const bool can = can_deal(sizes, areas, next + 1);
    areas[part] += sizes[next];
    if (can) return true;
  }
  return false;
}

template <int Words>
class Rests {
 public:
  using Mask = Bits<Words>;

  Rests(const Board& board, bool flip, const std::vector<Wide>& regions)
      : board_(board), flip_(flip), adjacency_(board), regions_(narrow<Words>(regions)) {}

  // A profile has the sizes of the other pieces, whose sum is the area of a rest. Gives the numbers of the profiles
  // that could fill some rest of the pieces on every region, but for `misses` of the regions.
  std::vector<int> live_profiles(const std::vector<Wide>& pieces, const std::vector<Sizes>& profiles, int misses,
                                 Watch& watch) {
    if (profiles != profiles_) profiles_ = profiles, fillers_.clear();
    if (known_.size() > kShapesRemembered) known_.clear();
    pieces_.clear();
    for (const Wide& piece : pieces) pieces_.push_back(&placements(piece));
    std::vector<int> live, missed(profiles.size());
    for (std::size_t profile = 0; profile < profiles.size(); ++profile) live.push_back(profile);
    for (auto region = regions_.begin(); region != regions_.end() && !live.empty(); ++region) {
      unfilled_ = live;
      lay(0, *region, watch);
      if (unfilled_.empty()) continue;
      for (const int profile : unfilled_) ++missed[profile];
      std::erase_if(live, [&](int profile) { return missed[profile] > misses; });
      std::rotate(regions_.begin(), region, region + 1);  // It will likely be hard on the next pieces too.
    }
    return live;
  }

  // Each placement of the piece in the region, with the areas of the parts that it leaves, in rising order.
  std::vector<std::pair<Wide, Sizes>> areas_left(const Wide& piece, const Wide& region) {
    std::vector<std::pair<Wide, Sizes>> found;
    for (const Mask& placement : placements(piece))
      if (placement.within(Mask::from(region)))
        found.emplace_back(Wide::from(placement), areas_of(Mask::from(region) - placement));
    return found;
  }

 private:
  static constexpr std::size_t kShapesRemembered = 1 << 15;

  const std::vector<Mask>& placements(const Wide& piece) {
    auto [entry, is_new] = known_.try_emplace(Mask::from(piece));
    if (is_new) entry->second = narrow<Words>(board_.placements(piece, flip_));
    return entry->second;
  }

  // Lays the pieces from `next` on in every way, until each profile has filled some rest.
  void lay(std::size_t next, const Mask& rest, Watch& watch) {
    if (next == pieces_.size()) {
      const std::vector<char>& fills = fillers(areas_of(rest));
      std::erase_if(unfilled_, [&](int profile) { return fills[profile]; });
      return;
    }
    watch.tick(pieces_[next]->size());
    for (const Mask& placement : *pieces_[next]) {
      if (placement.within(rest)) lay(next + 1, rest - placement, watch);
      if (unfilled_.empty()) return;
    }
  }

  Sizes& areas_of(Mask rest) {
    areas_.clear();
    for (Mask part; rest; rest -= part) areas_.push_back((part = adjacency_.component(rest, rest.lowest())).count());
    std::ranges::sort(areas_);
    return areas_;
  }

  // For each profile, whether it can fill parts of these areas.
  const std::vector<char>& fillers(Sizes& areas) {
    auto [entry, is_new] = fillers_.try_emplace(areas);
    if (is_new)
      for (const Sizes& profile : profiles_) entry->second.push_back(can_deal(profile, areas));
    return entry->second;
  }

  const Board& board_;
  bool flip_;
  Adjacency<Words> adjacency_;
  std::vector<Mask> regions_;
  std::unordered_map<Mask, std::vector<Mask>, BitsHash> known_;
  std::vector<const std::vector<Mask>*> pieces_;
  std::vector<Sizes> profiles_;
  std::vector<int> unfilled_;
  Sizes areas_;
  std::map<Sizes, std::vector<char>> fillers_;
};

}  // namespace calsynth
