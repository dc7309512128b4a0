// Places the last few pieces of a set, in a fixed order, on hundreds of states at a time.
//
// A state is one word: the cells that no piece covers yet. All states of a batch have the same pieces left, so every
// test is a few shifts, made in all lanes of a vector and without a branch that depends on the state.
#pragma once

#include <span>

#include "core/watch.hpp"
#include "tiling/shapes.hpp"
#include "tiling/targets.hpp"

namespace calsynth {

class BatchSearch {
 public:
  static constexpr int kMostPieces = 10, kMostStates = 512;

  // Loops read and write whole vectors past the end.
  using Column = std::array<Word, kMostStates + 32>;

  struct alignas(32) Batch {
    Column uncovered;
    // The place of each state's parent in its own batch.
    Column parent;
    // The placements still to make: `pattern` at each of the `anchors`, in the state `source` at `source_place`.
    Column anchors, pattern, source, source_place;
    // Identical pieces are placed in the order of their anchors: these are the anchors left to the next one.
    Column allowed;
    int size, waiting;
  };

  // Everything is in the lattice's numbering.
  struct Problem {
    // Larger pieces first, identical ones together, and no monominoes.
    std::vector<const Shape*> pieces;
    // The cells that they may cover.
    Word usable;
    // The targets that are still wanted.
    std::vector<Slice<1>> slices;
    // How many cells stay uncovered, and how many of them are left to monominoes.
    Word spare, slack;
  };

  // Told of each tiling of a wanted target, as its slice and hole, and says whether the target has had enough.
  using Visit = std::function<bool(const Slice<1>&, int hole)>;

  explicit BatchSearch(const Lattice& lattice);

  Problem problem;

  // Searches from up to `kMostStates` roots, until no target is wanted. False if `watch.work()` passed `most_work`.
  bool run(std::span<const Word> roots, const Visit& visit, std::int64_t most_work, Watch& watch);

  // During a visit: ends the search.
  void stop() { stopped_ = true; }
  // During a visit: where each piece lies. Returns the number of the root.
  int trace(Word* placements) const;

 private:
  template <class Passes>
  void descend(int depth);
  template <class Passes>
  bool prune(int depth);
  template <class Passes>
  void finish(Batch& batch);
  void update_wanted();

  const Lattice& lattice_;
  std::unique_ptr<Batch[]> batches_;
  // For each state, the cells that the pieces left may yet cover.
  alignas(32) Column coverable_{};
  // The cells that some wanted target leaves open, and those that are a hole.
  Word openable_ = 0, holes_ = 0;
  int smallest_ = 0, visited_ = 0;
  std::int64_t most_work_ = 0;
  bool stopped_ = false;
  const Visit* visit_ = nullptr;
  Watch* watch_ = nullptr;
};

}  // namespace calsynth
