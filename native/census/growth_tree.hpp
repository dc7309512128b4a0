// Every shape exactly once, as a tree in which a child is its parent plus one cell. Branches grow when first visited.
//
// A shape's parent is what remains without its most central removable cell. Of all the candidates that is the most
// awkward to place, so that a search which drops the descendants of a shape that does not fit drops the most.
#pragma once

#include "census/stencils.hpp"

namespace calsynth {

template <int Words>
class GrowthTree {
 public:
  using Mask = Bits<Words>;
  static constexpr int kMonomino = 0;

  explicit GrowthTree(const Plane<Words>& plane)
      : plane_(plane), turns_(padded_turns(plane)), scratch_(plane.turns()), stencils_(plane) {
    const std::vector<Point> cells(1);
    add(-1, cells, key_of(cells));
  }

  int turns() const { return plane_.turns(); }
  const Mask& key(int shape) const { return keys_[shape]; }
  const Stencils<Words>& stencils() const { return stencils_; }
  // For each turn, how many bits the shape's newest cell lies above its oldest.
  const std::int16_t* offsets(int shape) const { return &offsets_[std::size_t(shape) * turns_]; }

  bool known_childless(int shape) const { return children_[shape].first == children_[shape].second; }
  std::pair<int, int> children(int shape) {
    if (children_[shape].first < 0) [[unlikely]]
      grow(shape);
    return children_[shape];
  }

  // The newest cell comes first.
  std::vector<Point> points(int shape) const {
    std::vector<Point> result;
    for (; shape >= 0; shape = origins_[shape].parent) result.push_back(origins_[shape].added);
    return result;
  }

 private:
  struct Origin {
    int parent;
    Point added;
  };

  // Leaves the poses in `scratch_`.
  Mask key_of(const std::vector<Point>& cells) {
    plane_.poses(cells, scratch_);
    return shape_key(scratch_);
  }

  // The shape whose poses are in `scratch_`, and whose newest cell comes last.
  void add(int parent, const std::vector<Point>& cells, const Mask& key) {
    for (int turn = 0; turn < turns_; ++turn)
      offsets_.push_back(static_cast<std::int16_t>(turn < turns() ? plane_.offset(turn, cells.back()) : 0));
    stencils_.add(scratch_, static_cast<int>(cells.size()));
    keys_.push_back(key);
    children_.emplace_back(-1, 0);
    origins_.push_back({parent, cells.back()});
  }

  CALSYNTH_NOINLINE void grow(int shape) {
    const int first = static_cast<int>(keys_.size());
    std::vector<Point> cells = points(shape);
    const std::size_t last = cells.size();
    if (last < 64 * Words) {
      std::vector<Mask> neighbours;
      for (const Point& cell : cells) neighbours.push_back(touching(cells, cell));
      neighbours.emplace_back();
      for (const Point& added : plane_.board().fringe(cells)) {
        const Mask contacts = neighbours[last] = touching(cells, added);
        contacts.for_each([&](int cell) { neighbours[cell].set(last); });
        cells.push_back(added);
        if (last_cell_is_the_one_to_remove(cells, neighbours, keys_[shape])) {
          const Mask key = key_of(cells);
          if (key && std::find(keys_.begin() + first, keys_.end(), key) == keys_.end()) add(shape, cells, key);
        }
        cells.pop_back();
        contacts.for_each([&](int cell) { neighbours[cell] -= Mask::single(last); });
      }
    }
    children_[shape] = {first, static_cast<int>(keys_.size())};
  }

  // The rule depends only on the shape, not on how it lies, so that each shape has one parent. Ties go by the key.
  bool last_cell_is_the_one_to_remove(const std::vector<Point>& cells, const std::vector<Mask>& neighbours,
                                      Mask parent_key) {
    Point total{};
    for (const Point& cell : cells) total = sum(total, cell);
    const int count = static_cast<int>(cells.size());
    const auto remoteness = [&](const Point& cell) {
      return squared_length(sum({cell[0] * count, cell[1] * count, cell[2] * count}, total, -1));
    };
    const std::int64_t own = remoteness(cells.back());
    for (int rival = 0; rival + 1 < count; ++rival) {
      const std::int64_t other = remoteness(cells[rival]);
      if (other > own || !removable(neighbours, rival)) continue;
      if (other < own) return false;
      std::vector<Point> rest = cells;
      rest.erase(rest.begin() + rival);
      if (key_of(rest) < parent_key) return false;
    }
    return true;
  }

  std::int64_t squared_length(const Point& vector) const {
    const std::int64_t layer = vector[0], row = vector[1], column = vector[2];
    // The axes of a hex grid meet at 120 degrees.
    return layer * layer + row * row + column * column - (plane_.is_hex() ? row * column : 0);
  }

  Mask touching(const std::vector<Point>& cells, const Point& point) const {
    Mask result;
    for (std::size_t i = 0; i < cells.size(); ++i)
      if (squared_length(sum(cells[i], point, -1)) == 1) result.set(i);
    return result;
  }

  // Whether the cell's neighbours can reach one another without it.
  static bool removable(const std::vector<Mask>& neighbours, int cell) {
    Mask front = neighbours[cell].lowest(), reached = front | Mask::single(cell);
    while (front && !neighbours[cell].within(reached)) {
      const Mask fresh = neighbours[front.first()] - reached;
      front = (front - front.lowest()) | fresh;
      reached |= fresh;
    }
    return neighbours[cell].within(reached);
  }

  const Plane<Words>& plane_;
  int turns_;
  std::vector<Mask> scratch_, keys_;
  Stencils<Words> stencils_;
  std::vector<std::int16_t> offsets_;
  std::vector<std::pair<int, int>> children_;
  std::vector<Origin> origins_;
};

}  // namespace calsynth
