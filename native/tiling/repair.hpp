// New tilings from known ones: lift two or three pieces, and lay them so that other cells stay open.
//
// A set of many small pieces has tilings in plenty, and reaches most targets this way far sooner than by a search.
#pragma once

#include <numeric>

#include "tiling/batch_search.hpp"
#include "tiling/search.hpp"

namespace calsynth {

class Repair {
 public:
  // Told of a tiling of a target that was wanted.
  using Found = std::function<void(int target, const Layout&)>;

  static bool suits(const TilingBoard& on, const Targets& targets, std::span<const ShapeKind> kinds) {
    int pieces = 0, large = 0;
    for (const auto& [shape, copies] : kinds) {
      if (shape->size == 1) return false;
      (shape->size < kLargePiece ? pieces : large) += copies;
    }
    return on.lattice.exists() && targets.size() >= kFewestTargets && pieces >= kFewestPieces && pieces + large <= kMostPieces;
  }

  Repair(const TilingBoard& on, const Targets& targets, std::span<const ShapeKind> kinds)
      : lattice_(on.lattice), targets_(targets), batch_(on.lattice) {
    for (const auto& [shape, copies] : kinds) shapes_.insert(shapes_.end(), copies, shape);
    const int pieces = static_cast<int>(shapes_.size());
    for (int a = 0; a < pieces; ++a)
      for (int b = a + 1; b < pieces; ++b) {
        pairs_.push_back({{a, b}});
        for (int c = b + 1; c < pieces; ++c) triples_.push_back({{a, b, c}});
      }
    // Small pieces move most readily.
    std::ranges::reverse(triples_);
    batch_.problem = {{}, ~Word{0}, {}, Word(targets.open_count()), 0};
  }

  void add(int target, const Layout& layout) {
    for (const Wide& placement : layout) known_.push_back(lattice_.spread(placement.word[0]));
    known_.push_back(lattice_.spread(targets_.open(target).word[0]));
  }

  // Looks for the targets near the tilings that were added, for as long as that is cheaper than searching.
  void run(std::span<const int> wanted, const Found& found, Watch& watch) {
    targets_.slice(wanted, batch_.problem.slices);
    for (Slice<1>& slice : batch_.problem.slices)
      slice = {{{lattice_.spread(slice.shared.word[0])}}, {{lattice_.spread(slice.holes.word[0])}}, slice.number};
    for (std::size_t idle = 0; idle < triples_.size() && !batch_.problem.slices.empty();) {
      while (pairs_[0].tried < known_count())
        for (Lifted& pair : pairs_) relay(pair, found, watch);
      if (credit_ < 0) return;
      const long work = watch.work(), before = known_count();
      idle = triples_[turn_].tried == known_count() ? idle + 1 : 0;
      relay(triples_[turn_], found, watch);
      turn_ = (turn_ + 1) % triples_.size();
      credit_ = std::min(kMostCredit, credit_ + (known_count() - before) * kWorthOfTarget - (watch.work() - work));
    }
  }

 private:
  static constexpr int kFewestTargets = 100, kFewestPieces = 9, kMostPieces = 16;
  // In units of work. Triples are given up once they have cost that much more than they were worth.
  static constexpr long kWorthOfTarget = 3000, kMostCredit = 40'000;

  struct Lifted {
    std::vector<int> pieces;
    // How many of the known tilings have had these pieces lifted.
    long tried = 0;
  };

  long known_count() const { return std::ssize(known_) / (std::ssize(shapes_) + 1); }
  const Word* known(long number) const { return &known_[number * (shapes_.size() + 1)]; }

  void relay(Lifted& lifted, const Found& found, Watch& watch) {
    const long first = lifted.tried;
    lifted.tried = std::min(known_count(), first + BatchSearch::kMostStates);
    roots_.clear();
    for (long number = first; number < lifted.tried; ++number) {
      Word& root = roots_.emplace_back(known(number)[shapes_.size()]);
      for (const int piece : lifted.pieces) root |= known(number)[piece];
    }
    batch_.problem.pieces.clear();
    for (const int piece : lifted.pieces) batch_.problem.pieces.push_back(shapes_[piece]);
    const auto visit = [&](const Slice<1>& slice, int hole) {
      Word placements[BatchSearch::kMostPieces];
      const Word* old = known(first + batch_.trace(placements));
      layout_.clear();
      for (const Word bits : std::span(old, shapes_.size())) layout_.push_back({{lattice_.gather(bits)}});
      for (const Word* next = placements; const int piece : lifted.pieces) layout_[piece] = {{lattice_.gather(*next++)}};
      add(targets_.at(slice.number, hole), layout_);
      found(targets_.at(slice.number, hole), layout_);
      return true;
    };
    batch_.run(roots_, visit, std::numeric_limits<long>::max(), watch);
  }

  const Lattice& lattice_;
  const Targets& targets_;
  BatchSearch batch_;
  std::vector<const Shape*> shapes_;
  std::vector<Lifted> pairs_, triples_;
  std::size_t turn_ = 0;
  long credit_ = kMostCredit;
  // For each known tiling, its placements and then its open cells.
  std::vector<Word> known_, roots_;
  Layout layout_;
};

}  // namespace calsynth
