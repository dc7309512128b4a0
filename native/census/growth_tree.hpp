// Every shape exactly once, as a tree in which a child is its parent plus one cell. Branches grow when first visited.
//
// A shape's parent is what remains without its most central removable cell. Of all the candidates that is the most
// awkward to place, so that a search which drops the descendants of a shape that does not fit drops the most.
#pragma once

#include <memory>

#include "core/plane.hpp"
#include "census/stencil.hpp"

namespace calsynth {

template <int Words>
class GrowthTree {
 public:
  using Mask = Bits<Words>;
  static constexpr int kMonomino = 0;

  struct Node {
    Mask key;
    // A bit for each turn that gives a pose which no earlier turn gives.
    Word distinct_turns;
    int first_child = -1, end_child = -1;
  };

  explicit GrowthTree(const Plane<Words>& plane) : plane_(plane), steps_(plane.board().fringe({Point{}})) {
    add(-1, {Point{}}, plane.poses({Point{}}));
  }

  const Node& node(int shape) const { return nodes_[shape]; }
  // For each turn, how many bits the shape's newest cell lies above its oldest.
  const std::int16_t* offsets(int shape) const { return &offsets_[static_cast<std::size_t>(shape) * plane_.turns()]; }

  std::pair<int, int> children(int shape) {
    if (nodes_[shape].first_child < 0) [[unlikely]]
      grow(shape);
    return {nodes_[shape].first_child, nodes_[shape].end_child};
  }

  const Stencil<Words>& stencil(int shape) {
    if (!details_[shape].stencil) [[unlikely]]
      make_stencil(shape);
    return *details_[shape].stencil;
  }

  // The newest cell comes first.
  std::vector<Point> points(int shape) const {
    std::vector<Point> result;
    for (; shape >= 0; shape = details_[shape].parent) result.push_back(details_[shape].added);
    return result;
  }

 private:
  struct Details {
    int parent;
    Point added;
    std::unique_ptr<Stencil<Words>> stencil;
  };

  [[gnu::noinline]] void make_stencil(int shape) {
    const std::vector<Point> cells = points(shape);
    details_[shape].stencil = std::make_unique<Stencil<Words>>(plane_.poses(cells), static_cast<int>(cells.size()));
  }

  void add(int parent, const std::vector<Point>& cells, const std::vector<Mask>& poses) {
    Word distinct = 0;
    for (int turn = 0; turn < plane_.turns(); ++turn) {
      distinct |= Word{std::ranges::find(poses, poses[turn]) - poses.begin() == turn} << turn;
      offsets_.push_back(static_cast<std::int16_t>(plane_.offset(turn, cells.back())));
    }
    nodes_.push_back({shape_key(poses), distinct});
    details_.push_back({parent, cells.back(), nullptr});
  }

  [[gnu::noinline]] void grow(int shape) {
    const int first = static_cast<int>(nodes_.size());
    std::vector<Point> cells = points(shape);
    for (const Point& added : plane_.board().fringe(cells)) {
      cells.push_back(added);
      if (cells.size() <= 64 * Words && last_cell_is_the_one_to_remove(cells, nodes_[shape].key)) {
        const std::vector<Mask> poses = plane_.poses(cells);
        const auto same = [key = shape_key(poses)](const Node& sibling) { return sibling.key == key; };
        if (shape_key(poses) && std::none_of(nodes_.begin() + first, nodes_.end(), same)) add(shape, cells, poses);
      }
      cells.pop_back();
    }
    nodes_[shape].first_child = first;
    nodes_[shape].end_child = static_cast<int>(nodes_.size());
  }

  // The rule depends only on the shape, not on how it lies, so that each shape has one parent. Ties go by the key.
  bool last_cell_is_the_one_to_remove(const std::vector<Point>& cells, const Mask& parent_key) const {
    Point total{};
    for (const Point& cell : cells) total = sum(total, cell);
    const auto remoteness = [&, count = static_cast<int>(cells.size())](const Point& cell) {
      const auto [layer, row, column] = sum({cell[0] * count, cell[1] * count, cell[2] * count}, total, -1);
      // The axes of a hex grid meet at 120 degrees.
      return 1L * layer * layer + 1L * row * row + 1L * column * column - (plane_.is_hex() ? 1L * row * column : 0);
    };
    const long own = remoteness(cells.back());
    for (std::size_t rival = 0; rival + 1 < cells.size(); ++rival) {
      const long other = remoteness(cells[rival]);
      if (other > own) continue;
      std::vector<Point> rest = cells;
      rest.erase(rest.begin() + rival);
      if (connected(rest) && (other < own || shape_key(plane_.poses(rest)) < parent_key)) return false;
    }
    return true;
  }

  bool touch(const Point& a, const Point& b) const {
    bool any = false;
    for (const Point& step : steps_)
      any |= (a[0] - b[0] == step[0]) & (a[1] - b[1] == step[1]) & (a[2] - b[2] == step[2]);
    return any;
  }

  bool connected(std::vector<Point> cells) const {
    auto reached = cells.begin() + 1;
    for (auto cell = cells.begin(); cell != reached; ++cell)
      reached = std::partition(reached, cells.end(), [&](const Point& other) { return touch(*cell, other); });
    return reached == cells.end();
  }

  const Plane<Words>& plane_;
  std::vector<Point> steps_;
  std::vector<Node> nodes_;
  std::vector<std::int16_t> offsets_;
  std::vector<Details> details_;
};

}  // namespace calsynth
