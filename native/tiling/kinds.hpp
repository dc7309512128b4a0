// A set of pieces as lists of placements, which is how Python hands it to the counter and the measure of effort.
#pragma once

#include <stdexcept>
#include <utility>

#include "core/board.hpp"

namespace calsynth {

// Identical pieces are one kind, so swapping them makes no new tiling.
template <int Words>
struct Kind {
  const std::vector<Bits<Words>>* placements;
  int copies;
};

// For each kind of piece, its placements in increasing order and its number of copies.
using WideKinds = std::vector<std::pair<std::vector<Wide>, int>>;

// The same at the board's width, checked, and owning the placements that its kinds point to.
template <int Words>
class Kinds {
 public:
  Kinds(const Board& board, const WideKinds& wide) {
    for (const auto& [placements, copies] : wide) {
      for (const Wide& mask : placements)
        if (!mask || !mask.within(board.cells()) || mask.count() != placements.front().count())
          throw std::invalid_argument("the placements of a piece must be on the board and of one size");
      if (copies < 1 || copies > kMaxCells) throw std::invalid_argument("a piece has 1 to 256 copies");
      placements_.push_back(narrow<Words>(placements));
    }
    for (std::size_t kind = 0; kind < wide.size(); ++kind) kinds_.push_back({&placements_[kind], wide[kind].second});
  }
  Kinds(const Kinds&) = delete;

  const std::vector<Kind<Words>>& kinds() const { return kinds_; }

 private:
  std::vector<std::vector<Bits<Words>>> placements_;
  std::vector<Kind<Words>> kinds_;
};

}  // namespace calsynth
