// Anneals a few large pieces on their layouts alone, which is a hundred times as quick as completing them.
//
// Pieces are promising if they lie on the board in few ways on the forbidden targets, and in many on every required one.
// kernel/layout_walk.py defines the energy.
#pragma once

#include <set>

#include "climb/layout_counts.hpp"
#include "climb/small_shapes.hpp"
#include "core/random.hpp"
#include "core/watch.hpp"

namespace calsynth {

// kernel/layout_walk.py says what these are.
struct LayoutWalkSettings {
  double room_weight, per_cell, hottest, coldest;
  int most_cells, moves, kept;
  std::int64_t steps;
};

// An energy, and each piece as its lowest placement.
using ScoredPieces = std::pair<double, std::vector<Wide>>;

template <int Words>
class LayoutWalk {
 public:
  using Mask = Bits<Words>;

  // Targets are given as their open cells.
  LayoutWalk(const Board& board, bool flip, const std::vector<Wide>& required, const std::vector<Wide>& forbidden,
             const LayoutWalkSettings& settings, ShapeRule rule, Word seed)
      : board_(board), adjacency_(board), flip_(flip), required_(narrow<Words>(required)),
        forbidden_(narrow<Words>(forbidden)), settings_(settings), rule_(std::move(rule)), random_(seed) {}

  // The best choices of pieces on the way, the very best first.
  std::vector<ScoredPieces> run(const std::vector<Wide>& start, Watch& watch) {
    for (const Wide& piece : start) pieces_.push_back(placements_of(piece));
    while (progress() < 1) {
      const int changing = random_.below(pieces_.size());
      const bool is_laid = lay_all_but(changing);
      for (int move = 0; move < kMovesPerPiece; ++move, ++moves_)
        if (is_laid) try_to_change(changing, watch);
    }
    return {best_.begin(), best_.end()};
  }

  // Each takes roughly a nanosecond.
  std::int64_t steps_taken = 0;

 private:
  using Placements = std::vector<Mask>;
  // So many moves in a row change the same piece, and share the layouts of the others.
  static constexpr int kMovesPerPiece = 20;
  // A forbidden target without a layout counts as if it had this part of one.
  static constexpr double kNoLayout = 0.4;
  static constexpr int kStepsPerCellToPlace = 100, kStepsPerLayout = 8;

  // Pieces that lie in more ways are passed over. They are slow to score, and seldom refuse anything.
  std::size_t most_layouts() const { return 4 * board_.size() * board_.size(); }

  double progress() const { return std::max(1.0 * moves_ / settings_.moves, 1.0 * steps_taken / settings_.steps); }

  Placements placements_of(const Wide& piece) {
    steps_taken += kStepsPerCellToPlace * board_.size();
    return narrow<Words>(board_.placements(piece, flip_));
  }

  // Makes `laid` the layouts with one more piece, and says whether they are few enough.
  bool lay(const std::vector<Mask>& layouts, const Placements& piece, std::vector<Mask>& laid) {
    std::size_t count = 0;
    for (auto free = layouts.begin(); free != layouts.end() && count <= most_layouts(); ++free) {
      if (laid.size() < count + piece.size()) laid.resize(2 * (count + piece.size()));
      for (const Mask& placement : piece) {
        laid[count] = *free - placement;
        count += placement.within(*free);
      }
      steps_taken += Words * std::ssize(piece);
    }
    laid.resize(count);
    return count <= most_layouts();
  }

  bool lay_all_but(int changing) {
    of_others_ = {Mask::from(board_.cells())};
    cells_of_others_ = 0;
    for (int index = 0; index < std::ssize(pieces_); ++index) {
      if (index == changing) continue;
      if (!lay(of_others_, pieces_[index], of_all_)) return false;
      of_others_.swap(of_all_);
      cells_of_others_ += pieces_[index][0].count();
    }
    return true;
  }

  // One cell more, less or elsewhere. The result may be empty or in parts.
  Mask changed(const Placements& piece) {
    const Mask cells = piece[random_.below(piece.size())], fringe = adjacency_.around(cells) - cells;
    const int kind = random_.below(4);
    const bool adds = kind != 0 && fringe, removes = kind != 1;
    const Mask added = adds ? random_.cell_of(fringe) : Mask{};
    return (removes ? cells - random_.cell_of(cells) : cells) | added;
  }

  void try_to_change(int changing, Watch& watch) {
    const Mask cells = changed(pieces_[changing]);
    const int all_cells = cells_of_others_ + cells.count();
    if (!cells || all_cells > settings_.most_cells || !adjacency_.connected(cells)) return;
    Placements piece = placements_of(Wide::from(cells));
    watch.tick(std::ssize(of_others_) + std::ssize(piece));
    if (piece[0] == pieces_[changing][0] || !lay(of_others_, piece, of_all_)) return;
    const double temperature = settings_.hottest * std::pow(settings_.coldest / settings_.hottest, progress());
    const double limit = energy_ + temperature * random_.slack(), energy = energy_of(of_all_, all_cells, limit);
    if (energy >= limit || (rule_ && !rule_(Wide::from(piece[0])))) return;
    pieces_[changing] = std::move(piece);
    energy_ = energy;
    remember();
  }

  // Infinite if a required target has no layout, or as soon as the energy is sure to reach the limit.
  double energy_of(const std::vector<Mask>& layouts, int cells, double limit) {
    counts_.use(layouts);
    steps_taken += kStepsPerLayout * Words * std::ssize(layouts);
    double energy = settings_.per_cell * cells;
    for (const Mask& open : forbidden_)
      energy += std::log2(std::max<double>(counts_.leaving_open(open), kNoLayout)) / forbidden_.size();
    const double most_strain = required_.size() * std::exp2(2 * (limit - energy) / settings_.room_weight);
    double strain = 0;
    for (auto open = required_.begin(); open != required_.end(); ++open) {
      const double count = counts_.leaving_open(*open);
      steps_taken += std::ssize(layouts) / 32 + 4;
      if (count && (strain += 1 / (count * count)) < most_strain) continue;
      // The same target will probably end the next move too.
      std::rotate(required_.begin(), open, open + 1);
      return HUGE_VAL;
    }
    return energy + settings_.room_weight * std::log2(strain / required_.size()) / 2;
  }

  void remember() {
    std::vector<Wide> pieces;
    for (const Placements& piece : pieces_) pieces.push_back(Wide::from(piece[0]));
    std::ranges::sort(pieces);
    if (!met_.insert(pieces).second) return;
    best_.emplace(energy_, std::move(pieces));
    if (std::ssize(best_) > settings_.kept) best_.erase(std::prev(best_.end()));
  }

  const Board& board_;
  Adjacency<Words> adjacency_;
  bool flip_;
  std::vector<Mask> required_, forbidden_;
  LayoutWalkSettings settings_;
  ShapeRule rule_;
  Random random_;

  std::vector<Placements> pieces_;
  double energy_ = HUGE_VAL;
  int moves_ = 0, cells_of_others_ = 0;
  // Layouts, as their free cells.
  std::vector<Mask> of_others_, of_all_;
  LayoutCounts<Words> counts_;
  std::set<std::vector<Wide>> met_;
  std::set<ScoredPieces> best_;
};

}  // namespace calsynth
