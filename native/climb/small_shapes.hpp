// The shapes that complete a pair, each worked out once. They form a tree that is grown on demand: a child is its
// parent with one more cell, so where a shape does not fit, none of its descendants does.
#pragma once

#include <functional>
#include <unordered_map>

#include "climb/dominoes.hpp"

namespace calsynth {

// Whether the question's rules allow a shape, which is given as a placement. Empty if they allow all.
using ShapeRule = std::function<bool(Wide)>;

template <int Words>
struct SmallShape {
  std::vector<Bits<Words>> placements;
  int size = 0, imbalance = 0;
  // How many dominoes can be cut from it.
  int dominoes = 0;
  bool allowed = true, has_grown = false;
  SmallShape* parent = nullptr;
  std::vector<SmallShape*> children;
  // Notes of the searches. Each holds only while the number beside it is that of the pair, or of the round, in hand.
  std::int64_t listed_for_pair = 0, failed_in_round = 0;
  std::size_t first_list = 0;
};

template <int Words>
class SmallShapes {
 public:
  using Shape = SmallShape<Words>;

  SmallShapes(const Board& board, const DominoFitter<Words>& fitter, bool flip, ShapeRule rule)
      : board_(board), fitter_(fitter), flip_(flip), rule_(std::move(rule)) {}

  // Shapes that were given out before must not be used after this.
  void forget_if_full() {
    if (placements_held_ * sizeof(Bits<Words>) < kMostBytes) return;
    shapes_.clear();
    placements_held_ = 0;
  }

  // The shape with this lowest placement.
  Shape* of(const Wide& lowest) {
    const auto known = shapes_.find(lowest);
    return known != shapes_.end() ? &known->second : add(board_.placements(lowest, flip_));
  }

  Shape* monomino() { return of(Wide::single(0)); }

  // A shape is the child of whichever of its parents grew first.
  const std::vector<Shape*>& children(Shape& shape) {
    if (shape.has_grown) return shape.children;
    std::vector<Point> points = board_.points(Wide::from(shape.placements[0]));
    for (const Point& point : board_.fringe(points)) {
      points.push_back(point);
      if (const std::vector<Wide> placements = board_.placements(points, flip_); !placements.empty())
        if (Shape* child = add(placements); !child->parent) {
          child->parent = &shape;
          shape.children.push_back(child);
        }
      points.pop_back();
    }
    shape.has_grown = true;
    return shape.children;
  }

 private:
  // For the placements. Growing the tree again takes a small part of the time in which it fills this much.
  static constexpr std::size_t kMostBytes = std::size_t{64} << 20;

  Shape* add(const std::vector<Wide>& placements) {
    if (const auto known = shapes_.find(placements.at(0)); known != shapes_.end()) return &known->second;
    Shape shape;
    shape.placements = narrow<Words>(placements);
    shape.size = placements[0].count();
    shape.imbalance = fitter_.imbalance(shape.placements[0]);
    shape.allowed = !rule_ || rule_(placements[0]);
    std::int64_t steps = kStepsToCut;
    while (fitter_.holds(shape.placements[0], shape.dominoes + 1, steps)) ++shape.dominoes;
    placements_held_ += placements.size();
    return &shapes_.emplace(placements[0], std::move(shape)).first->second;
  }

  // Too low a count of a shape's dominoes only weakens a bound, so a huge shape may be left half cut.
  static constexpr std::int64_t kStepsToCut = 100'000;

  const Board& board_;
  const DominoFitter<Words>& fitter_;
  bool flip_;
  ShapeRule rule_;
  std::unordered_map<Wide, Shape, BitsHash> shapes_;
  std::size_t placements_held_ = 0;
};

}  // namespace calsynth
