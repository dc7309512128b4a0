// A set of pieces as Python hands it over.
#pragma once

#include <stdexcept>
#include <utility>

#include "core/board.hpp"
#include "tiling/moves.hpp"

namespace calsynth {

// For each kind of piece, its placements and its number of copies.
using WideStock = std::vector<std::pair<std::vector<Wide>, int>>;

// The same at the board's width, checked, and owning the placements that its kinds point to.
template <int Words>
class Stock {
 public:
  Stock(const Board& board, const WideStock& wide) {
    for (const auto& [placements, copies] : wide) {
      for (const Wide& mask : placements)
        if (!mask || !mask.within(board.cells()) || mask.count() != placements.front().count())
          throw std::invalid_argument("the placements of a piece must be on the board and of one size");
      if (copies < 1 || copies > kMaxCells) throw std::invalid_argument("a piece has 1 to 256 copies");
      placements_.push_back(narrow<Words>(placements));
    }
    for (std::size_t kind = 0; kind < wide.size(); ++kind) kinds_.push_back({&placements_[kind], wide[kind].second});
  }
  Stock(const Stock&) = delete;

  const std::vector<Kind<Words>>& kinds() const { return kinds_; }

 private:
  std::vector<std::vector<Bits<Words>>> placements_;
  std::vector<Kind<Words>> kinds_;
};

}  // namespace calsynth
