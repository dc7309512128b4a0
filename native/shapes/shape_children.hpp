// The shapes that one more cell makes of a shape, and that still fit on each of some targets, or all but a few.
//
// A shape is held as offsets from its first cell. Its placements are then, for each turn, the set of cells where that
// anchor may lie, and one more cell narrows each set by a single AND.
#pragma once

#include "shapes/offsets.hpp"
#include "core/watch.hpp"

namespace calsynth {

template <int Words>
class ShapeChildren {
 public:
  using Mask = Bits<Words>;

  ShapeChildren(const Board& board, bool flip, const std::vector<Mask>& targets, int misses)
      : board_(board), misses_(misses), offsets_(board, flip), anchors_(offsets_.turns()), blocked_(board.size()) {
    for (int cell = 0; cell < board.size(); ++cell) box_index_.push_back(board.box_index(board.point(cell)));
    for (std::size_t target = 0; target < targets.size(); ++target) {
      const std::size_t place = target % kBlockSize;
      if (!place) blocks_.push_back({{}, std::vector<Targets>(board.size())});
      blocks_.back().all.set(place);
      targets[target].for_each([&](int cell) { blocks_.back().leaving_open[cell].set(place); });
    }
  }

  // Calls `visit(lowest placement)` for the children that count the shape as a parent.
  // Every shape that fits has such a parent, and few have more than one.
  template <class Visit>
  void for_each(const Mask& shape, Watch& watch, Visit&& visit) {
    load(shape);
    children_.clear();
    for (const int added : touched_)
      if (!contacts_[added].inside && comes_last(added)) children_.push_back({added, 0, {}});
    for (const Block& block : blocks_) {
      watch.tick(100);
      keep_those_that_fit(block);
    }
    for (const Child& child : children_)
      if (const Mask lowest = lowest_placement(child.added)) visit(lowest);
  }

 private:
  using Targets = Bits<6>;
  static constexpr std::size_t kBlockSize = 6 * 64;
  struct Block {
    Targets all;
    std::vector<Targets> leaving_open;
  };

  struct Child {
    int added, missed;
    // The targets of one block that none of the placements seen so far leaves open.
    Targets unmet;
  };

  // How a point touches the shape. A leaf is a cell with one neighbour.
  struct Contact {
    int cells = 0, leaves = 0, latest = 0;
    bool inside = false;
  };

  void load(const Mask& shape) {
    for (const int offset : touched_) contacts_[offset] = {};
    touched_.clear();
    cells_.clear();
    leaves_.clear();
    total_ = {};
    shape.for_each([&, anchor = shape.first()](int cell) {
      const int offset = offsets_.between(anchor, cell);
      cells_.push_back(offset);
      total_ = sum(total_, offsets_.point(offset));
    });
    for (int turn = 0; turn < offsets_.turns(); ++turn) {
      Mask anchors = Mask::from(board_.cells());
      for (const int offset : cells_) anchors &= offsets_.anchors(offset, turn);
      anchors_[turn] = anchors;
    }
    contacts_.resize(offsets_.size() + cells_.size() * board_.steps().size());
    touched_.resize(cells_.size() * (board_.steps().size() + 1));
    std::size_t touched = 0;
    for (const int offset : cells_) {
      contacts_[offset].inside = true;
      touched_[touched++] = offset;
    }
    for (const int offset : cells_)
      offsets_.for_each_neighbour(offset, [&](int other) {
        Contact& contact = contacts_[other];
        touched_[touched] = other;
        touched += !contact.cells++ & !contact.inside;
        contact.latest = offset;
      });
    touched_.resize(touched);
    for (const int offset : cells_)
      if (contacts_[offset].cells == 1) leaves_.push_back(offset);
    for (const int leaf : leaves_) offsets_.for_each_neighbour(leaf, [&](int other) { ++contacts_[other].leaves; });
  }

  // The cell that comes last in a shape is a leaf nearest to its centre, or any cell if it has no leaf. No motion
  // changes that. It also makes a parent as sprawling as its child, so that where a child fails, its parent often has.
  bool comes_last(int added) const {
    const Contact& contact = contacts_[added];
    if (contact.cells > 1) return contact.leaves == std::ssize(leaves_);
    const Point total = sum(total_, offsets_.point(added));
    const long size = std::ssize(cells_) + 1;
    // The squared distance from the centre, scaled, and less a term that is the same for all cells.
    const auto remoteness = [&](int offset) {
      const Point &point = offsets_.point(offset), &dual = offsets_.dual(offset);
      long product = 0;
      for (int axis = 0; axis < 3; ++axis) product += dual[axis] * (size * point[axis] - 2 * total[axis]);
      return product;
    };
    const long own = remoteness(added);
    bool nearest = true;
    for (const int leaf : leaves_) nearest &= (leaf == contact.latest) | (own <= remoteness(leaf));
    return nearest;
  }

  Mask anchors_with(int added, int turn) const { return anchors_[turn] & offsets_.anchors(added, turn); }

  int image(int offset, int turn, int anchor) const {
    return board_.cell_in_box(box_index_[anchor] + offsets_.box_shift(offset, turn));
  }

  void keep_those_that_fit(const Block& block) {
    for (Child& child : children_) child.unmet = block.all;
    for (int turn = 0; turn < offsets_.turns(); ++turn) {
      Mask needed;
      for (const Child& child : children_)
        if (child.unmet) needed |= anchors_with(child.added, turn);
      needed.for_each([&](int anchor) {
        Targets blocked;
        for (const int offset : cells_) blocked |= block.leaving_open[image(offset, turn, anchor)];
        blocked_[anchor] = blocked;
      });
      for (Child& child : children_) {
        Targets unmet = child.unmet;
        if (!unmet) continue;
        anchors_with(child.added, turn).for_each([&](int anchor) {
          unmet &= blocked_[anchor] | block.leaving_open[image(child.added, turn, anchor)];
        });
        child.unmet = unmet;
      }
    }
    for (Child& child : children_) child.missed += child.unmet.count();
    std::erase_if(children_, [&](const Child& child) { return child.missed > misses_; });
  }

  // Empty if the child does not lie on the board.
  Mask lowest_placement(int added) const {
    Mask lowest;
    for (int turn = 0; turn < offsets_.turns(); ++turn)
      if (const Mask anchors = anchors_with(added, turn)) {
        Mask placement = Mask::single(image(added, turn, anchors.first()));
        for (const int offset : cells_) placement.set(image(offset, turn, anchors.first()));
        if (!lowest || placement < lowest) lowest = placement;
      }
    return lowest;
  }

  const Board& board_;
  int misses_;
  Offsets<Words> offsets_;
  std::vector<int> box_index_;
  std::vector<Block> blocks_;
  // The shape in hand.
  std::vector<Mask> anchors_;
  std::vector<Targets> blocked_;
  std::vector<Child> children_;
  std::vector<int> cells_, leaves_, touched_;
  std::vector<Contact> contacts_;
  Point total_{};
};

}  // namespace calsynth
