// Which targets a set tiles, for local search: built to be reloaded thousands of times a second, and to stop early.
//
// One first-free-cell search serves a whole slice: it may leave one cell open, and stops offering a cell once that
// target has all the tilings wanted.
#pragma once

#include "core/board.hpp"
#include "tiling/moves.hpp"
#include "annealing/slices.hpp"
#include "core/watch.hpp"

namespace calsynth {

template <int Words>
class Scorer {
 public:
  using Mask = Bits<Words>;

  explicit Scorer(const Board& board) : adjacency_(board), board_(Mask::from(board.cells())) {}

  struct Tally {
    std::vector<int> counts;
    // For each target with a count, one tiling, as `pieces` placements.
    std::vector<Mask> tilings;
    int pieces = 0;
    // A search gave up, so some counts may be too low.
    bool partial = false;
  };

  // Sets the pieces, larger kinds first, and clears the tally that the scans will fill.
  void load(const std::vector<Kind<Words>>& kinds, std::size_t targets, Tally& tally) {
    leads_.clear();
    rest_.clear();
    tally_ = &tally;
    tally.pieces = 0;
    for (const auto& kind : kinds) {
      const bool leads = kind.copies == 1 && kind.placements->front().count() >= kLeadSize && leads_.size() < kMaxLeads;
      (leads ? leads_ : rest_).push_back(kind);
      tally.pieces += kind.copies;
    }
    moves_.build(rest_, board_.count());
    monominoes_ = 0;
    for (const auto& field : moves_.fields()) monominoes_ |= field.size == 1 ? field.all : 0;
    alive_.assign(static_cast<std::size_t>(tally.pieces + 1) * moves_.words(), ~Word{0});
    path_.resize(tally.pieces);
    tally.counts.assign(targets, 0);
    tally.tilings.resize(targets * tally.pieces);
    tally.partial = false;
  }

  // Counts each target's tilings, as far as there are costs for them, and returns their total cost. It gives up once
  // that is above `allowance`.
  double scan(const Slice<Words>& slice, std::span<const double> costs, double allowance, Watch& watch) {
    slice_ = &slice;
    costs_ = costs;
    allowance_ = allowance;
    spent_ = 0;
    wanted_ = slice.holes;
    nodes_left_ = kNodesPerSlice;
    lead(0, board_ - slice.shared, slice.holes ? kUndecided : slice.targets[0]);
    tally_->partial |= nodes_left_ < 0;
    watch.tick(kNodesPerSlice - nodes_left_);
    return spent_;
  }

 private:
  static constexpr int kLeadSize = 8, kUndecided = -1;
  static constexpr std::size_t kMaxLeads = 2;
  // A set of many small pieces can take for ever to refute, and a local search can do without it.
  static constexpr long kNodesPerSlice = 3'000'000;

  // Each of these returns true when nothing more is wanted below the choice of `target`.
  bool lead(std::size_t depth, const Mask& free, int target) {
    if (depth == leads_.size())
      return moves_.words() == 1 ? fill<1>(depth, free, moves_.full_stock(), target)
                                 : fill<0>(depth, free, moves_.full_stock(), target);
    nodes_left_ -= leads_[depth].placements->size() / 8;
    for (const Mask& mask : *leads_[depth].placements) {
      if (!mask.within(free)) continue;
      path_[depth] = mask;
      const auto next = [&](const Mask& rest, int chosen) { return lead(depth + 1, rest, chosen); };
      if (settle(free - mask, monominoes_, target, next)) return true;
    }
    return false;
  }

  // Goes on from `free`, unless it has a stranded cell that neither a monomino nor the open cell can take.
  template <class Next>
  bool settle(const Mask& free, Word monominoes, int target, Next&& next) {
    const Mask stranded = monominoes ? Mask{} : free - adjacency_.around(free);
    if (!stranded) return (target != kUndecided || free & wanted_) && next(free, target);
    if (target != kUndecided || stranded.count() > 1 || !(stranded & wanted_)) return false;
    return leave_open(free, stranded.first(), next);
  }

  template <class Next>
  bool leave_open(const Mask& free, int cell, Next&& next) {
    if (next(free - Mask::single(cell), slice_->target_at[cell])) wanted_ -= Mask::single(cell);
    return !wanted_ || nodes_left_ < 0 || spent_ > allowance_;
  }

  template <int SlotWords>
  bool fill(std::size_t depth, const Mask& free, Word stock, int target) {
    if (!free) return record(target);
    if (--nodes_left_ < 0) return true;
    const int cell = free.first(), words = SlotWords ? SlotWords : moves_.words();
    Word* alive = &alive_[depth * words];
    for (int word = 0; word < words; ++word)
      for (Word slots = alive[word] & moves_.fitting(free, cell, word); slots; slots &= slots - 1) {
        const int slot = 64 * word + std::countr_zero(slots), kind = moves_.kind_of(slot);
        const auto& field = moves_.fields()[kind];
        const Word left = stock - field.one;
        const Mask& mask = moves_.placement(cell, slot);
        const auto next = [&](const Mask& rest, int chosen) {
          path_[depth] = mask;
          for (int i = 0; i < words; ++i)
            alive[words + i] = alive[i] & ~(left & field.all ? 0 : moves_.slots_of(kind, i));
          return fill<SlotWords>(depth + 1, rest, left, chosen);
        };
        if (settle(free - mask, left & monominoes_, target, next)) return true;
      }
    if (target != kUndecided || !wanted_.has(cell)) return false;
    const auto next = [&](const Mask& rest, int chosen) { return fill<SlotWords>(depth, rest, stock, chosen); };
    return leave_open(free, cell, next);
  }

  bool record(int target) {
    int& count = tally_->counts[target];
    if (!count) std::copy(path_.begin(), path_.end(), &tally_->tilings[target * path_.size()]);
    spent_ += costs_[count++];
    return count == std::ssize(costs_) || spent_ > allowance_;
  }

  Adjacency<Words> adjacency_;
  Mask board_;
  std::vector<Kind<Words>> leads_, rest_;
  Moves<Words> moves_;
  Word monominoes_ = 0;
  std::vector<Word> alive_;
  std::vector<Mask> path_;
  const Slice<Words>* slice_ = nullptr;
  std::span<const double> costs_;
  double allowance_ = 0, spent_ = 0;
  Tally* tally_ = nullptr;
  Mask wanted_;
  long nodes_left_ = 0;
};

}  // namespace calsynth
