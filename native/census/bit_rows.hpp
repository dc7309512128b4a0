// Rows of bits, each as wide as the lanes handle at once. A bit stands for a set of cells, and a row for a cell.
#pragma once

#include "census/lanes.hpp"

namespace calsynth {

// A bit for each of up to 64 words: whether it has any of these bits.
template <class Lanes>
Word meeting(const Word* words, std::size_t count, Word bits) {
  Word result = 0;
  for (std::size_t i = 0; i < count; i += Lanes::kWidth) result |= Word{Lanes::meeting(words + i, bits)} << i;
  return result & first_bits(count);
}

template <class Lanes>
struct BitRows {
  using Flags = typename Lanes::Flags;
  static constexpr int kRowWords = sizeof(Flags) / sizeof(Word);
  struct alignas(sizeof(Flags)) Row {
    Word word[kRowWords];
  };

  static Flags load(const Row& row) { return *reinterpret_cast<const Flags*>(row.word); }
  static void store(Row& row, Flags flags) { *reinterpret_cast<Flags*>(row.word) = flags; }

  static int count(Flags flags) {
    Row row;
    store(row, flags);
    int total = 0;
    for (const Word word : row.word) total += std::popcount(word);
    return total;
  }
};

}  // namespace calsynth
