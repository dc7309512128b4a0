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
  static Cells without_first(Cells cells) { return cells & (cells - 1); }

  Numbers least_components(Cells cells) const {
    const Cells along = cells & down(cells, all(stride_));
    return count(cells & ~(cells >> 1)) - count(along & ~(along >> 1));
  }
  Cells around(Cells cells) const { return (cells + cells) | cells >> 1 | above_and_below(cells); }
  Cells around_twice(Cells cells) const {
    const Cells left = cells + cells, right = cells >> 1;
    const Cells above = up(cells, all(stride_)), below = down(cells, all(stride_));
    return (left & right) | (above & below) | ((left | right) & (above | below));
  }
  Cells first_component(Cells cells) const {
    Cells part = cells & -cells, before;
    do {
      before = flood(flood(flood(part, cells), cells), cells);
      part = flood(before, cells);
    } while (nonempty(part ^ before));
    return part;
  }

 private:
  Cells above_and_below(Cells cells) const { return up(cells, all(stride_)) | down(cells, all(stride_)); }
  // One step in each direction, except that a carry runs to the end of the row.
  Cells flood(Cells part, Cells cells) const {
    return (part | ~(cells + part) | part >> 1 | above_and_below(part)) & cells;
  }

  Number stride_;
};

}  // namespace calsynth
