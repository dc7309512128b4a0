// Dominoes in a region of a square grid. They are a matching between its dark and its light cells.
#pragma once

#include "core/plane.hpp"

namespace calsynth {

template <int Words>
class Dominoes {
 public:
  using Mask = Bits<Words>;

  // The checkerboard, and every other column and row, as laid out by a plane.
  struct Colours {
    Mask dark, columns, rows;
    int down;

    explicit Colours(const Plane<Words>& plane) : down(plane.row_stride()) {
      for (int bit = 0; bit < 64 * Words; ++bit) {
        if (bit % down % 2) columns.set(bit);
        if (bit / down % 2) rows.set(bit);
      }
      dark = (columns - rows) | (rows - columns);
    }
  };

  // As many as fit in the region, or at least `enough`.
  Dominoes(const Colours& colours, const Mask& region, int enough) : region_(region), down_(colours.down) {
    across_ = region & region >> 1 & colours.columns;
    along_ = bare() & bare() >> down_ & colours.rows;
    across_ |= bare() & bare() >> 1;
    along_ |= bare() & bare() >> down_;
    while (count() < enough && add_one(bare() & colours.dark)) {}
  }

  int count() const { return across_.count() + along_.count(); }

  // Takes a cell from the region. If there were as many dominoes as fit, there still are.
  void vacate(const Mask& cell) {
    const Mask widowed = partners(cell);
    region_ -= cell;
    lift(cell);
    if (widowed) add_one(widowed);
  }

  // The cells without which the region holds just as many dominoes, given that it holds no more than these.
  Mask spare_cells() const {
    Mask spare = bare();
    for (Mask more; (more = spare | partners(around(spare))) != spare;) spare = more;
    return spare;
  }

 private:
  Mask bare() const { return region_ - (across_ | across_ << 1 | along_ | along_ << down_); }
  Mask around(const Mask& cells) const { return (cells << 1 | cells >> 1 | cells << down_ | cells >> down_) & region_; }
  Mask partners(const Mask& cells) const {
    return (cells & across_) << 1 | (cells >> 1 & across_) | (cells & along_) << down_ | (cells >> down_ & along_);
  }
  void lift(const Mask& cell) {
    across_ -= cell | cell >> 1;
    along_ -= cell | cell >> down_;
  }

  // Shifts the dominoes along a shortest augmenting path from some bare cells of one colour, if there is one.
  bool add_one(const Mask& starts) {
    Mask layers[32 * Words + 1], seen, end;
    int last = 0;
    for (layers[0] = starts;; layers[++last] = partners(end)) {
      if (!(end = around(layers[last]) - seen)) return false;
      if (end & bare()) break;
      seen |= end;
    }
    for (end = (end & bare()).lowest(); last >= 0; --last) {
      const Mask cell = (around(end) & layers[last]).lowest(), freed = partners(cell), first = std::min(cell, end);
      lift(cell);
      ((cell | end) == (first | first << 1) ? across_ : along_) |= first;
      end = freed;
    }
    return true;
  }

  // Each domino is marked at its first cell.
  Mask region_, across_, along_;
  int down_;
};

}  // namespace calsynth
