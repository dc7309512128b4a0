// What a largest piece leaves of each target, and which sizes of the other pieces could fill that.
#pragma once

#include <map>
#include <vector>

#include "core/board.hpp"
#include "core/watch.hpp"

namespace calsynth {

using Sizes = std::vector<int>;

template <int Words>
class Rests {
 public:
  using Mask = Bits<Words>;

  // A profile has the sizes of the other pieces. All have the same length and the same sum: the area of a rest.
  Rests(const Board& board, bool flip, const std::vector<Wide>& regions, std::vector<Sizes> profiles)
      : board_(board), flip_(flip), adjacency_(board), regions_(narrow<Words>(regions)), profiles_(profiles) {}

  // The numbers of the profiles that could fill, on every target, some rest of the shape.
  std::vector<int> live_profiles(const Wide& shape, Watch& watch) {
    std::vector<Mask> placements = narrow<Words>(board_.placements(shape, flip_));
    std::vector<int> live, unseen;
    for (std::size_t profile = 0; profile < profiles_.size(); ++profile) live.push_back(profile);
    for (auto region = regions_.begin(); region != regions_.end() && !live.empty(); ++region) {
      watch.tick(placements.size());
      unseen = live;
      for (const Mask& placement : placements) {
        if (unseen.empty() || !placement.within(*region)) continue;
        const std::vector<char>& fills = fillers(*region - placement);
        std::erase_if(unseen, [&](int profile) { return fills[profile]; });
      }
      if (unseen.empty()) continue;
      std::erase_if(live, [&](int profile) { return std::ranges::binary_search(unseen, profile); });
      std::rotate(regions_.begin(), region, region + 1);  // It will likely be hard on the next shape too.
    }
    return live;
  }

 private:
  // For each profile, whether its sizes can be dealt to the rest's connected parts so as to fill each exactly.
  const std::vector<char>& fillers(Mask rest) {
    areas_.clear();
    for (Mask part; rest; rest -= part) areas_.push_back((part = adjacency_.component(rest, rest.lowest())).count());
    std::ranges::sort(areas_);
    auto [entry, is_new] = fillers_.try_emplace(areas_);
    for (std::size_t profile = 0; is_new && profile < profiles_.size(); ++profile)
      entry->second.push_back(can_deal(profiles_[profile], 0));
    return entry->second;
  }

  bool can_deal(const Sizes& sizes, std::size_t next) {
    bool can = next == sizes.size();
    for (auto area = areas_.begin(); !can && area != areas_.end(); ++area) {
      can = (*area -= sizes[next]) >= 0 && can_deal(sizes, next + 1);
      *area += sizes[next];
    }
    return can;
  }

  const Board& board_;
  bool flip_;
  Adjacency<Words> adjacency_;
  std::vector<Mask> regions_;
  std::vector<Sizes> profiles_;
  Sizes areas_;
  std::map<Sizes, std::vector<char>> fillers_;
};

}  // namespace calsynth
