#include <variant>

#include "areas/rests.hpp"
#include "core/python.hpp"

namespace calsynth {
namespace {

// In the fewest words that hold the board's cells.
struct AnyRests {
  using Variant = std::variant<Rests<1>, Rests<2>, Rests<4>>;

  AnyRests(const Board& board, bool flip, const std::vector<Wide>& regions)
      : cells(board.cells()),
        rests(with_width(board.size(), [&](auto words) { return Variant(Rests<words()>(board, flip, regions)); })) {}

  const Wide& checked(const Wide& piece) const {
    if (!piece || !piece.within(cells)) throw std::invalid_argument("a piece is one or more cells of the board");
    return piece;
  }

  Wide cells;
  Variant rests;
};

std::vector<std::vector<int>> live_profiles(AnyRests& any, const std::vector<std::vector<Wide>>& groups,
                                            const std::vector<Sizes>& profiles, int misses, const Check& check) {
  for (const std::vector<Wide>& pieces : groups)
    for (const Wide& piece : pieces) any.checked(piece);
  return watched(check, [&](Watch& watch) {
    std::vector<std::vector<int>> live;
    for (const std::vector<Wide>& pieces : groups)
      live.push_back(std::visit([&](auto& rests) { return rests.live_profiles(pieces, profiles, misses, watch); },
                                any.rests));
    return live;
  });
}

std::vector<std::pair<Wide, Sizes>> areas_left(AnyRests& any, const Wide& piece, const Wide& region) {
  return std::visit([&](auto& rests) { return rests.areas_left(any.checked(piece), region); }, any.rests);
}

}  // namespace

void bind_areas(nb::module_& module) {
  nb::class_<AnyRests>(module, "Rests")
      .def(nb::init<const Board&, bool, const std::vector<Wide>&>(), "board"_a, "flip"_a, "regions"_a,
           nb::keep_alive<1, 2>())
      .def("live_profiles", live_profiles, "groups"_a, "profiles"_a, "misses"_a, "check"_a,
           "For each group of pieces, the numbers of the profiles that could fill a rest of it on the regions.")
      .def("areas_left", areas_left, "piece"_a, "region"_a,
           "Each placement of the piece in the region, with the areas of the parts that it leaves.");
  module.def(
      "can_deal", [](const Sizes& sizes, Sizes areas) { return can_deal(sizes, areas); }, "sizes"_a, "areas"_a);
}

}  // namespace calsynth
