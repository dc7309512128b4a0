// A board's geometry: numbered cells, which of them touch, and where a shape can lie.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "core/bits.hpp"

namespace calsynth {

using Point = std::array<int, 3>;
using Matrix = std::array<Point, 3>;

inline Point sum(const Point& a, const Point& b, int sign = 1) {
  return {a[0] + sign * b[0], a[1] + sign * b[1], a[2] + sign * b[2]};
}

inline Point turned(const Matrix& matrix, const Point& point) {
  Point result{};
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 3; ++column) result[row] += matrix[row][column] * point[column];
  return result;
}

class Board {
 public:
  // Cell i lies at `points[i]`. The grid is given by its steps and symmetries, so no grid is known here by name.
  // The points are sorted, by their axes in any order, so that shifting two cells never changes which is first.
  Board(std::vector<Point> points, const std::vector<Point>& steps, std::vector<Matrix> rotations,
        const std::vector<Matrix>& reflections);

  int size() const { return static_cast<int>(points_.size()); }
  const Wide& cells() const { return cells_; }
  const Point& point(int cell) const { return points_[cell]; }
  const Wide& neighbours(int cell) const { return neighbours_[cell]; }
  const std::vector<Point>& steps() const { return steps_; }
  std::span<const Matrix> turns(bool flip) const {
    return {symmetries_.data(), flip ? symmetries_.size() : rotation_count_};
  }

  // Every distinct position of the shape on the board, in increasing order.
  std::vector<Wide> placements(const std::vector<Point>& shape, bool flip) const;
  std::vector<Wide> placements(const Wide& shape, bool flip) const;

  // A turn followed by a shift.
  struct Motion {
    const Matrix* turn;
    Point shift;
  };
  // The cell that a motion takes a point to, or -1.
  int image(const Motion& motion, const Point& point) const {
    return cell_at(sum(turned(*motion.turn, point), motion.shift));
  }
  std::vector<Point> points(const Wide& cells) const;
  // The points of the grid, on the board or off it, that touch the shape.
  std::vector<Point> fringe(const std::vector<Point>& shape) const;

  // The cell at a point, or -1.
  int cell_at(const Point& point) const {
    for (int axis = 0; axis < 3; ++axis)
      if (static_cast<unsigned>(point[axis]) >= static_cast<unsigned>(extent_[axis])) return -1;
    return cell_in_box_[box_index(point)];
  }
  // A point's place in the board's bounding box. It is linear, so shifting a point adds the shift's index.
  int box_index(const Point& point) const { return (point[0] * extent_[1] + point[1]) * extent_[2] + point[2]; }
  int cell_in_box(int index) const { return cell_in_box_[index]; }

 private:
  std::vector<Point> points_, steps_;
  std::vector<Matrix> symmetries_;
  std::size_t rotation_count_;
  Point extent_{};
  std::vector<std::int16_t> cell_in_box_;
  std::vector<Wide> neighbours_;
  Wide cells_;
};

// Neighbours of whole sets at once. Edges between cells whose numbers differ by the same amount are one shift.
template <int Words>
class Adjacency {
 public:
  using Mask = Bits<Words>;

  explicit Adjacency(const Board& board) : Adjacency(board, [](int cell) { return cell; }) {}

  // The same under another numbering of the cells.
  template <class Renumber>
  Adjacency(const Board& board, Renumber number) {
    std::map<int, Mask> lower_ends;
    for (int cell = 0; cell < board.size(); ++cell)
      board.neighbours(cell).for_each([&](int other) {
        if (number(other) > number(cell)) lower_ends[number(other) - number(cell)].set(number(cell));
      });
    for (const auto& [distance, ends] : lower_ends) shifts_.push_back({ends, distance});
  }

  // The cells that touch some cell of the set.
  Mask around(const Mask& cells) const {
    Mask result;
    for (const auto& [ends, distance] : shifts_) result |= (cells & ends) << distance | (cells >> distance & ends);
    return result;
  }

  // The connected part of `cells` that holds `seed`.
  Mask component(const Mask& cells, Mask seed) const {
    for (Mask grown; (grown = (around(seed) & cells) | seed) != seed;) seed = grown;
    return seed;
  }

  bool connected(const Mask& cells) const { return !cells || component(cells, cells.lowest()) == cells; }

  int inner_edges(const Mask& cells) const {
    int edges = 0;
    for (const auto& [ends, distance] : shifts_) edges += (cells & ends & cells >> distance).count();
    return edges;
  }

  // Each of `ends` touches the cell whose number is `distance` higher.
  struct Shift {
    Mask ends;
    int distance;
  };
  const std::vector<Shift>& shifts() const { return shifts_; }

 private:
  std::vector<Shift> shifts_;
};

template <int Words>
std::vector<Bits<Words>> narrow(const std::vector<Wide>& masks) {
  std::vector<Bits<Words>> result;
  result.reserve(masks.size());
  for (const Wide& mask : masks) result.push_back(Bits<Words>::from(mask));
  return result;
}

template <int Words>
std::vector<Wide> widen(const std::vector<Bits<Words>>& masks) {
  std::vector<Wide> result;
  result.reserve(masks.size());
  for (const auto& mask : masks) result.push_back(Wide::from(mask));
  return result;
}

}  // namespace calsynth
