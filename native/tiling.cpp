// Finding, listing and counting tilings, for Python.
#include "python.hpp"
#include "stock.hpp"
#include "tiler.hpp"

namespace calsynth {
namespace {

// One placement per piece, kind by kind.
using Layout = std::vector<Wide>;

// Up to `limit` tilings of each region.
std::vector<std::vector<Layout>> list_tilings(const Board& board, const WideStock& wide,
                                              const std::vector<Wide>& regions, std::size_t limit, const Check& check) {
  return watched(check, [&](Watch& watch) {
    return with_width(board.size(), [&](auto words) {
      const Stock<words> stock(board, wide);
      Tiler<words> tiler(board);
      tiler.load(stock.kinds());
      std::vector<std::vector<Layout>> found(regions.size());
      for (std::size_t i = 0; limit && i < regions.size(); ++i)
        tiler.search(Bits<words>::from(regions[i] & board.cells()), watch, [&](auto steps) {
          std::stable_sort(steps.begin(), steps.end(), [](const auto& a, const auto& b) { return a.kind < b.kind; });
          Layout& layout = found[i].emplace_back();
          for (const auto& step : steps) layout.push_back(Wide::from(step.placement));
          return found[i].size() == limit;
        });
      return found;
    });
  });
}

std::vector<std::pair<Wide, Wide>> count_tilings(const Board& board, const WideStock& wide, const Wide& region,
                                                 const std::vector<Wide>& groups, const Check& check) {
  return watched(check, [&](Watch& watch) {
    return with_width(board.size(), [&](auto words) {
      const Stock<words> stock(board, wide);
      Tiler<words> tiler(board);
      tiler.load(stock.kinds());
      std::vector<std::pair<Wide, Wide>> counts(1);
      for (const Wide& group : groups) {
        std::vector<std::pair<Wide, Wide>> longer;
        for (const auto& entry : counts)
          group.for_each([&](int cell) { longer.push_back({entry.first | Wide::single(cell), {}}); });
        counts = longer;
      }
      for (auto& entry : counts)
        tiler.search(Bits<words>::from(region - entry.first), watch, [&](const auto&) { return !++entry.second.word[0]; });
      return counts;
    });
  });
}

}  // namespace

void bind_tiling(nb::module_& module) {
  module.def("list_tilings", &list_tilings, "board"_a, "stock"_a, "regions"_a, "limit"_a, "check"_a);
  module.def("count_tilings", &count_tilings, "board"_a, "stock"_a, "region"_a, "groups"_a, "check"_a);
}

}  // namespace calsynth
