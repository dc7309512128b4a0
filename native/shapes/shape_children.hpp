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
      if (!contacts_[added].inside && comes_last(added))
        children_.push_back({offsets_.anchors(added), offsets_.images(added)});
    for (const Block& block : blocks_) {
      watch.tick(100);
      keep_those_that_fit(block);
    }
    for (const Child& child : children_)
      if (const Mask lowest = lowest_placement(child)) visit(lowest);
  }

 private:
  using Targets = Bits<6>;
  static constexpr std::size_t kBlockSize = 6 * 64;
  struct Block {
    Targets all;
    std::vector<Targets> leaving_open;
  };

  struct Child {
    // Those of the added cell.
    const Mask* anchors;
    const std::uint8_t* images;
    int missed = 0;
    // The targets of one block that none of the placements seen so far leaves open, and whether there are any.
    Targets unmet{};
    bool open = true;
  };

  struct Leaf {
    int offset, remoteness;
    Point dual;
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
    std::ranges::fill(anchors_, Mask::from(board_.cells()));
    for (const int offset : cells_) {
      Mask* __restrict const anchors = anchors_.data();
      const Mask* __restrict const allowed = offsets_.anchors(offset);
      for (std::size_t turn = 0, turns = anchors_.size(); turn < turns; ++turn) anchors[turn] &= allowed[turn];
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
      if (contacts_[offset].cells == 1) leaves_.push_back({offset, remoteness(offset), offsets_.dual(offset)});
    for (const Leaf& leaf : leaves_)
      offsets_.for_each_neighbour(leaf.offset, [&](int other) { ++contacts_[other].leaves; });
    // Only now, when no more offsets will be numbered, do their tables stay in place.
    images_.resize(cells_.size());
    for (std::size_t i = 0; i < cells_.size(); ++i) images_[i] = offsets_.images(cells_[i]);
  }

  // The cell that comes last in a shape is a leaf nearest to its centre, or any cell if it has no leaf. No motion
  // changes that. It also makes a parent as sprawling as its child, so that where a child fails, its parent often has.
  bool comes_last(int added) const {
    const Contact& contact = contacts_[added];
    if (contact.cells > 1) return contact.leaves == std::ssize(leaves_);
    const Point point = offsets_.point(added), dual = offsets_.dual(added);
    const int own = remoteness(added) - 2 * dot(dual, point);
    bool nearest = true;
    for (const Leaf& leaf : leaves_)
      nearest &= (leaf.offset == contact.latest) | (own <= leaf.remoteness - 2 * dot(leaf.dual, point));
    return nearest;
  }

  static int dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

  // The squared distance from a child's centre, scaled, less a term that is the same for all cells, and but for the
  // added cell's pull on the centre.
  int remoteness(int offset) const {
    const Point& dual = offsets_.dual(offset);
    return (static_cast<int>(cells_.size()) + 1) * dot(dual, offsets_.point(offset)) - 2 * dot(dual, total_);
  }

  void keep_those_that_fit(const Block& block) {
    const Targets* const leaving_open = block.leaving_open.data();
    for (Child& child : children_) child.unmet = block.all, child.open = true;
    for (int turn = 0; turn < offsets_.turns(); ++turn) {
      if (!anchors_[turn]) continue;
      const int row = turn * board_.size();
      Mask needed;
      for (const Child& child : children_) needed |= child.open ? child.anchors[turn] : Mask{};
      (needed & anchors_[turn]).for_each([&](int anchor) {
        Targets blocked;
        for (const std::uint8_t* image : images_) blocked |= leaving_open[image[row + anchor]];
        blocked_[anchor] = blocked;
      });
      for (Child& child : children_) {
        if (!child.open) continue;
        Targets unmet = child.unmet;
        (anchors_[turn] & child.anchors[turn]).for_each([&](int anchor) {
          unmet &= blocked_[anchor] | leaving_open[child.images[row + anchor]];
        });
        child.unmet = unmet;
        child.open = bool(unmet);
      }
    }
    for (Child& child : children_) child.missed += child.unmet.count();
    std::erase_if(children_, [&](const Child& child) { return child.missed > misses_; });
  }

  // Empty if the child does not lie on the board.
  Mask lowest_placement(const Child& child) const {
    Mask lowest;
    for (int turn = 0; turn < offsets_.turns(); ++turn)
      if (const Mask anchors = anchors_[turn] & child.anchors[turn]) {
        const int at = turn * board_.size() + anchors.first();
        Mask placement = Mask::single(child.images[at]);
        for (const std::uint8_t* image : images_) placement.set(image[at]);
        lowest = !lowest || placement < lowest ? placement : lowest;
      }
    return lowest;
  }

  const Board& board_;
  int misses_;
  Offsets<Words> offsets_;
  std::vector<Block> blocks_;
  // The shape in hand.
  std::vector<Mask> anchors_;
  std::vector<Targets> blocked_;
  std::vector<Child> children_;
  std::vector<int> cells_, touched_;
  std::vector<Leaf> leaves_;
  std::vector<const std::uint8_t*> images_;
  std::vector<Contact> contacts_;
  Point total_{};
};

}  // namespace calsynth
