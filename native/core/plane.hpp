// A board laid out in a padded box, one bit for each point, so that moving a shape is a shift.
//
// A blank column ends every row, and a blank row every layer. A connected shape that would wrap around an edge must
// step on a blank, so shifts need no masks.
#pragma once

#include "core/board.hpp"

namespace calsynth {

// The box's strides, and the number of bits that it takes.
struct Box {
  Point extent{}, stride{};
  // How far up each neighbour lies: one, a row, and on hex and cube grids a third.
  std::vector<int> steps;
  int bits;

  explicit Box(const Board& board) {
    for (int cell = 0; cell < board.size(); ++cell)
      for (int axis = 0; axis < 3; ++axis) extent[axis] = std::max(extent[axis], board.point(cell)[axis] + 1);
    stride = {(extent[1] + 1) * (extent[2] + 1), extent[2] + 1, 1};
    for (const Point& step : board.fringe({Point{}}))
      if (step > Point{}) steps.push_back(position(step));
    std::sort(steps.begin(), steps.end());
    bits = std::max(position(sum(extent, {1, 1, 1}, -1)), steps.back()) + 1;
  }
  int position(const Point& point) const { return point[0] * stride[0] + point[1] * stride[1] + point[2]; }
};

template <int Words>
class Plane {
 public:
  using Mask = Bits<Words>;

  Plane(const Board& board, bool flip)
      : board_(board), box_(board), turns_(board.turns(flip)), down_(box_.steps.at(1)),
        third_(box_.steps.size() > 2 ? box_.steps[2] : 0) {
    for (const Matrix& turn : turns_)
      turned_strides_.push_back({box_.position(turned(turn, {1, 0, 0})), box_.position(turned(turn, {0, 1, 0})),
                                 box_.position(turned(turn, {0, 0, 1}))});
  }

  const Board& board() const { return board_; }
  bool is_square() const { return !third_; }
  bool is_hex() const { return third_ == down_ + 1; }
  int row_stride() const { return down_; }
  int turns() const { return static_cast<int>(turns_.size()); }
  // How many bits a point lies above the origin after a turn.
  int offset(std::size_t turn, const Point& point) const { return dot(turned_strides_[turn], point); }

  template <int Other>
  Mask spread(const Bits<Other>& cells) const {
    Mask result;
    cells.for_each([&](int cell) { result.set(box_.position(board_.point(cell))); });
    return result;
  }

  std::vector<Point> points(const Mask& cells) const {
    std::vector<Point> result;
    cells.for_each([&](int bit) {
      result.push_back({bit / box_.stride[0], bit % box_.stride[0] / box_.stride[1], bit % box_.stride[1]});
    });
    return result;
  }

  // Undoes `spread`.
  Wide gather(const Mask& cells) const {
    Wide result;
    for (const Point& point : points(cells)) result.set(board_.cell_at(point));
    return result;
  }

  // The shape under each symmetry, shifted so that its first cell is bit zero; empty where it overhangs the box.
  // Connected shapes with the same pose are the same shape.
  std::vector<Mask> poses(const std::vector<Point>& shape) const {
    std::vector<Mask> result(turns_.size());
    for (std::size_t turn = 0; turn < turns_.size(); ++turn) {
      int first = offset(turn, shape[0]);
      for (const Point& point : shape) first = std::min(first, offset(turn, point));
      if (!within_box(turns_[turn], shape)) continue;
      for (const Point& point : shape) result[turn].set(offset(turn, point) - first);
    }
    return result;
  }

  // Never more than the number of components: cells − edges + independent cycles, with unit faces as the cycles.
  int least_components(const Mask& cells) const {
    const Mask across = cells & cells >> 1, along = cells & cells >> down_, third = cells & cells >> third_;
    const int runs = (cells - across).count();
    if (is_hex()) return runs - (along - third).count() - (third - across).count();
    return runs - (along - (along >> 1)).count() - (is_square() ? 0 : third.count());
  }

  Mask around(const Mask& cells) const {
    const Mask result = cells << 1 | cells >> 1 | cells << down_ | cells >> down_;
    return is_square() ? result : result | cells << third_ | cells >> third_;
  }

  // The connected part that holds the first of the cells.
  Mask component(const Mask& cells) const {
    Mask part = cells.lowest();
    for (Mask grown; (grown = (part | around(part)) & cells) != part;) part = grown;
    return part;
  }

 private:
  static int dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

  bool within_box(const Matrix& turn, const std::vector<Point>& shape) const {
    for (int axis = 0; axis < 3; ++axis) {
      int low = dot(turn[axis], shape[0]), high = low;
      for (const Point& point : shape)
        low = std::min(low, dot(turn[axis], point)), high = std::max(high, dot(turn[axis], point));
      if (high - low >= box_.extent[axis]) return false;
    }
    return true;
  }

  const Board& board_;
  Box box_;
  std::span<const Matrix> turns_;
  std::vector<Point> turned_strides_;
  int down_, third_;
};

// The same for congruent shapes and for no others. Empty if the shape cannot lie in the box.
template <int Words>
Bits<Words> shape_key(const std::vector<Bits<Words>>& poses) {
  return *std::ranges::max_element(poses);
}

}  // namespace calsynth
