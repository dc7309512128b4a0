// The move tables of the first-free-cell search.
//
// Whatever covers the first free cell has that cell as its own first, so the moves at a cell are the placements that
// start there. Each has a slot, one bit of a few words, and a kind of piece owns the same slots at every cell. The
// moves that fit are then found without a loop over placements: a few look-ups on the free cells ahead.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "tiling/kinds.hpp"

namespace calsynth {

template <int Words>
class Moves {
 public:
  using Mask = Bits<Words>;

  // The copies left of every kind are bit fields of one word, the inventory.
  struct Field {
    Word one, all;
    int size, first_slot, end_slot;
  };

  void build(const std::vector<Kind<Words>>& kinds, int cells) {
    assign_slots(kinds, cells);
    placement_.assign(static_cast<std::size_t>(cells) * slots_, Mask{});
    reach_.assign(cells, 0);
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      std::array<int, kMaxCells> used;
      std::fill_n(used.begin(), cells, 0);
      for (const Mask& mask : *kinds[kind].placements) {
        const int cell = mask.first();
        placement_[cell * slots_ + fields_[kind].first_slot + used[cell]++] = mask;
        mask.for_each([&](int other) { reach_[cell] = std::max(reach_[cell], other - cell); });
      }
    }
    table_at_.resize(cells);
    std::size_t entries = 0;
    for (int cell = 0; cell < cells; ++cell) {
      table_at_[cell] = entries;
      entries += static_cast<std::size_t>(words_) * chunks(cell) * kEntries;
    }
    if (table_.size() < entries) table_.resize(entries);
    for (int cell = 0; cell < cells; ++cell)
      for (int word = 0; word < words_; ++word) fill_tables(cell, word);
  }

  int words() const { return words_; }
  Word full_inventory() const { return full_inventory_; }
  const std::vector<Field>& fields() const { return fields_; }
  int kind_of(int slot) const { return kind_of_[slot]; }
  const Mask& placement(int cell, int slot) const { return placement_[cell * slots_ + slot]; }
  Word slots_of(int kind, int word) const { return slots_of_[kind * words_ + word]; }

  // Which of the slots 64 × word and up hold a placement within `free`, whose first cell is `cell`.
  Word fitting(const Mask& free, int cell, int word) const {
    const int count = chunks(cell);
    const Word* table = &table_[table_at_[cell] + static_cast<std::size_t>(word) * count * kEntries];
    Word slots = ~Word{0};
    Word ahead = free.window(cell) >> 1;
    for (int chunk = 0; chunk < count; ++chunk, table += kEntries, ahead >>= kChunkBits) {
      if (Words > 1 && chunk && chunk % kChunksInWindow == 0) ahead = free.window(cell + chunk * kChunkBits) >> 1;
      slots &= table[ahead & (kEntries - 1)];
    }
    return slots;
  }

 private:
  static constexpr int kChunkBits = 6, kEntries = 1 << kChunkBits, kChunksInWindow = 63 / kChunkBits;

  int chunks(int cell) const { return std::max(1, (reach_[cell] + kChunkBits - 1) / kChunkBits); }

  void assign_slots(const std::vector<Kind<Words>>& kinds, int cells) {
    fields_.clear();
    kind_of_.clear();
    full_inventory_ = 0;
    int shift = 0;
    for (const auto& [placements, copies] : kinds) {
      std::array<int, kMaxCells> starting;
      std::fill_n(starting.begin(), cells, 0);
      int slots = 0;
      for (const Mask& mask : *placements) slots = std::max(slots, ++starting[mask.first()]);
      const int width = std::bit_width(static_cast<unsigned>(copies));
      if (shift + width > 64) throw std::invalid_argument("the set has too many different pieces");
      const int first_slot = static_cast<int>(kind_of_.size());
      kind_of_.insert(kind_of_.end(), slots, static_cast<int>(fields_.size()));
      const int size = placements->empty() ? 0 : placements->front().count();
      fields_.push_back({Word{1} << shift, ((Word{1} << width) - 1) << shift, size, first_slot, first_slot + slots});
      full_inventory_ |= Word(copies) << shift;
      shift += width;
    }
    slots_ = static_cast<int>(kind_of_.size());
    words_ = std::max(1, (slots_ + 63) / 64);
    slots_of_.assign(kinds.size() * words_, 0);
    for (int slot = 0; slot < slots_; ++slot) slots_of_[kind_of_[slot] * words_ + slot / 64] |= Word{1} << slot % 64;
  }

  void fill_tables(int cell, int word) {
    std::array<Word, kMaxCells + kChunkBits + 1> needing;
    std::fill_n(needing.begin(), chunks(cell) * kChunkBits + 1, 0);
    for (int slot = 64 * word; slot < std::min(slots_, 64 * word + 64); ++slot)
      placement(cell, slot).for_each([&](int other) { needing[other - cell] |= Word{1} << slot % 64; });
    Word* table = &table_[table_at_[cell] + static_cast<std::size_t>(word) * chunks(cell) * kEntries];
    for (int chunk = 0; chunk < chunks(cell); ++chunk, table += kEntries) {
      // With every cell free, all slots fit; each cell taken away rules out those that need it.
      table[kEntries - 1] = needing[0];
      for (int bit = 0; bit < kChunkBits; ++bit) {
        const Word spared = ~needing[1 + chunk * kChunkBits + bit];
        for (int i = kEntries - (1 << bit); i < kEntries; ++i) table[i - (1 << bit)] = table[i] & spared;
      }
    }
  }

  int slots_ = 0, words_ = 1;
  Word full_inventory_ = 0;
  std::vector<Field> fields_;
  std::vector<int> kind_of_, reach_;
  std::vector<Mask> placement_;
  std::vector<Word> slots_of_, table_;
  std::vector<std::size_t> table_at_;
};

}  // namespace calsynth
