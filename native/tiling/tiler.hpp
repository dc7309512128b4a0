// Depth-first search for the tilings of a region.
#pragma once

#include "core/board.hpp"
#include "tiling/moves.hpp"
#include "core/watch.hpp"

namespace calsynth {

template <int Words>
class Tiler {
 public:
  using Mask = Bits<Words>;

  struct Step {
    int kind;
    Mask placement;
  };

  explicit Tiler(const Board& board) : adjacency_(board), cells_(board.size()) {}

  // Sets the pieces for the searches that follow. Their placements must outlive those searches.
  void load(const std::vector<Kind<Words>>& kinds) {
    kinds_ = kinds;
    moves_.build(kinds, cells_);
    area_ = 0;
    monominoes_ = 0;
    leads_.clear();
    for (int kind = 0; const auto& field : moves_.fields()) {
      area_ += field.size ? field.size * kinds[kind].copies : kMaxCells + 1;
      if (field.size == 1) monominoes_ |= field.all;
      if (field.size >= kLeadSize && kinds[kind].copies == 1 && leads_.size() < kMaxLeads) leads_.push_back(kind);
      ++kind;
    }
    alive_.resize(static_cast<std::size_t>(cells_ + 2) * moves_.words());
    dead_.clear();
  }

  // Calls `visit(steps)` for each tiling of the region until it returns true, and says whether it did.
  template <class Visit>
  bool search(const Mask& region, Watch& watch, Visit&& visit) {
    if (region.count() != area_) return false;
    watch_ = &watch;
    steps_.clear();
    std::fill_n(alive_.begin(), moves_.words(), ~Word{0});
    return lead(0, region, moves_.full_stock(), visit);
  }

  // How many nodes all searches so far have visited.
  long nodes() const { return nodes_; }

 private:
  // A large piece has few places, and is better tried in all of them first than offered again at every cell.
  static constexpr int kLeadSize = 8;
  static constexpr std::size_t kMaxLeads = 2;
  // Many small pieces reach one dead end by countless routes, so costly dead ends are remembered.
  static constexpr long kWorthRemembering = 64, kWorthATable = 1 << 15;
  static constexpr int kDeadBits = 18;

  struct State {
    Mask free;
    Word stock;
  };

  template <class Visit>
  bool lead(std::size_t index, const Mask& free, Word stock, Visit& visit) {
    if (index == leads_.size()) return fill(free, stock, visit);
    const int kind = leads_[index];
    watch_->tick(kinds_[kind].placements->size());
    for (const Mask& mask : *kinds_[kind].placements) {
      if (!mask.within(free) || strands_a_cell(free - mask, stock)) continue;
      const Word rest = take(kind, mask, stock);
      if (lead(index + 1, free - mask, rest, visit)) return true;
      steps_.pop_back();
    }
    return false;
  }

  template <class Visit>
  bool fill(const Mask& free, Word stock, Visit& visit) {
    if (!free) {
      ++tilings_;
      return visit(steps_);
    }
    if (!dead_.empty())
      if (const State& dead = dead_[slot_of(free, stock)]; dead.free == free && dead.stock == stock) return false;
    watch_->tick();
    const long nodes_before = nodes_++, tilings_before = tilings_;
    const int cell = free.first();
    for (int word = 0; word < moves_.words(); ++word) {
      const Word alive = alive_[steps_.size() * moves_.words() + word];
      for (Word slots = alive & moves_.fitting(free, cell, word); slots; slots &= slots - 1) {
        const int slot = 64 * word + std::countr_zero(slots);
        const Mask& mask = moves_.placement(cell, slot);
        if (strands_a_cell(free - mask, stock)) continue;
        const Word rest = take(moves_.kind_of(slot), mask, stock);
        if (fill(free - mask, rest, visit)) return true;
        steps_.pop_back();
      }
    }
    const long cost = nodes_ - nodes_before;
    if (tilings_ == tilings_before && cost > (dead_.empty() ? kWorthATable : kWorthRemembering)) {
      dead_.resize(std::size_t{1} << kDeadBits);
      dead_[slot_of(free, stock)] = {free, stock};
    }
    return false;
  }

  // Whether more cells are cut off than there are monominoes to fill them.
  bool strands_a_cell(const Mask& free, Word stock) const {
    const Mask lone = free - adjacency_.around(free);
    return lone && (!monominoes_ || Word(lone.count()) > (stock & monominoes_) >> std::countr_zero(monominoes_));
  }

  // Records a step, works out the slots that are alive after it, and returns the stock after it.
  Word take(int kind, const Mask& mask, Word stock) {
    const auto& field = moves_.fields()[kind];
    stock -= field.one;
    const int words = moves_.words();
    Word* alive = &alive_[steps_.size() * words];
    for (int word = 0; word < words; ++word)
      alive[words + word] = stock & field.all ? alive[word] : alive[word] & ~moves_.slots_of(kind, word);
    steps_.push_back({kind, mask});
    return stock;
  }

  static std::size_t slot_of(const Mask& free, Word stock) {
    return (free.hash() + stock * 0xd6e8feb86659fd93) >> (64 - kDeadBits);
  }

  Adjacency<Words> adjacency_;
  int cells_, area_ = 0;
  Word monominoes_ = 0;
  std::vector<Kind<Words>> kinds_;
  std::vector<int> leads_;
  Moves<Words> moves_;
  std::vector<Word> alive_;
  std::vector<Step> steps_;
  std::vector<State> dead_;
  long nodes_ = 0, tilings_ = 0;
  Watch* watch_ = nullptr;
};

}  // namespace calsynth
