// The operations that the census's inner loops are written in, on one set of cells at a time.
//
// This form serves every grid and size of board. vector_lanes.hpp does the same on several sets at once.
#pragma once

#include "core/plane.hpp"

namespace calsynth {

// A bit for each lane.
using Choice = unsigned;
using Number = std::int64_t;

// No form has more lanes. Arrays that lanes are loaded from or packed into have so many entries to spare.
constexpr int kMostLanes = 8;

template <int Words>
class PortableLanes {
 public:
  static constexpr int kWords = Words, kWidth = 1, kMostTurns = 48;
  using Mask = Bits<Words>;
  using Cells = Mask;
  using Numbers = Number;
  // Plain bits, as many as are quick to handle at once.
  using Flags = Word;

  explicit PortableLanes(const Plane<Words>& plane) : plane_(plane) {}

  static Cells all(const Mask& cells) { return cells; }
  static Numbers all(Number number) { return number; }
  static Cells load(const Mask* from) { return *from; }
  static Numbers load(const Number* from) { return *from; }
  static Numbers load(const std::uint8_t* from) { return *from; }
  template <class Value>
  static void store(Value* to, const Value& lanes) { *to = lanes; }
  // Stores the chosen lanes side by side, and anything after them.
  template <class Value>
  static void pack(Value* to, const Value& lanes, Choice) { *to = lanes; }

  static Choice first_lanes(std::size_t count) { return count > 0; }
  static Choice nonempty(const Cells& cells) { return bool(cells); }
  static Choice meeting(const Word* words, Word bits) { return (*words & bits) != 0; }
  static bool any(Flags flags) { return flags != 0; }
  static Choice at_most(Numbers a, Numbers b) { return a <= b; }
  static Cells only(Choice chosen, const Cells& cells) { return chosen ? cells : Cells{}; }

  static Cells down(const Cells& cells, Numbers by) { return cells >> static_cast<int>(by); }
  static Cells up(const Cells& cells, Numbers by) { return cells << static_cast<int>(by); }
  // Down, or up if `by` is negative. Cells that leave at one end may come back at the other.
  static Cells moved(const Cells& cells, Numbers by) { return by < 0 ? up(cells, -by) : down(cells, by); }
  static Cells without(const Cells& cells, const Cells& others) { return cells - others; }
  static Numbers first(const Cells& cells) { return cells.first(); }
  static Cells first_if_any(const Cells& cells) { return cells ? cells.lowest() : cells; }
  static Cells without_first(const Cells& cells) { return cells - cells.lowest(); }
  static Numbers count(const Cells& cells) { return cells.count(); }

  Numbers least_components(const Cells& cells) const { return plane_.least_components(cells); }
  Cells around(const Cells& cells) const { return plane_.around(cells); }
  Cells around_twice(const Cells& cells) const { return plane_.around_twice(cells); }
  // Grows each part, which is the first of its cells, to a whole component.
  void flood(Cells (&parts)[1], const Cells (&cells)[1]) const { parts[0] = plane_.component(cells[0]); }

 private:
  const Plane<Words>& plane_;
};

// How far a loop over the turns goes. Vector lanes take the padding too, since a fixed count is quicker.
template <class Lanes>
int turns_to_visit(int turns) {
  return Lanes::kMostTurns == kMostLanes ? kMostLanes : turns;
}

}  // namespace calsynth
