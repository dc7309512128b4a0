// Which targets a set misses, for searches that ask it of many sets and mostly hear "some".
#include <numeric>

#include "core/python.hpp"
#include "tiling/search.hpp"
#include "tiling/shape_cache.hpp"

namespace calsynth {
namespace {

class Screen {
 public:
  virtual ~Screen() = default;
  // The first `two_sided` pieces may be flipped in any case. With `only`, no other target is looked at.
  virtual std::vector<int> missed(const std::vector<Wide>& pieces, int two_sided, int most, std::optional<int> only,
                                  Watch& watch) = 0;
  virtual Wide lowest(const Wide& piece) = 0;
};

template <int Words>
class ScreenOf : public Screen {
 public:
  using Mask = Bits<Words>;
  using Slice = TargetSlice<Words>;

  ScreenOf(const Board& board, const std::vector<Wide>& groups, const std::vector<Wide>& opens, bool flip)
      : cells_(board.cells()), area_(board.size() - std::ssize(groups)), targets_(opens, groups, board.size()),
        shapes_(board, flip), flipped_(board, true), search_(board.size()) {}

  std::vector<int> missed(const std::vector<Wide>& pieces, int two_sided, int most, std::optional<int> only,
                          Watch& watch) override {
    if (only && (*only < 0 || *only >= targets_.size())) throw std::out_of_range("there is no such target");
    std::vector<int> found;
    if (!targets_.size() || most < 1) return found;
    const bool fits = load(pieces, two_sided);
    const auto decide = [&](std::span<Slice> slices) {
      if (fits) search_.decide(slices, watch);
      for (const Slice& slice : slices) slice.holes.for_each([&](int hole) { found.push_back(targets_.at(slice, hole)); });
    };
    Slice first = targets_.alone(only.value_or(last_missed_));
    slices_ = targets_.slices();
    slices_[first.number].holes -= first.holes;
    std::swap(slices_[0], slices_[first.number]);
    decide({&first, 1});
    if (only) return found;
    if (std::ssize(found) < most && slices_[0].holes) decide({slices_.data(), 1});
    if (std::ssize(found) < most && slices_.size() > 1) decide(std::span(slices_).subspan(1));
    if (std::ssize(found) > most) found.resize(most);
    if (!found.empty()) last_missed_ = found[0];
    return found;
  }

  Wide lowest(const Wide& piece) override { return Wide::from(shapes_.of(checked(piece))->placements.front()); }

 private:
  Mask checked(const Wide& piece) const {
    if (!piece || !piece.within(cells_)) throw std::invalid_argument("a piece is one or more cells of the board");
    return Mask::from(piece);
  }

  // False if the pieces have too many cells.
  bool load(const std::vector<Wide>& pieces, int two_sided) {
    int slack = area_;
    held_.clear();
    for (const Wide& piece : pieces) {
      auto shape = (two_sided-- > 0 ? flipped_ : shapes_).of(checked(piece));
      if (shape->size() == 1) continue;
      slack -= shape->size();
      held_.push_back(std::move(shape));
    }
    if (slack < std::ssize(pieces) - std::ssize(held_)) return false;
    std::ranges::sort(held_, {}, [](const auto& shape) {
      return std::tuple(-shape->size(), shape->placements.size(), shape->placements.front());
    });
    kinds_.clear();
    for (const auto& shape : held_) {
      if (kinds_.empty() || kinds_.back().placements != &shape->placements) kinds_.push_back({&shape->placements, 0});
      ++kinds_.back().copies;
    }
    search_.load(kinds_, slack);
    return true;
  }

  Wide cells_;
  int area_, last_missed_ = 0;
  Targets<Words> targets_;
  ShapeCache<Words> shapes_, flipped_;
  TilingSearch<Words> search_;
  std::vector<typename ShapeCache<Words>::Shape> held_;
  std::vector<Kind<Words>> kinds_;
  std::vector<Slice> slices_;
};

Screen* make_screen(const Board& board, const std::vector<Wide>& groups, const std::vector<Wide>& opens, bool flip) {
  // No set has more kinds than this, monominoes apart: there is one domino, and any other piece has three cells.
  const int items = board.size() + 1 + board.size() / 3 + 3;
  if (items <= 64) return new ScreenOf<1>(board, groups, opens, flip);
  if (items <= 128) return new ScreenOf<2>(board, groups, opens, flip);
  return new ScreenOf<6>(board, groups, opens, flip);
}

}  // namespace

void bind_screen(nb::module_& module) {
  nb::class_<Screen>(module, "Screen")
      .def(
          "missed",
          [](Screen& screen, const std::vector<Wide>& pieces, int two_sided, int most, std::optional<int> only,
             const Check& check) {
            return watched(check, [&](Watch& watch) { return screen.missed(pieces, two_sided, most, only, watch); });
          },
          "pieces"_a, "two_sided"_a, "most"_a, "only"_a.none(), "check"_a)
      .def("lowest", &Screen::lowest, "piece"_a);
  module.def("make_screen", &make_screen, "board"_a, "groups"_a, "opens"_a, "flip"_a, nb::keep_alive<0, 1>());
}

}  // namespace calsynth
