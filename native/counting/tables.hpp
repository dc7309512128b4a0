// A counting problem under one numbering of the cells, with the tables that a sweep in that order needs.
#pragma once

#include "counting/dead_ends.hpp"
#include "counting/moves.hpp"

namespace calsynth {

// The new number of each cell.
using Numbering = std::vector<int>;

template <int Words>
Bits<Words> renumbered(const Bits<Words>& cells, const Numbering& numbering) {
  Bits<Words> result;
  cells.for_each([&](int cell) { result.set(numbering[cell]); });
  return result;
}

// The pieces are to cover the region, except for one cell of each group.
template <int Words>
struct Problem {
  const Board& board;
  const std::vector<Kind<Words>>& kinds;
  Bits<Words> region;
  std::vector<Bits<Words>> groups;
  // Pieces may be left over.
  bool spare;
};

template <int Words>
class SweepTables {
 public:
  using Mask = Bits<Words>;

  void build(const Problem<Words>& problem, const Numbering& numbering) {
    region_ = renumbered(problem.region, numbering);
    placements_.resize(problem.kinds.size());
    std::vector<Kind<Words>> kinds;
    for (const auto& [placements, copies] : problem.kinds) {
      std::vector<Mask>& own = placements_[kinds.size()];
      own.clear();
      for (const Mask& mask : *placements) own.push_back(renumbered(mask, numbering));
      kinds.push_back({&own, copies});
    }
    moves_.build(kinds, problem.board.size());
    dead_ends_ = {Adjacency<Words>(problem.board, [&](int cell) { return numbering[cell]; }).shifts(), {}, 0, 0, {}};
    dead_ends_.overdue.resize(problem.board.size());
    index_inventory();
    if (problem.spare) dead_ends_.overdue.assign(problem.board.size(), 0);
    full_inventory_ = moves_.full_inventory();
    flag_at_.assign(problem.board.size(), 0);
    for (const Mask& group : problem.groups) {
      const int flag = std::bit_width(full_inventory_);
      if (flag == 64) throw std::invalid_argument("the set has too many different pieces");
      full_inventory_ |= Word{1} << flag;
      dead_ends_.groups.push_back({renumbered(group, numbering), flag});
      group.for_each([&](int cell) { flag_at_[numbering[cell]] = Word{1} << flag; });
    }
  }

  const Mask& region() const { return region_; }
  // All the pieces, and the flag of every group.
  Word full_inventory() const { return full_inventory_; }
  const std::vector<Mask>& placements(int kind) const { return placements_[kind]; }
  const Moves<Words>& moves() const { return moves_; }
  const DeadEnds<Words>& dead_ends() const { return dead_ends_; }
  // The flag of a cell's group, or zero.
  Word flag_at(int cell) const { return flag_at_[cell]; }
  // What a move in each slot takes from the inventory.
  const Word* costs() const { return costs_.data(); }

  // Which of the slots 64 × word and up belong to pieces that are left.
  Word in_inventory(Word inventory, int word) const {
    const Word* table = &in_inventory_[word * chunks_ * kEntries];
    Word slots = 0;
    for (std::size_t chunk = 0; chunk < chunks_; ++chunk, table += kEntries, inventory >>= kChunkBits)
      slots |= table[inventory % kEntries];
    return slots;
  }

 private:
  static constexpr std::size_t kChunkBits = 8, kEntries = 1 << kChunkBits;

  void index_inventory() {
    chunks_ = (std::bit_width(moves_.full_inventory()) + kChunkBits - 1) / kChunkBits;
    in_inventory_.assign(moves_.words() * chunks_ * kEntries, 0);
    costs_.clear();
    for (int kind = 0; const auto& field : moves_.fields()) {
      costs_.resize(field.end_slot, field.one);
      if (field.size == 1) dead_ends_.monominoes |= field.all;
      if (field.size <= 3) dead_ends_.small_pieces |= field.all;
      int last_start = 0;
      for (const Mask& mask : placements_[kind]) last_start = std::max(last_start, mask.first());
      for (Word& overdue : std::span(dead_ends_.overdue).subspan(last_start)) overdue |= field.all;
      Word* entry = in_inventory_.data();
      for (int word = 0; word < moves_.words(); ++word)
        for (std::size_t chunk = 0; chunk < chunks_; ++chunk)
          for (Word value = 0; value < kEntries; ++value, ++entry)
            if (value << chunk * kChunkBits & field.all) *entry |= moves_.slots_of(kind, word);
      ++kind;
    }
  }

  Mask region_;
  Word full_inventory_ = 0;
  std::vector<std::vector<Mask>> placements_;
  Moves<Words> moves_;
  DeadEnds<Words> dead_ends_;
  std::vector<Word> flag_at_, costs_, in_inventory_;
  std::size_t chunks_ = 0;
};

}  // namespace calsynth
