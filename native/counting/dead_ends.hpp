// Spots states that cannot be finished, a batch at a time.
//
// Pieces are connected, so a pocket of up to three cells that is too small for all those left must stay open. Each of
// its cells then needs a group of its own. The loops over a batch have no branch, so that they are vectorised.
#pragma once

#include "core/board.hpp"
#include "core/simd.hpp"
#include "counting/branchless.hpp"

namespace calsynth {

// A set of cells for each state of a batch, word by word.
template <int Words>
using Columns = Word[Words][kBatchSize];

template <int Words>
struct StateBatch {
  alignas(32) Columns<Words> free;
  alignas(32) Word inventory[kBatchSize];
  // Not zero for a dead end.
  alignas(32) Word dead[kBatchSize];
  int size = 0;
};

// Cells of which one is to stay open. Until one has, the inventory has the bit `flag`.
template <int Words>
struct Group {
  Bits<Words> cells;
  int flag;
};

template <int Words>
struct DeadEnds {
  std::vector<typename Adjacency<Words>::Shift> shifts;
  std::vector<Group<Words>> groups;
  // The bits of the inventory that count pieces of one cell, and of at most three.
  Word monominoes, small_pieces;
  // For each cell, the bits of the inventory that count pieces with no placement wholly after it.
  std::vector<Word> overdue;

  // No cell up to `first` is free in any state.
  void mark(StateBatch<Words>& batch, int first, bool avx2) const {
    avx2 ? mark_with_avx2(batch, first) : mark_portably(batch, first);
  }

 private:
  CALSYNTH_NOINLINE void mark_portably(StateBatch<Words>& batch, int first) const { mark_inline(batch, first); }
  CALSYNTH_AVX2 void mark_with_avx2(StateBatch<Words>& batch, int first) const { mark_inline(batch, first); }

  CALSYNTH_INLINE void mark_inline(StateBatch<Words>& __restrict batch, int first) const {
    // Whole vectors, so that no loop needs a tail.
    const int size = (batch.size + 3) / 4 * 4;
    // The cells with at least one, two and three free neighbours.
    alignas(32) Columns<Words> one, two, three;
    for (int w = 0; w < Words; ++w)
      for (int i = 0; i < size; ++i) one[w][i] = two[w][i] = three[w][i] = 0;
    for_each_pair(batch.free, size, first, [&](int w, int i, Word below, Word above) {
      three[w][i] |= (two[w][i] & (below | above)) | (one[w][i] & below & above);
      two[w][i] |= (one[w][i] & (below | above)) | (below & above);
      one[w][i] |= below | above;
    });
    // A part of four cells or more has a cell with three neighbours, or two touching cells with two.
    for (int w = 0; w < Words; ++w)
      for (int i = 0; i < size; ++i) two[w][i] &= batch.free[w][i];
    for_each_pair(two, size, first, [&](int w, int i, Word below, Word above) {
      three[w][i] |= two[w][i] & (below | above);
    });
    for (int w = 0; w < Words; ++w)
      for (int i = 0; i < size; ++i) two[w][i] = three[w][i] &= batch.free[w][i];
    auto& roomy = two;
    for_each_pair(three, size, first, [&](int w, int i, Word below, Word above) { roomy[w][i] |= below | above; });

    // One monomino can fill one lone cell. With more of them, lone cells are not looked for.
    const Word monomino = monominoes & -monominoes;
    auto& stranded = one;
    for (int w = 0; w < Words; ++w)
      for (int i = 0; i < size; ++i)
        stranded[w][i] = batch.free[w][i] & ((~one[w][i] & all_if_zero(batch.inventory[i] & (monominoes - monomino))) |
                                             (~roomy[w][i] & all_if_zero(batch.inventory[i] & small_pieces)));
    for (int i = 0; i < size; ++i) batch.dead[i] = batch.inventory[i] & overdue[first];
    for (const auto [cells, flag] : groups)
      for (int i = 0; i < size; ++i) {
        const Word waiting = -(batch.inventory[i] >> flag & 1);
        Word choice = 0;
        for (int w = 0; w < Words; ++w) {
          const Word own = stranded[w][i] & cells.word[w] & waiting;
          stranded[w][i] ^= own & -own;
          choice |= batch.free[w][i] & cells.word[w];
        }
        batch.dead[i] |= waiting & all_if_zero(choice);
      }
    for (int w = 0; w < Words; ++w)
      for (int i = 0; i < size; ++i)
        batch.dead[i] |= stranded[w][i] & (stranded[w][i] - 1 - all_if_zero(batch.inventory[i] & monomino));
  }

  static Word all_if_zero(Word word) { return -((~word & (word - 1)) >> 63); }

  // For each shift, word and state: the cells whose neighbour below, and above, at that distance is among `cells`.
  template <class Visit>
  CALSYNTH_INLINE void for_each_pair(const Columns<Words>& cells, int size, int first, Visit&& visit) const {
    for (const auto [ends, distance] : shifts) {
      if (!(ends >> first)) continue;
      const int whole = Words == 1 ? 0 : distance / 64, part = distance % 64;
      const Bits<Words> upper_ends = ends << distance;
      for (int w = 0; w < Words; ++w) {
        // No edge leaves the board, so where a word is out of range any other will do: `ends` masks it.
        const auto column = [&](int index) { return cells[std::clamp(index, 0, Words - 1)]; };
        const Word *low = column(w - whole), *lower = column(w - whole - 1);
        const Word *high = column(w + whole), *higher = column(w + whole + 1);
        for (int i = 0; i < size; ++i) {
          Word below = low[i] << part, above = high[i] >> part;
          if constexpr (Words > 1) {
            below |= lower[i] >> 1 >> (63 - part);
            above |= higher[i] << 1 << (63 - part);
          }
          visit(w, i, below & upper_ends.word[w], above & ends.word[w]);
        }
      }
    }
  }
};

}  // namespace calsynth
