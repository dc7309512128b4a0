// Finding and listing tilings, for Python.
#include "core/python.hpp"
#include "tiling/stock.hpp"
#include "tiling/tiler.hpp"

namespace calsynth {
namespace {

// One placement per piece, kind by kind.
using Layout = std::vector<Wide>;

// A few regions must be searched before their cost says anything about the others'.
constexpr double kRegionsToJudgeBy = 8;

// How many nodes the regions left may seem to need, and whether those that lead to a tiling count towards it.
using Patience = std::pair<double, bool>;

// Up to `limit` tilings of each region. The list stops short if patience runs out.
std::vector<std::vector<Layout>> list_tilings(const Board& board, const WideStock& wide,
                                              const std::vector<Wide>& regions, std::size_t limit, const Check& check,
                                              std::optional<Patience> patience) {
  return watched(check, [&](Watch& watch) {
    return with_width(board.size(), [&](auto words) {
      const Stock<words> stock(board, wide);
      Tiler<words> tiler(board);
      tiler.load(stock.kinds());
      std::vector<std::vector<Layout>> found(regions.size());
      long spent = 0;
      for (std::size_t i = 0; limit && i < regions.size(); ++i) {
        if (patience && spent / (i + kRegionsToJudgeBy) * (regions.size() - i) > patience->first) {
          found.resize(i);
          break;
        }
        const long before = tiler.nodes();
        tiler.search(Bits<words>::from(regions[i] & board.cells()), watch, [&](auto steps) {
          std::stable_sort(steps.begin(), steps.end(), [](const auto& a, const auto& b) { return a.kind < b.kind; });
          Layout& layout = found[i].emplace_back();
          for (const auto& step : steps) layout.push_back(Wide::from(step.placement));
          return found[i].size() == limit;
        });
        if (patience && (patience->second || found[i].empty())) spent += tiler.nodes() - before;
      }
      return found;
    });
  });
}

}  // namespace

void bind_tiling(nb::module_& module) {
  module.def("list_tilings", &list_tilings, "board"_a, "stock"_a, "regions"_a, "limit"_a, "check"_a,
             "patience"_a = nb::none());
}

}  // namespace calsynth
