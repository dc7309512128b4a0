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

// What makes a set's energy. Targets are given as their open cells. An unsolved required one costs one.
struct Aim {
  std::vector<Wide> required, forbidden;
  double weight = 1, per_doubling = 0;
  int count_cap = 1;
  // The annealer takes this off for each piece, times the square of its size.
  double size_bonus = 0;

  // What the first tiling of a forbidden target adds to the energy, what the second adds, and so on up to the cap.
  std::vector<double> extra_costs() const {
    std::vector<double> costs{weight};
    for (int ways = 1; ways < count_cap; ++ways) costs.push_back(weight * per_doubling * std::log2(1 + 1.0 / ways));
    return costs;
  }
  void check() const {
    if (required.empty() || count_cap < 1) throw std::invalid_argument("an aim needs a required target and a cap");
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
