// Deciding targets and listing tilings, for Python.
#include "core/python.hpp"
#include "core/simd.hpp"
#include "tiling/search.hpp"

namespace calsynth {
namespace {

using GivenKinds = std::vector<std::pair<const Shape*, int>>;

struct Tiler {
  std::vector<ShapeKind> kinds;
  Targets targets;
  std::unique_ptr<TilingSearch> search;

  Tiler(const TilingBoard& on, const GivenKinds& given, const std::vector<Wide>& opens, bool optional)
      : targets(opens, on.board.cells()), search(TilingSearch::make(on, targets, static_cast<int>(given.size()))) {
    for (const auto& [shape, copies] : given) {
      if (!shape || !shape->size || copies < 1 || copies > kMaxCells)
        throw std::invalid_argument("a piece has some cells, and 1 to 256 copies");
      kinds.push_back({shape, copies});
    }
    search->load(kinds, optional);
  }

  // Searches all targets, a few slices at a time. Calls `settled` with those that it has finished.
  template <class Settled>
  void run(const TilingSearch::Visit& visit, Settled&& settled, Watch& watch) const {
    std::vector<int> wanted;
    for (int slice = 0; slice < targets.slice_count(); wanted.clear()) {
      for (const int end = end_of_batch(slice); slice < end; ++slice)
        wanted.insert(wanted.end(), targets.members(slice).begin(), targets.members(slice).end());
      if (!search->search(wanted, visit, watch)) return;
      std::ranges::for_each(wanted, settled);
    }
  }

  // If the slices are too many for one search, it is best to take some that have an open cell in common.
  int end_of_batch(int first) const {
    const int most = std::min(targets.slice_count(), first + kSlicesPerSearch);
    if (targets.slice_count() <= kSlicesPerSearch || targets.open_count() < 3) return most;
    int end = first + 1;
    for (Wide common = targets.shared(first); end < most && (common &= targets.shared(end));) ++end;
    return end;
  }

  // The search knows only the first of targets with the same open cells.
  template <class Result>
  void copy_to_twins(std::vector<Result>& results) const {
    for (int target = 0; target < std::ssize(results); ++target)
      if (const int first = targets.first_like(target); first != target) results[target] = results[first];
  }
};

// Up to `limit` tilings of each target. With `spare`, pieces may be left over.
std::vector<std::vector<Layout>> list_tilings(const TilingBoard& on, const GivenKinds& kinds,
                                              const std::vector<Wide>& opens, std::size_t limit, const Check& check,
                                              bool spare) {
  return watched(check, [&](Watch& watch) {
    const Tiler tiler(on, kinds, opens, spare);
    std::vector<std::vector<Layout>> found(opens.size());
    const auto visit = [&](int target) {
      found[target].push_back(tiler.search->layout());
      return found[target].size() == limit;
    };
    if (limit) tiler.run(visit, [](int) {}, watch);
    tiler.copy_to_twins(found);
    return found;
  });
}

// For each target, whether it has a tiling, or nothing if `most_work` ran out first. With `keep_layouts`, a tiling too.
std::pair<std::vector<std::optional<bool>>, std::vector<Layout>> decide(const TilingBoard& on, const GivenKinds& kinds,
                                                                        const std::vector<Wide>& opens,
                                                                        bool keep_layouts, std::int64_t most_work,
                                                                        const Check& check) {
  return watched(check, [&](Watch& watch) {
    const Tiler tiler(on, kinds, opens, false);
    tiler.search->most_work = most_work;
    std::vector<std::optional<bool>> solved(opens.size());
    std::vector<Layout> layouts(keep_layouts ? opens.size() : 0);
    const auto visit = [&](int target) {
      solved[target] = true;
      if (keep_layouts) layouts[target] = tiler.search->layout();
      return true;
    };
    tiler.run(visit, [&](int target) { solved[target] = solved[target].value_or(false); }, watch);
    tiler.copy_to_twins(solved);
    tiler.copy_to_twins(layouts);
    return std::pair(std::move(solved), std::move(layouts));
  });
}

}  // namespace

void bind_tiling(nb::module_& module) {
  nb::class_<TilingBoard>(module, "TilingBoard").def(nb::init<const Board&>(), "board"_a, nb::keep_alive<1, 2>());
  nb::class_<Shape>(module, "Shape")
      .def(nb::init<const TilingBoard&, const std::vector<Point>&, bool>(), "on"_a, "points"_a, "flip"_a)
      .def_ro("placements", &Shape::placements)
      .def_prop_ro("identity", [](const Shape& shape) {
        return std::pair(shape.placements.empty() ? Wide{} : shape.placements.front(), shape.placements.size());
      });
  module.def("list_tilings", &list_tilings, "on"_a, "kinds"_a, "opens"_a, "limit"_a, "check"_a, "spare"_a = false);
  module.def("decide", &decide, "on"_a, "kinds"_a, "opens"_a, "keep_layouts"_a, "most_work"_a, "check"_a);
  module.def("set_portable_only", [](bool portable) { portable_only = portable; }, "portable"_a);
}

}  // namespace calsynth
