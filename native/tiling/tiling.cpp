// Deciding targets and listing tilings, for Python.
#include "core/python.hpp"
#include "core/simd.hpp"
#include "tiling/repair.hpp"

namespace calsynth {
namespace {

using GivenKinds = std::vector<std::pair<const Shape*, int>>;

// Repairs test the slices only against finished tilings, so they can take many more than a search.
constexpr int kSlicesPerRepair = 128;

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

  // The targets of so many slices that `wanted` accepts.
  template <class Wanted>
  std::vector<int> members(int first_slice, int slices, Wanted&& wanted) const {
    std::vector<int> result;
    for (int slice = first_slice; slice < std::min(first_slice + slices, targets.slice_count()); ++slice)
      std::ranges::copy_if(targets.members(slice), std::back_inserter(result), wanted);
    return result;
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
    for (int slice = 0; limit && slice < tiler.targets.slice_count(); slice += kSlicesPerSearch)
      tiler.search->search(tiler.members(slice, kSlicesPerSearch, [](int) { return true; }), visit, watch);
    for (int target = 0; target < tiler.targets.size(); ++target)
      if (const int first = tiler.targets.first_like(target); first != target) found[target] = found[first];
    return found;
  });
}

// For each target, whether it has a tiling, or nothing if `most_work` ran out first. With `keep_layouts`, a tiling too.
std::pair<std::vector<std::optional<bool>>, std::vector<Layout>> decide(const TilingBoard& on, const GivenKinds& kinds,
                                                                        const std::vector<Wide>& opens,
                                                                        bool keep_layouts, long most_work,
                                                                        const Check& check) {
  return watched(check, [&](Watch& watch) {
    const Tiler tiler(on, kinds, opens, false);
    tiler.search->most_work = most_work;
    std::vector<std::optional<bool>> solved(opens.size());
    std::vector<Layout> layouts(keep_layouts ? opens.size() : 0);
    std::optional<Repair> repair;
    const bool repairs = Repair::suits(on, tiler.targets, tiler.kinds);
    const auto unsettled = [&](int target) { return !solved[target]; };
    const auto found = [&](int target, const Layout& layout) {
      solved[target] = true;
      if (keep_layouts) layouts[target] = layout;
    };
    const auto visit = [&](int target) {
      solved[target] = true;
      if (keep_layouts) layouts[target] = tiler.search->layout();
      if (repair) repair->add(target, tiler.search->layout());
      return true;
    };
    for (int slice = 0, step = 1; slice < tiler.targets.slice_count(); slice += step) {
      // Repairs need a few tilings to start from.
      const int done = slice % kSlicesPerRepair;
      if (repairs && !done) repair.emplace(on, tiler.targets, tiler.kinds);
      step = repairs ? std::clamp(done, 1, kSlicesPerSearch / 2) : kSlicesPerSearch;
      const std::vector<int> wanted = tiler.members(slice, step, unsettled);
      if (!tiler.search->search(wanted, visit, watch)) break;
      for (const int target : wanted) solved[target] = solved[target].value_or(false);
      if (repair) repair->run(tiler.members(slice, kSlicesPerRepair - done, unsettled), found, watch);
    }
    for (int target = 0; target < tiler.targets.size(); ++target)
      if (const int first = tiler.targets.first_like(target); first != target) {
        solved[target] = solved[first];
        if (keep_layouts) layouts[target] = layouts[first];
      }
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
