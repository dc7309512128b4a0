// `PortableLanes` for square boards of one word, in a vector register. `Isa` has the few instructions that differ.
#pragma once

#include "census/lanes.hpp"

namespace calsynth {

template <class Isa>
class VectorLanes : public Isa {
 public:
  using Mask = Bits<1>;
  using Cells = typename Isa::Cells;
  using Numbers = typename Isa::Numbers;
  using Isa::count, Isa::down, Isa::nonempty, Isa::up;
  static constexpr int kWords = 1, kWidth = sizeof(Cells) / sizeof(Word), kMostTurns = 8;

  explicit VectorLanes(const Plane<1>& plane) : stride_(plane.row_stride()) {}

  static Cells all(const Mask& cells) { return Cells{} + cells.word[0]; }
  static Numbers all(Number number) { return Numbers{} + number; }
  static Cells load(const Mask* from) { return Isa::load(from); }
  static Numbers load(const Number* from) { return Numbers(Isa::load(from)); }
  static Numbers load(const std::uint8_t* from) { return Isa::widened(from); }
  template <class Value>
  static void store(void* to, Value lanes) { Isa::store(to, Cells(lanes)); }
  template <class Value>
  static void pack(void* to, Value lanes, Choice chosen) { Isa::store(to, Isa::packed(Cells(lanes), chosen)); }

  static Choice first_lanes(std::size_t count) { return (1u << std::min<std::size_t>(count, kWidth)) - 1; }
  static Choice meeting(const Word* words, Word bits) { return nonempty(Isa::load(words) & bits); }
  static Cells without(Cells cells, Cells others) { return cells & ~others; }
  static Numbers first(Cells cells) { return count((cells - 1) & ~cells); }
  static Cells first_if_any(Cells cells) { return cells & -cells; }
  static Cells without_first(Cells cells) { return cells & (cells - 1); }

  Numbers least_components(Cells cells) const {
    const Cells along = cells & down(cells, all(stride_));
    return count(cells & ~(cells >> 1)) - count(along & ~(along >> 1));
  }
  Cells around(Cells cells) const {
    return (cells + cells) | cells >> 1 | up(cells, all(stride_)) | down(cells, all(stride_));
  }
  Cells around_twice(Cells cells) const {
    const Cells left = cells + cells, right = cells >> 1;
    const Cells above = up(cells, all(stride_)), below = down(cells, all(stride_));
    return (left & right) | (above & below) | ((left | right) & (above | below));
  }

  template <int Count>
  CALSYNTH_INLINE void flood(Cells (&parts)[Count], const Cells (&cells)[Count]) const {
    const auto step = [&](auto reach) {
      for (int i = 0; i < Count; ++i) parts[i] |= reach(parts[i], cells[i]) & cells[i];
    };
    const auto below = [&](Cells part, Cells) { return up(part, all(stride_)); };
    const auto above = [&](Cells part, Cells) { return down(part, all(stride_)); };
    const auto left = [&](Cells part, Cells) { return part >> 1; };
    // A carry runs to the end of the row.
    const auto right = [&](Cells part, Cells within) { return ~(within + part); };
    // A part starts at the top of its component, so it mostly grows downwards.
    for (int round = 0; round < 3; ++round) step(right), step(below), step(left);
    step(right), step(above), step(below);
    while (true) {
      Cells grown{};
      for (int i = 0; i < Count; ++i) {
        const Cells fresh = without(around(parts[i]) & cells[i], parts[i]);
        grown |= fresh;
        parts[i] |= fresh;
      }
      if (!nonempty(grown)) return;
      step(left), step(below), step(right), step(above);
    }
  }

 private:
  Number stride_;
};

}  // namespace calsynth
