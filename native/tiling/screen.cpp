// Which targets a set misses, for searches that ask it of many sets and mostly hear "some".
#include "core/python.hpp"
#include "tiling/search.hpp"

namespace calsynth {
namespace {

class Screen {
 public:
  Screen(const TilingBoard& on, const std::vector<Wide>& opens, bool flip)
      : cells_(on.board.cells()), targets_(opens, cells_), shapes_(on, flip), flipped_(on, true),
        search_(TilingSearch::make(on, targets_, most_kinds(on.board))), tiled_(opens.size()) {}
  Screen(const Screen&) = delete;

  // Up to `most` of the targets missed. The first `two_sided` pieces may be flipped in any case.
  std::vector<int> missed(const std::vector<Wide>& pieces, int two_sided, int most, Watch& watch) {
    std::vector<int> found, wanted;
    if (!targets_.size() || most < 1) return found;
    const bool fits = load(pieces, two_sided);
    const auto decide = [&] {
      for (const int target : wanted) tiled_[target] = false;
      if (fits) search_->search(wanted, [&](int target) { return tiled_[target] = true; }, watch);
      std::ranges::copy_if(wanted, std::back_inserter(found), [&](int target) { return !tiled_[target]; });
      wanted.clear();
    };
    // The target that was missed last, then the rest of its slice, then the other slices.
    const int first = last_missed_, slices = targets_.slice_count();
    const bool alone = most == 1;
    if (alone) wanted = {first}, decide();
    for (int done = 0; done < slices && std::ssize(found) < most; ++done) {
      for (const int target : targets_.members((targets_.slice_of(first) + done) % slices))
        if (!alone || target != first) wanted.push_back(target);
      if ((done % kSlicesPerSearch == 0 && (done || most < std::ssize(wanted))) || done + 1 == slices) decide();
    }
    if (std::ssize(found) > most) found.resize(most);
    if (!found.empty()) last_missed_ = found[0];
    return found;
  }

 private:
  const Wide& checked(const Wide& piece) const {
    if (!piece || !piece.within(cells_)) throw std::invalid_argument("a piece is one or more cells of the board");
    return piece;
  }

  // False if the pieces have too many cells.
  bool load(const std::vector<Wide>& pieces, int two_sided) {
    int area = targets_.open_count();
    held_.clear();
    for (const Wide& piece : pieces)
      area += held_.emplace_back((two_sided-- > 0 ? flipped_ : shapes_).of(checked(piece)))->size;
    if (area > cells_.count()) return false;
    std::ranges::sort(held_, [](const auto& a, const auto& b) { return more_awkward(*a, *b); });
    group_kinds(held_, kinds_);
    search_->load(kinds_);
    return true;
  }

  Wide cells_;
  Targets targets_;
  ShapeCache shapes_, flipped_;
  std::unique_ptr<TilingSearch> search_;
  std::vector<char> tiled_;
  std::vector<ShapeCache::Known> held_;
  std::vector<ShapeKind> kinds_;
  int last_missed_ = 0;
};

}  // namespace

void bind_screen(nb::module_& module) {
  nb::class_<Screen>(module, "Screen")
      .def(nb::init<const TilingBoard&, const std::vector<Wide>&, bool>(), "on"_a, "opens"_a, "flip"_a,
           nb::keep_alive<1, 2>())
      .def(
          "missed",
          [](Screen& screen, const std::vector<Wide>& pieces, int two_sided, int most, const Check& check) {
            return watched(check, [&](Watch& watch) { return screen.missed(pieces, two_sided, most, watch); });
          },
          "pieces"_a, "two_sided"_a, "most"_a, "check"_a);
}

}  // namespace calsynth
