// What a sweep remembers of the ways to reach a state. Each state carries a tag, and a semiring gives it meaning:
// `join` makes the tag of two merged states, `open` notes a cell left open, and `harvest` takes a finished tiling's.
#pragma once

#include <algorithm>
#include <vector>

#include "core/bits.hpp"
#include "core/watch.hpp"
#include "counting/count.hpp"
#include "counting/huge_pages.hpp"

namespace calsynth {

inline double plus(double a, double b) { return a + b; }

// The tag is the number of ways. That is all it takes when there is one target.
template <class Number>
class Ways {
 public:
  using Tag = Number;

  static Tag start(int weight) { return weight; }
  static Tag join(Tag a, Tag b) { return plus(a, b); }
  static Tag open(Tag tag, int) { return tag; }
  void harvest(Tag tag, Watch&) { total_ = plus(total_, tag); }
  std::size_t bytes() const { return 0; }
  void rewind(std::size_t) {}

  std::vector<Number> totals() const { return {total_}; }

 private:
  Number total_ = 0;
};

// The tag is a node of a formula for all the ways, made of sums and open cells. States thus merge whichever cells they
// left open, and only the small part of the formula that ends in a tiling is ever expanded into counts per target.
class Circuit {
 public:
  using Tag = std::uint32_t;

  // The number of a target is the sum of the `worth` of its open cells.
  Circuit(std::vector<int> worth, std::size_t targets) : worth_(std::move(worth)), totals_(targets), nodes_(1) {}

  static Tag start(int) { return 0; }
  Tag join(Tag a, Tag b) {
    nodes_.push_back({a, b});
    return static_cast<Tag>(nodes_.size() - 1);
  }
  Tag open(Tag tag, int cell) { return join(tag, kOpen + cell); }
  void harvest(Tag tag, Watch& watch);
  std::size_t bytes() const { return nodes_.size() * sizeof(Node); }
  // Forgets the nodes made since `bytes()` had the given value.
  void rewind(std::size_t bytes) { nodes_.resize(bytes / sizeof(Node)); }

  const std::vector<Count>& totals() const { return totals_; }

 private:
  static constexpr Tag kOpen = ~Tag{0} - kMaxCells;

  // The sum of two earlier nodes, or `first` with the cell `second - kOpen` left open. Node 0 is the start.
  struct Node {
    Tag first, second;
    bool opens() const { return second >= kOpen; }
  };
  class Expansion;

  std::vector<int> worth_;
  std::vector<Count> totals_;
  HugeVector<Node> nodes_;
};

}  // namespace calsynth
