// Sets of numbered cells, in one, two or four machine words.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/compiler.hpp"

namespace calsynth {

using Word = std::uint64_t;

inline Word first_bits(std::size_t count) { return count < 64 ? (Word{1} << count) - 1 : ~Word{0}; }

template <int Words>
struct Bits {
  std::array<Word, Words> word{};

  static Bits single(int cell) {
    Bits result;
    result.set(cell);
    return result;
  }
  template <int Other>
  static Bits from(const Bits<Other>& other) {
    Bits result;
    for (int i = 0; i < Words && i < Other; ++i) result.word[i] = other.word[i];
    return result;
  }

  void set(int cell) { word[index(cell)] |= Word{1} << (cell & 63); }
  bool has(int cell) const { return word[index(cell)] >> (cell & 63) & 1; }
  explicit operator bool() const {
    Word any = 0;
    for (Word w : word) any |= w;
    return any;
  }
  bool within(const Bits& other) const { return !(*this - other); }
  int count() const {
    int total = 0;
    for (Word w : word) total += std::popcount(w);
    return total;
  }
  // The lowest cell of a set that is not empty.
  int first() const {
    for (int i = 0; i < Words - 1; ++i)
      if (word[i]) return 64 * i + std::countr_zero(word[i]);
    return 64 * (Words - 1) + std::countr_zero(word[Words - 1]);
  }
  Bits lowest() const { return single(first()); }
  // The 64 cells from `start` upwards, as one word.
  Word window(int start) const {
    if constexpr (Words == 1) return word[0] >> start;
    else return (*this >> start).word[0];
  }
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (int i = 0; i < Words; ++i)
      for (Word rest = word[i]; rest; rest &= rest - 1) visit(64 * i + std::countr_zero(rest));
  }
  Word hash() const {
    Word mixed = 0;
    for (Word w : word) mixed = (std::rotl(mixed, 29) ^ w) * 0x9e3779b97f4a7c15;
    return mixed;
  }

  // Unlike `hash`, these can be added up to give the hash of a multiset.
  Word mixed_hash() const { return (hash() ^ hash() >> 31) * 0xd6e8feb86659fd93; }

  Bits& operator&=(const Bits& other) {
    for (int i = 0; i < Words; ++i) word[i] &= other.word[i];
    return *this;
  }
  Bits& operator|=(const Bits& other) {
    for (int i = 0; i < Words; ++i) word[i] |= other.word[i];
    return *this;
  }
  Bits& operator-=(const Bits& other) {
    for (int i = 0; i < Words; ++i) word[i] &= ~other.word[i];
    return *this;
  }
  friend Bits operator&(Bits a, const Bits& b) { return a &= b; }
  friend Bits operator|(Bits a, const Bits& b) { return a |= b; }
  friend Bits operator-(Bits a, const Bits& b) { return a -= b; }

  Bits operator<<(int by) const {
    if constexpr (Words == 1) return {{word[0] << by}};
    Bits result;
    const int whole = by >> 6, part = by & 63;
    for (int i = whole; i < Words; ++i)
      result.word[i] = word[i - whole] << part | (i > whole ? word[i - whole - 1] >> 1 >> (63 - part) : 0);
    return result;
  }
  Bits operator>>(int by) const {
    if constexpr (Words == 1) return {{word[0] >> by}};
    Bits result;
    const int whole = by >> 6, part = by & 63;
    for (int i = whole; i < Words; ++i)
      result.word[i - whole] = word[i] >> part | (i + 1 < Words ? word[i + 1] << 1 << (63 - part) : 0);
    return result;
  }

  friend bool operator==(const Bits& a, const Bits& b) { return !((a - b) | (b - a)); }
  friend std::strong_ordering operator<=>(const Bits& a, const Bits& b) {
    for (int i = Words - 1; i > 0; --i)
      if (a.word[i] != b.word[i]) return a.word[i] <=> b.word[i];
    return a.word[0] <=> b.word[0];
  }

 private:
  static int index(int cell) { return Words == 1 ? 0 : cell >> 6; }
};

struct BitsHash {
  template <int Words>
  std::size_t operator()(const Bits<Words>& bits) const {
    return std::rotl(bits.hash(), 32);
  }
};

// The form in which sets cross to and from Python.
using Wide = Bits<4>;
constexpr int kMaxCells = 256;

// Calls `work(std::integral_constant<int, Words>)` with the fewest words that hold the cells.
template <class Work>
decltype(auto) with_width(int cells, Work&& work) {
  if (cells <= 64) return work(std::integral_constant<int, 1>{});
  if (cells <= 128) return work(std::integral_constant<int, 2>{});
  return work(std::integral_constant<int, 4>{});
}

}  // namespace calsynth
