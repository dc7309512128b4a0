// Whether some shapes, dominoes and monominoes fill what a layout of the pair leaves of a target's region.
//
// The shapes are laid one by one, and each strikes the placements that it overlaps from the lists of the later ones.
// What is left must hold the dominoes. Monominoes fill anything, so they are never laid.
#pragma once

#include "climb/small_shapes.hpp"

namespace calsynth {

template <int Words>
class Filler {
 public:
  using Mask = Bits<Words>;
  using Shape = SmallShape<Words>;

  explicit Filler(const DominoFitter<Words>& fitter) : fitter_(fitter) {}

  // The set in hand, but for the pair.
  std::vector<Shape*> shapes;
  int dominoes = 0, monominoes = 0;
  // Goes down with the work done. Once it is negative, a `false` from `fills` means nothing.
  std::int64_t steps_left = 0;

  // Starts on another pair. Each of its layouts is given as the cells that it leaves free.
  void use_layouts(std::vector<Mask> layouts) {
    layouts_ = std::move(layouts);
    ++pair_number_;
    lists_.clear();
    listed_.clear();
  }
  const std::vector<Mask>& layouts() const { return layouts_; }

  bool fills(std::size_t layout, const Mask& open) {
    const Mask region = layouts_[layout] - open;
    const std::size_t count = shapes.size();
    int imbalance = 0;
    for (const Shape* shape : shapes) imbalance += shape->imbalance;
    if (!may_be_filled(region, imbalance)) return false;
    if (count == 0) return ends_with(region);
    std::size_t placements = 0;
    for (Shape* shape : shapes) placements += list_of(*shape, layout).size();
    if (scratch_.size() < count * placements) scratch_.resize(count * placements);
    if (alive_.size() < count * count) alive_.resize(count * count);
    Mask* end = scratch_.data();
    for (std::size_t i = 0; i < count; ++i)
      if ((alive_[i] = avoiding(list_of(*shapes[i], layout), open, end)).empty()) return false;
    return lay(0, region, imbalance, end);
  }

  // After a success: the cells that the shapes left to the dominoes and monominoes.
  const Mask& rest() const { return rest_; }
  bool holds_dominoes(const Mask& region) { return fitter_.holds(region, dominoes, steps_left); }

 private:
  using Placements = std::span<const Mask>;
  struct List {
    std::int32_t start = -1, size = 0;
  };

  // The shape's placements beside a layout. They serve every target and every set, so they are listed once.
  Placements list_of(Shape& shape, std::size_t layout) {
    if (shape.listed_for_pair != pair_number_) {
      shape.listed_for_pair = pair_number_;
      shape.first_list = lists_.size();
      lists_.resize(lists_.size() + layouts_.size());
      steps_left -= std::ssize(layouts_);
    }
    List& list = lists_[shape.first_list + layout];
    if (list.start < 0) {
      if (scratch_.size() < shape.placements.size()) scratch_.resize(shape.placements.size());
      Mask* end = scratch_.data();
      for (const Mask& placement : shape.placements) {
        *end = placement;
        end += placement.within(layouts_[layout]);
      }
      steps_left -= std::ssize(shape.placements);
      list = {static_cast<std::int32_t>(listed_.size()), static_cast<std::int32_t>(end - scratch_.data())};
      listed_.insert(listed_.end(), scratch_.data(), end);
    }
    return Placements(listed_).subspan(list.start, list.size);
  }

  // Copies the placements that avoid the cells to `end`, and moves that on. A branch here would be mispredicted.
  Placements avoiding(Placements placements, const Mask cells, Mask*& end) {
    Mask* const start = end;
    Mask* next = start;
    for (const Mask placement : placements) {
      *next = placement;
      next += !(placement & cells);
    }
    steps_left -= kStepsPerBranch + std::ssize(placements);
    return {start, end = next};
  }

  // Only a monomino covers a cell without neighbours, and no domino evens out the colours.
  bool may_be_filled(const Mask& region, int imbalance_of_shapes) {
    return (steps_left -= kStepsPerBranch) >= 0 && fitter_.imbalance(region) <= monominoes + imbalance_of_shapes &&
           fitter_.lone_cells(region).count() <= monominoes;
  }

  bool ends_with(const Mask& region) {
    rest_ = region;
    return holds_dominoes(region);
  }

  // Row `depth` of `alive_` has, for this shape and each later one, the placements within the region.
  bool lay(std::size_t depth, const Mask region, int imbalance, Mask* const scratch) {
    const std::size_t count = shapes.size();
    Placements* const now = &alive_[depth * count];
    imbalance -= shapes[depth]->imbalance;
    for (std::size_t tried = 0; tried < now[depth].size(); ++tried) {
      const Mask placement = now[depth][tried];
      if (!may_be_filled(region - placement, imbalance)) continue;
      if (depth + 1 == count) {
        if (ends_with(region - placement)) return true;
        continue;
      }
      Mask* end = scratch;
      std::size_t later = depth + 1;
      for (; later < count; ++later) {
        // Copies of a shape are laid in the order of their placements.
        const Placements choices = shapes[later] == shapes[depth] ? now[depth].subspan(tried + 1) : now[later];
        if ((now[count + later] = avoiding(choices, placement, end)).empty()) break;
      }
      if (later == count && lay(depth + 1, region - placement, imbalance, end)) return true;
    }
    return false;
  }

  const DominoFitter<Words>& fitter_;
  std::vector<Mask> layouts_;
  std::int64_t pair_number_ = 0;
  // For each shape met and each layout, a part of `listed_`.
  std::vector<List> lists_;
  std::vector<Mask> listed_, scratch_;
  std::vector<Placements> alive_;
  Mask rest_;
};

}  // namespace calsynth
