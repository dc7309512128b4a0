// Points of the grid as seen from one cell of a shape, its anchor. They get numbers as they are first met.
#pragma once

#include "core/board.hpp"

namespace calsynth {

template <int Words>
class Offsets {
 public:
  using Mask = Bits<Words>;

  Offsets(const Board& board, bool flip)
      : board_(board), turns_(board.turns(flip)), between_(board.size() * board.size(), kUnknown) {}

  int size() const { return static_cast<int>(points_.size()); }
  int turns() const { return static_cast<int>(turns_.size()); }
  const Point& point(int offset) const { return points_[offset]; }
  // The point under a metric that no turn changes: its product with another point is their inner product.
  const Point& dual(int offset) const { return duals_[offset]; }
  // For each turn, the cells where the anchor may lie if, after it, the offset is to be on the board.
  const Mask* anchors(int offset) const { return &anchors_[offset * turns()]; }
  // For each turn and then each such anchor, the cell where the offset lies.
  const std::uint8_t* images(int offset) const { return &images_[std::size_t(offset) * turns() * board_.size()]; }

  int between(int anchor, int cell) {
    int& known = between_[anchor * board_.size() + cell];
    if (known == kUnknown) known = number(sum(board_.point(cell), board_.point(anchor), -1));
    return known;
  }

  template <class Visit>
  void for_each_neighbour(int offset, Visit&& visit) {
    const std::size_t steps = board_.steps().size(), first = offset * steps;
    if (neighbours_[first] == kUnknown)
      for (std::size_t step = 0; step < steps; ++step) {
        const int neighbour = number(sum(points_[offset], board_.steps()[step]));
        neighbours_[first + step] = neighbour;
      }
    for (std::size_t step = 0; step < steps; ++step) visit(neighbours_[first + step]);
  }

 private:
  static constexpr int kUnknown = -1;

  int number(const Point& point) {
    const auto [entry, is_new] = numbers_.try_emplace(point, size());
    if (!is_new) return entry->second;
    Point dual{};
    for (const Matrix& turn : turns_) {
      const Point image = turned(turn, point);
      for (int row = 0; row < 3; ++row) dual = sum(dual, turn[row], image[row]);
      Mask anchors;
      for (int cell = 0; cell < board_.size(); ++cell) {
        const int reached = board_.cell_at(sum(board_.point(cell), image));
        if (reached >= 0) anchors.set(cell);
        images_.push_back(static_cast<std::uint8_t>(reached));
      }
      anchors_.push_back(anchors);
    }
    points_.push_back(point);
    duals_.push_back(dual);
    neighbours_.resize(points_.size() * board_.steps().size(), kUnknown);
    return entry->second;
  }

  const Board& board_;
  std::span<const Matrix> turns_;
  std::map<Point, int> numbers_;
  std::vector<Point> points_, duals_;
  std::vector<Mask> anchors_;
  std::vector<std::uint8_t> images_;
  std::vector<int> between_, neighbours_;
};

}  // namespace calsynth
