// The search for tilings, of many targets at once. docs/performance.md says how it works.
#pragma once

#include <limits>
#include <span>

#include "core/watch.hpp"
#include "tiling/shapes.hpp"
#include "tiling/targets.hpp"

namespace calsynth {

// One placement for each piece, kind by kind. A piece that is not used has an empty one.
using Layout = std::vector<Wide>;

class TilingSearch {
 public:
  // Told of each tiling of a wanted target, and says whether the target has had enough.
  using Visit = std::function<bool(int target)>;

  // The search keeps references to the board and the targets. `most_kinds` bounds the kinds of any set loaded.
  static std::unique_ptr<TilingSearch> make(const TilingBoard& on, const Targets& targets, int most_kinds);
  virtual ~TilingSearch() = default;

  // Sets the pieces, whose shapes must outlive the searches. Cells that they lack stay uncovered. With `optional`,
  // every cell must be covered, and pieces may be left over.
  virtual void load(std::span<const ShapeKind> kinds, bool optional = false) = 0;

  // Visits the tilings of the targets, each once. Those of one slice must be neighbours. False if it ended early:
  // through `stop`, or because `watch.work()` passed `most_work`.
  virtual bool search(std::span<const int> targets, const Visit& visit, Watch& watch) = 0;

  // During a visit: the tiling.
  virtual const Layout& layout() = 0;
  // During a visit: ends the search.
  virtual void stop() = 0;

  std::int64_t most_work = std::numeric_limits<std::int64_t>::max();
};

// A search tests each slice at each state, so it is best given no more than these.
constexpr int kSlicesPerSearch = 16;

// A piece of so many cells has few places, and rules out much.
constexpr int kLargePiece = 7;

// No set that fits the board has more: there is one monomino, and few dominoes.
inline int most_kinds(const Board& board) { return board.size() / 3 + 4; }

}  // namespace calsynth
