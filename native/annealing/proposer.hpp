// Random sets that obey a question's rules for pieces, and their neighbours.
#pragma once

#include "annealing/cutter.hpp"
#include "tiling/shapes.hpp"

namespace calsynth {

struct PieceRules {
  bool flip = true, distinct = false;
  ShapeTest lawful;
  int free_pieces = 0, min_size = 1, max_size = kMaxCells;
  // At most `max_tiny` pieces have `tiny_size` cells or fewer.
  int tiny_size = 0, max_tiny = 0;
  // The pieces that the set must contain.
  std::vector<Shape> kept;
};

template <int Words>
struct Proposal {
  // The free pieces as they lie, with the kept ones, on the board without the `open` cells.
  std::vector<Bits<Words>> parts;
  Bits<Words> open;
  // Of all the pieces, larger ones first and identical ones together.
  std::vector<ShapeCache::Known> shapes;
  // A hash of the shapes.
  Word key = 0;
};

template <int Words>
class Proposer {
 public:
  using Mask = Bits<Words>;

  Proposer(const TilingBoard& on, const PieceRules& rules, Random& random)
      : rules_(rules), board_(Mask::from(on.board.cells())), random_(random), cutter_(on.board, random),
        cache_(on, rules.flip, rules.lawful) {
    for (const Shape& shape : rules.kept) kept_.push_back(std::make_shared<ShapeCache::Entry>(shape));
  }

  // Cuts up the board without `open`, and mends what breaks the rules. False if this attempt failed.
  bool start(Proposal<Words>& set, const Mask& open) {
    set.open = open;
    Mask region = board_ - open;
    for (const auto& shape : kept_) {
      std::vector<Mask> fitting;
      for (const Mask& mask : narrow<Words>(shape->placements))
        if (mask.within(region)) fitting.push_back(mask);
      if (fitting.empty()) return false;
      region -= fitting[random_.below(fitting.size())];
    }
    if (!cutter_.cut(region, rules_.free_pieces, set.parts)) return false;
    int least = faults(set);
    for (int move = 0; least && move < kRepairMoves; ++move) {
      const std::vector<Mask> before = set.parts;
      const int now = cutter_.change(set.parts, {}, {}) ? faults(set) : least + 1;
      if (now > least) set.parts = before;
      least = std::min(least, now);
    }
    return !least;
  }

  // Takes a tiling by the whole set, kept pieces included, as the one to change next.
  void lay(Proposal<Words>& set, std::span<const Mask> tiling, const Mask& open) const {
    set.parts.assign(tiling.begin(), tiling.end());
    set.open = open;
    for (const auto& shape : kept_)
      set.parts.erase(std::ranges::find_if(
          set.parts, [&](const Mask& part) { return std::ranges::binary_search(shape->placements, Wide::from(part)); }));
  }

  // Re-cuts the set a little. False if this attempt failed.
  bool change(Proposal<Words>& set, const std::vector<Mask>& groups) {
    Mask cells = set.open;
    for (const Mask& part : set.parts) cells |= part;
    if (!cutter_.change(set.parts, set.open, groups)) return false;
    for (const Mask& part : set.parts) cells -= part;
    set.open = cells;
    return !faults(set);
  }

 private:
  static constexpr int kRepairMoves = 300;

  // Looks up the shapes of the parts, and says how far they are from obeying the rules.
  int faults(Proposal<Words>& set) {
    int total = 0;
    set.shapes = kept_;
    for (const Mask& part : set.parts) {
      total += std::max({0, rules_.min_size - part.count(), part.count() - rules_.max_size});
      total += set.shapes.emplace_back(cache_.of(Wide::from(part)))->unlawful;
    }
    std::ranges::sort(set.shapes, [](const auto& a, const auto& b) { return more_awkward(*a, *b); });
    set.key = 0;
    for (std::size_t i = 0; i < set.shapes.size(); ++i) {
      set.key += set.shapes[i]->key;
      total += rules_.distinct && i && set.shapes[i]->key == set.shapes[i - 1]->key;
    }
    // A piece too many among the tiny ones is as far from lawful as it has cells to gain.
    for (int i = std::ssize(set.shapes) - 1 - rules_.max_tiny; i >= 0; --i)
      total += std::max(0, rules_.tiny_size + 1 - set.shapes[i]->size);
    return total;
  }

  PieceRules rules_;
  Mask board_;
  Random& random_;
  Cutter<Words> cutter_;
  ShapeCache cache_;
  std::vector<ShapeCache::Known> kept_;
};

}  // namespace calsynth
