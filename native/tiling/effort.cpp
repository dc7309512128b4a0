// The size of the search tree of a solver that always takes the most constrained piece or cell.
// docs/difficulty.md defines the tree; every choice here that changes its size is part of that definition.
#include <climits>

#include "core/python.hpp"
#include "tiling/kinds.hpp"

namespace calsynth {
namespace {

// Nodes, and those among them that are tilings.
using Effort = std::pair<Word, Word>;

template <int Words>
class EffortSearch {
 public:
  using Mask = Bits<Words>;

  // `order` lists the cells in the order that breaks ties. They are renumbered by it.
  EffortSearch(const std::vector<Kind<Words>>& kinds, const std::vector<int>& order, Watch& watch)
      : order_(order), watch_(watch) {
    std::size_t pieces = 0;
    Level all;
    for (const auto& kind : kinds) {
      const int begin = static_cast<int>(all.masks.size());
      for (const Mask& mask : *kind.placements) all.masks.push_back(renumbered(mask));
      all.runs.push_back({begin, static_cast<int>(all.masks.size()), kind.copies});
      pieces += kind.copies;
    }
    levels_.assign(pieces + 2, all);
  }

  Effort run(const Mask& region) {
    effort_ = {};
    visit(&levels_[0], renumbered(region), nullptr);
    return effort_;
  }

 private:
  // The placements of one kind that still fit are `masks[begin..end)`.
  struct Run {
    int begin, end, copies;
  };
  struct Level {
    std::vector<Mask> masks;
    std::vector<Run> runs;
  };

  Mask renumbered(const Mask& mask) const {
    Mask result;
    for (std::size_t number = 0; number < order_.size(); ++number)
      if (mask.has(order_[number])) result.set(static_cast<int>(number));
    return result;
  }

  // One node. `used` is the parent's run from which a piece has just been placed.
  void visit(Level* parent, const Mask& free, const Run* used) {
    ++effort_.first;
    if (!free) {
      ++effort_.second;
      return;
    }
    Level& level = parent[1];
    level.runs.clear();
    Mask* const kept = level.masks.data();
    int count = 0;
    for (const Run& run : parent->runs) {
      const int copies = run.copies - (&run == used), begin = count;
      if (!copies) continue;
      const Mask* const end = parent->masks.data() + run.end;
      for (const Mask* next = parent->masks.data() + run.begin; next != end; ++next) {
        const Mask mask = *next;
        kept[count] = mask;
        count += mask.within(free);
      }
      if (count == begin) return;
      level.runs.push_back({begin, count, copies});
    }
    watch_.tick(count);

    const auto [cell, cell_options] = tightest_cell(kept, count, free);
    if (!cell_options) return;
    const Run* piece = nullptr;
    int fewest = cell_options + 1;
    for (const Run& run : level.runs)
      if (run.copies == 1 && run.end - run.begin < fewest) piece = &run, fewest = run.end - run.begin;

    if (piece) {
      for (int i = piece->begin; i < piece->end; ++i) visit(&level, free - kept[i], piece);
      return;
    }
    for (const Run& run : level.runs)
      for (int i = run.begin; i < run.end; ++i)
        if (kept[i].has(cell)) visit(&level, free - kept[i], &run);
  }

  // The first of the free cells that the fewest placements cover, and how many do.
  static std::pair<int, int> tightest_cell(const Mask* masks, int count, const Mask& free) {
    // Nearly every node has a cell with at most three options, which four words can tell for all cells at once.
    std::array<Mask, 4> more_than{};
    for (int i = 0; i < count; ++i) {
      for (int n = 3; n > 0; --n) more_than[n] |= more_than[n - 1] & masks[i];
      more_than[0] |= masks[i];
    }
    for (int n = 0; n < 4; ++n)
      if (const Mask cells = free - more_than[n]) return {cells.first(), n};

    std::array<int, 64 * Words> options{};
    for (int i = 0; i < count; ++i) masks[i].for_each([&](int cell) { ++options[cell]; });
    std::pair best{0, INT_MAX};
    free.for_each([&](int cell) {
      if (options[cell] < best.second) best = {cell, options[cell]};
    });
    return best;
  }

  const std::vector<int>& order_;
  Watch& watch_;
  std::vector<Level> levels_;
  Effort effort_;
};

std::vector<Effort> search_effort(const Board& board, const WideKinds& wide, const std::vector<Wide>& regions,
                                  const std::vector<int>& order, const Check& check) {
  const auto off_board = [&](int cell) { return cell < 0 || cell >= board.size(); };
  if (std::ssize(order) != board.size() || std::any_of(order.begin(), order.end(), off_board))
    throw std::invalid_argument("the order must list every cell of the board");
  return watched(check, [&](Watch& watch) {
    return with_width(board.size(), [&](auto words) {
      const Kinds<words> own(board, wide);
      EffortSearch<words> search(own.kinds(), order, watch);
      std::vector<Effort> efforts;
      for (const Wide& region : regions) efforts.push_back(search.run(Bits<words>::from(region)));
      return efforts;
    });
  });
}

}  // namespace

void bind_effort(nb::module_& module) {
  module.def("search_effort", &search_effort, "board"_a, "inventory"_a, "regions"_a, "order"_a, "check"_a);
}

}  // namespace calsynth
