// Random partitions of a region into connected parts, and small random changes to them.
#pragma once

#include "core/board.hpp"
#include "core/random.hpp"

namespace calsynth {

template <int Words>
class Cutter {
 public:
  using Mask = Bits<Words>;
  using Parts = std::vector<Mask>;

  Cutter(const Board& board, Random& random) : adjacency_(board), random_(random) {}

  // Grows `count` parts from random seeds, at least one in each component. False if there are too many components.
  bool cut(Mask region, std::size_t count, Parts& parts) {
    parts.clear();
    for (Mask rest = region; rest; rest -= adjacency_.component(rest, parts.back()))
      parts.push_back(random_.cell_of(rest));
    if (parts.size() > count || static_cast<std::size_t>(region.count()) < count) return false;
    for (const Mask& seed : parts) region -= seed;
    while (parts.size() < count) region -= parts.emplace_back(random_.cell_of(region));
    // Good sets have uneven sizes, so one part may grow up to four times as fast as the others.
    const std::size_t extra_turns = random_.below(4);
    while (region) {
      const std::size_t turn = random_.below(count + extra_turns);
      Mask& part = parts[turn < count ? turn : 0];
      if (!(adjacency_.around(part) & region)) continue;
      const Mask cell = next_cell(part, region);
      part |= cell;
      region -= cell;
    }
    return true;
  }

  // Changes a few of the parts. They cover the same cells as before, except that one of the `open` cells may be
  // traded for another of its group. False if the attempt failed, which leaves the parts spoilt.
  bool change(Parts& parts, const Mask& open, const std::vector<Mask>& groups) {
    Mask& part = parts[random_.below(parts.size())];
    const int move = random_.below(100);
    if (move < 20) return trade_open_cell(part, open, groups);
    Mask* other = neighbour(parts, part);
    if (!other) return false;
    if (move < 60) return hand_over(*other, part);
    if (move < 85) {
      if (!hand_over(*other, part)) return false;
      Mask* third = neighbour(parts, part);
      return third && hand_over(part, *third);
    }
    cut(part | *other, 2, pair_);
    part = pair_[0];
    *other = pair_[1];
    return true;
  }

 private:
  // Of two random cells at the part's edge, the one that touches it more: compact pieces make better sets.
  Mask next_cell(const Mask& part, const Mask& region) {
    const Mask edge = adjacency_.around(part) & region, one = random_.cell_of(edge), two = random_.cell_of(edge);
    return (adjacency_.around(one) & part).count() >= (adjacency_.around(two) & part).count() ? one : two;
  }

  Mask* neighbour(Parts& parts, const Mask& part) {
    const Mask edge = adjacency_.around(part) - part;
    if (!edge) return nullptr;
    const Mask cell = random_.cell_of(edge);
    const auto found = std::find_if(parts.begin(), parts.end(), [&](const Mask& other) { return bool(other & cell); });
    return found == parts.end() ? nullptr : &*found;
  }

  bool hand_over(Mask& giver, Mask& taker) {
    const Mask cell = next_cell(taker, giver);
    giver -= cell;
    taker |= cell;
    return giver && adjacency_.connected(giver);
  }

  bool trade_open_cell(Mask& part, const Mask& open, const std::vector<Mask>& groups) {
    if (groups.empty()) return false;
    const Mask& group = groups[random_.below(groups.size())];
    if (!(part & group)) return false;
    part = (part - random_.cell_of(part & group)) | (open & group);
    return adjacency_.connected(part);
  }

  Adjacency<Words> adjacency_;
  Random& random_;
  Parts pair_;
};

}  // namespace calsynth
