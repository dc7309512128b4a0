// Counting tilings, for Python.
#include "counting/counter.hpp"
#include "core/python.hpp"
#include "tiling/kinds.hpp"

namespace calsynth {
namespace {

// Calls `work(counter)`, unless the pieces plainly cannot tile the region with one cell of each group left open.
template <class Work>
void with_counter(const Board& board, WideKinds wide, Wide region, const std::vector<Wide>& groups, bool spare,
                  const CounterSettings& settings, Watch& watch, Work&& work) {
  region &= board.cells();
  std::vector<Wide> choices;
  Wide grouped;
  for (const Wide& group : groups) {
    if (!group.within(region - grouped)) throw std::invalid_argument("groups must be disjoint parts of the region");
    if (!group) return;
    if (group.count() == 1) region -= group;
    else choices.push_back(group);
    grouped |= group;
  }
  std::int64_t area = std::ssize(choices);
  for (auto& [placements, copies] : wide) {
    std::erase_if(placements, [&](const Wide& mask) { return !mask.within(region); });
    if (placements.empty() && !spare) return;
    if (!placements.empty()) area += std::int64_t{copies} * placements.front().count();
  }
  if (wide.empty()) throw std::invalid_argument("there must be a piece");
  std::erase_if(wide, [](const auto& kind) { return kind.first.empty(); });
  if (wide.empty() || (spare ? area < region.count() : area != region.count())) return;
  with_width(board.size(), [&](auto words) {
    const Kinds<words> own(board, wide);
    const Problem<words> problem{board, own.kinds(), Bits<words>::from(region), narrow<words>(choices), spare};
    Counter<words> counter(problem, settings, watch);
    work(counter);
  });
}

// Each choice of open cells with its number of tilings, or 2^128 - 1 if that is less.
// With `spare`, pieces may be left over.
std::vector<std::pair<Wide, Wide>> count_tilings(const Board& board, const WideKinds& wide, const Wide& region,
                                                 const std::vector<Wide>& groups, const Check& check,
                                                 std::size_t memory, bool spare) {
  std::vector<std::pair<Wide, Wide>> counts(1);
  for (const Wide& group : groups)
    for (const auto& [open, zero] : std::exchange(counts, {}))
      group.for_each([&, &open = open](int cell) { counts.push_back({open | Wide::single(cell), {}}); });
  watched(check, [&](Watch& watch) {
    with_counter(board, wide, region, groups, spare, {memory}, watch, [&](auto& counter) {
      for (auto entry = counts.begin(); const Count count : counter.count())
        entry++->second = {{count.low, count.high}};
    });
  });
  return counts;
}

double counting_cost(const Board& board, const WideKinds& wide, const Wide& region, const std::vector<Wide>& groups,
                     const Check& check) {
  double cost = 0;
  watched(check, [&](Watch& watch) {
    with_counter(board, wide, region, groups, false, {}, watch, [&](auto& counter) { cost = counter.cost(); });
  });
  return cost;
}

std::vector<Wide> renumber_all(std::vector<Wide> masks, Numbering numbering) {
  if (std::ranges::any_of(numbering, [](unsigned number) { return number >= kMaxCells; }))
    throw std::invalid_argument("cells are numbered from 0 to 255");
  numbering.resize(kMaxCells);
  for (Wide& mask : masks) mask = renumbered(mask, numbering);
  return masks;
}

}  // namespace

void bind_counting(nb::module_& module) {
  module.def("count_tilings", &count_tilings, "board"_a, "inventory"_a, "region"_a, "groups"_a, "check"_a,
             "memory"_a = CounterSettings().memory, "spare"_a = false);
  module.def("counting_cost", &counting_cost, "board"_a, "inventory"_a, "region"_a, "groups"_a, "check"_a);
  module.def("symmetries", [](const Board& board) { return symmetries(board, board.cells()); }, "board"_a);
  module.def("renumbered", &renumber_all, "masks"_a, "numbering"_a);
  module.def("has_avx2", &has_avx2);
}

}  // namespace calsynth
