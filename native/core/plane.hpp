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
    for (const Matrix& turn : turns_) {
      turned_axes_.push_back({direction_number(turn[0]), direction_number(turn[1]), direction_number(turn[2])});
      turned_strides_.push_back({box_.position(turned(turn, {1, 0, 0})), box_.position(turned(turn, {0, 1, 0})),
                                 box_.position(turned(turn, {0, 0, 1}))});
    }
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
    poses(shape, result);
    return result;
  }
  // The same, into the first entries of `result`.
  void poses(const std::vector<Point>& shape, std::span<Mask> result) const {
    std::array<int, kMostDirections> widths;
    for (std::size_t i = 0; i < directions_.size(); ++i) {
      const auto [low, high] = span_along(directions_[i], shape);
      widths[i] = high - low;
    }
    for (std::size_t turn = 0; turn < turns_.size(); ++turn) {
      Mask pose;
      bool within_box = true;
      for (int axis = 0; axis < 3; ++axis) within_box &= widths[turned_axes_[turn][axis]] < box_.extent[axis];
      if (within_box) {
        const Point strides = turned_strides_[turn];
        const int first = span_along(strides, shape).first;
        for (const Point& point : shape) pose.set(dot(strides, point) - first);
      }
      result[turn] = pose;
    }
  }

  // Never more than the number of components: cells − edges + independent cycles, with unit faces as the cycles.
  int least_components(const Mask& cells) const {
    const Mask across = cells & cells >> 1, along = cells & cells >> down_, third = cells & cells >> third_;
    const int runs = (cells - across).count();
    if (is_hex()) return runs - (along - third).count() - (third - across).count();
    return runs - (along - (along >> 1)).count() - (is_square() ? 0 : third.count());
  }

  // How many pairs of the cells touch.
  int edges(const Mask& cells) const {
    return (cells & cells >> 1).count() + (cells & cells >> down_).count() +
           (is_square() ? 0 : (cells & cells >> third_).count());
  }

  Mask around(const Mask& cells) const {
    const Mask result = cells << 1 | cells >> 1 | cells << down_ | cells >> down_;
    return is_square() ? result : result | cells << third_ | cells >> third_;
  }

  // The points that touch two or more of the cells.
  Mask around_twice(const Mask& cells) const {
    Mask once, twice;
    for (const int step : box_.steps)
      for (const Mask& moved : {cells << step, cells >> step}) twice |= once & moved, once |= moved;
    return twice;
  }

  // The connected part that holds the first of the cells.
  Mask component(const Mask& cells) const {
    Mask part = cells.lowest();
    for (Mask grown; (grown = (part | around(part)) & cells) != part;) part = grown;
    return part;
  }

 private:
  static int dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

  static std::pair<int, int> span_along(const Point& direction, const std::vector<Point>& shape) {
    int low = dot(direction, shape[0]), high = low;
    for (const Point& point : shape)
      low = std::min(low, dot(direction, point)), high = std::max(high, dot(direction, point));
    return {low, high};
  }

  int direction_number(const Point& row) {
    const Point direction = std::max(row, sum({}, row, -1));
    if (std::ranges::find(directions_, direction) == directions_.end()) directions_.push_back(direction);
    return static_cast<int>(std::ranges::find(directions_, direction) - directions_.begin());
  }

  const Board& board_;
  Box box_;
  std::span<const Matrix> turns_;
  std::vector<Point> turned_strides_;
  // The directions that some turn takes to an axis, and for each turn and axis which one it is.
  static constexpr int kMostDirections = 13;
  std::vector<Point> directions_, turned_axes_;
  int down_, third_;
};

// The same for congruent shapes and for no others. Empty if the shape cannot lie in the box.
template <int Words>
Bits<Words> shape_key(const std::vector<Bits<Words>>& poses) {
  return *std::ranges::max_element(poses);
}

}  // namespace calsynth
