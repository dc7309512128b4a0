// What the random walks over sets share: their aim, their memory of energies, and their records.
#pragma once

#include <cmath>
#include <span>
#include <stdexcept>
#include <unordered_set>
#include <vector>

#include "core/bits.hpp"

namespace calsynth {

// A set, as one placement of each piece that the walk changes.
using Parts = std::vector<Wide>;

// What makes a set's energy. Targets are given as their open cells.
struct Aim {
  std::vector<Wide> required, forbidden;
  double weight = 1, per_doubling = 0;
  int count_cap = 1;
  // The annealer takes this off for each piece, times the square of its size.
  double size_bonus = 0;
  // What a required target with 0, 1, … tilings costs; the last is for any more. The rigid walk knows only the default.
  std::vector<double> count_costs{1, 0};

  // The least that each further tiling of a required target adds to what it will cost in the end.
  std::vector<double> count_rises() const {
    std::vector<double> rises;
    for (std::size_t n = 1; n < count_costs.size(); ++n)
      rises.push_back(std::max(0.0, count_costs[n] - count_costs[n - 1]));
    return rises;
  }

  // What the first tiling of a forbidden target adds to the energy, what the second adds, and so on up to the cap.
  std::vector<double> extra_costs() const {
    std::vector<double> costs{weight};
    for (int ways = 1; ways < count_cap; ++ways) costs.push_back(weight * per_doubling * std::log2(1 + 1.0 / ways));
    return costs;
  }
  void check() const {
    if (required.empty() || count_cap < 1 || count_costs.size() < 2)
      throw std::invalid_argument("an aim needs a required target, a cap and costs");
  }
};

// The energies of some recent sets, or estimates that are seldom too high.
class Energies {
 public:
  bool above(Word key, double limit) const {
    return known_[place(key)].key == key + salt_ && known_[place(key)].energy > limit;
  }
  void remember(Word key, double energy) { known_[place(key)] = {key + salt_, energy}; }
  void forget() { ++salt_; }

 private:
  static constexpr int kBits = 19;
  static std::size_t place(Word key) { return key >> (64 - kBits); }

  struct Known {
    Word key = 0;
    double energy = 0;
  };
  std::vector<Known> known_ = std::vector<Known>(std::size_t{1} << kBits);
  Word salt_ = 0;
};

class Records {
 public:
  // True of a set that no earlier one matches on both counts, and of a new one with no fault at all.
  bool is_news(std::size_t unsolved, std::size_t forbidden_tiled, Word key) {
    if (fewest_unsolved_.size() <= forbidden_tiled)
      fewest_unsolved_.resize(forbidden_tiled + 1, fewest_unsolved_.back());
    const bool record = unsolved < fewest_unsolved_[forbidden_tiled];
    for (std::size_t& fewest : std::span(fewest_unsolved_).subspan(forbidden_tiled))
      fewest = std::min(fewest, unsolved);
    return unsolved || forbidden_tiled ? record : faultless_.insert(key).second;
  }

 private:
  std::vector<std::size_t> fewest_unsolved_{~std::size_t{0}};
  std::unordered_set<Word> faultless_;
};

}  // namespace calsynth
