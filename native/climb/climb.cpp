// The steps of the climb, for Python: finding pieces to start from, changing a piece, and completing a pair.
#include <nanobind/stl/function.h>

#include <set>

#include "climb/completer.hpp"
#include "climb/layout_walk.hpp"
#include "core/python.hpp"

namespace calsynth {
namespace {

// The shapes with one cell more, less or elsewhere that can lie on the board, each as its lowest placement.
std::vector<Wide> changed_shapes(const Board& board, const Wide& piece, bool flip) {
  const Adjacency<4> adjacency(board);
  std::set<Wide> changed;
  const auto add = [&](const std::vector<Point>& points) {
    const std::vector<Wide> placements = board.placements(points, flip);
    if (!placements.empty() && adjacency.connected(placements[0])) changed.insert(placements[0]);
  };
  std::vector<Wide> bases{piece};
  if (piece.count() > 1) piece.for_each([&](int cell) { bases.push_back(piece - Wide::single(cell)); });
  for (const Wide& base : bases) {
    std::vector<Point> points = board.points(base);
    add(points);
    for (const Point& point : board.fringe(points)) {
      points.push_back(point);
      add(points);
      points.pop_back();
    }
  }
  changed.erase(board.placements(piece, flip).at(0));
  return {changed.begin(), changed.end()};
}

Completer* make_completer(const Board& board, const SetRules& rules, const ClimbCosts& costs, ShapeRule rule) {
  return with_width(board.size(), [&](auto words) -> Completer* {
    return new CompleterOf<words>(board, rules, costs, std::move(rule));
  });
}

// The best pieces, and the steps taken.
std::pair<std::vector<ScoredPieces>, std::int64_t> walk_layouts(
    const Board& board, bool flip, const std::vector<Wide>& required, const std::vector<Wide>& forbidden,
    const std::vector<Wide>& start, const LayoutWalkSettings& settings, ShapeRule rule, Word seed, const Check& check) {
  return with_width(board.size(), [&](auto words) {
    LayoutWalk<words> walk(board, flip, required, forbidden, settings, std::move(rule), seed);
    std::vector<ScoredPieces> best = watched(check, [&](Watch& watch) { return walk.run(start, watch); });
    return std::pair(std::move(best), walk.steps_taken);
  });
}

}  // namespace

void bind_climb(nb::module_& module) {
  module.def("changed_shapes", &changed_shapes, "board"_a, "piece"_a, "flip"_a);
  nb::class_<LayoutWalkSettings>(module, "LayoutWalkSettings")
      .def(nb::init<double, double, double, double, int, int, int, std::int64_t>(), "room_weight"_a, "per_cell"_a,
           "hottest"_a, "coldest"_a, "most_cells"_a, "moves"_a, "kept"_a, "steps"_a);
  module.def("walk_layouts", &walk_layouts, "board"_a, "flip"_a, "required"_a, "forbidden"_a, "start"_a, "settings"_a,
             "rule"_a.none(), "seed"_a, "check"_a);
  nb::class_<SetRules>(module, "SetRules")
      .def(nb::init<bool, bool, int, int, int, int, int, int, int>(), "flip"_a, "distinct"_a, "area"_a,
           "fewest_pieces"_a, "most_pieces"_a, "most_monominoes"_a, "most_dominoes"_a, "tiny_size"_a, "most_tiny"_a);
  nb::class_<ClimbCosts>(module, "ClimbCosts")
      .def(nb::init<double, double, double>(), "per_piece"_a, "per_excess"_a, "per_doubling"_a);
  nb::class_<Completion>(module, "Completion")
      .def_ro("shapes", &Completion::shapes)
      .def_ro("pieces", &Completion::pieces)
      .def_ro("excess", &Completion::excess)
      .def_ro("refused", &Completion::refused)
      .def_ro("energy", &Completion::energy);
  nb::class_<Completer>(module, "Completer")
      .def("aim", &Completer::aim, "required"_a, "forbidden"_a)
      .def(
          "count_layouts",
          [](Completer& completer, const Wide& first, const Wide& second, const Check& check) {
            return watched(check, [&](Watch& watch) { return completer.count_layouts(first, second, watch); });
          },
          "first"_a, "second"_a, "check"_a)
      .def(
          "complete",
          [](Completer& completer, const std::vector<Wide>& pieces, double limit, std::int64_t steps,
             const Check& check) {
            return watched(check, [&](Watch& watch) { return completer.complete(pieces, limit, steps, watch); });
          },
          "pieces"_a, "limit"_a, "steps"_a, "check"_a)
      .def_ro("sets_scored", &Completer::sets_scored)
      .def_ro("steps_taken", &Completer::steps_taken);
  module.def("make_completer", &make_completer, "board"_a, "rules"_a, "costs"_a, "rule"_a.none(),
             nb::keep_alive<0, 1>());
}

}  // namespace calsynth
