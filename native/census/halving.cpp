// Cuts a target's region into two connected pieces in every way, and counts the targets that each pair tiles.
//
// It needs no list of shapes, so it works however many targets may be missed.
#include <memory>
#include <unordered_map>

#include "core/board.hpp"
#include "core/python.hpp"

namespace calsynth {
namespace {

// The board under each of its turns, in one padded box, so that moving a shape is a shift.
struct TurnedBoards {
  // For each turn, the bit of each cell. Regions are cut up under the first.
  std::vector<std::vector<int>> bits;
  int size = 0;

  TurnedBoards(const Board& board, bool flip) {
    std::vector<std::vector<Point>> images;
    Point extent{};
    for (const Matrix& turn : board.turns(flip)) {
      std::vector<Point>& image = images.emplace_back();
      for (int cell = 0; cell < board.size(); ++cell) image.push_back(turned(turn, board.point(cell)));
      for (int axis = 0; axis < 3; ++axis) {
        const int low = std::ranges::min(image, {}, [&](const Point& point) { return point[axis]; })[axis];
        for (Point& point : image) extent[axis] = std::max(extent[axis], (point[axis] -= low) + 1);
      }
    }
    for (const std::vector<Point>& image : images) {
      bits.emplace_back();
      for (const auto& [layer, row, column] : image) {
        bits.back().push_back((layer * (extent[1] + 1) + row) * (extent[2] + 1) + column);
        size = std::max(size, bits.back().back() + 1);
      }
    }
  }
};

using Pair = std::tuple<Wide, Wide, int>;

class AnyHalving {
 public:
  virtual ~AnyHalving() = default;
  virtual void start(int target) = 0;
  // The next two pieces that tile at least so many targets, and how many they do.
  virtual std::optional<Pair> next(int least, Watch& watch) = 0;
};

template <int Words>
class Halving final : public AnyHalving {
 public:
  using Mask = Bits<Words>;

  Halving(const Board& board, const TurnedBoards& turned, const std::vector<Wide>& targets)
      : turns_(turned.bits.size()), open_cells_(targets.at(0).count()), bits_(turned.bits[0]),
        adjacency_(board, [&](int cell) { return turned.bits[0][cell]; }), images_(turned.size * turns_),
        targets_(turns_), starts_(turns_), poses_(turns_) {
    for (std::size_t turn = 0; turn < turns_; ++turn) {
      const auto image = [&](const Wide& cells) {
        Mask result;
        cells.for_each([&](int cell) { result.set(turned.bits[turn][cell]); });
        return result;
      };
      boards_.push_back(image(board.cells()));
      for (int cell = 0; cell < board.size(); ++cell) images_[bits_[cell] * turns_ + turn] = image(Wide::single(cell));
      for (int target = 0; target < std::ssize(targets); ++target) {
        targets_[turn][image(targets[target])] = target;
        if (!turn) regions_.push_back(boards_[0] - image(targets[target]));
      }
    }
  }

  void start(int target) override {
    region_ = regions_.at(target);
    cuts_.clear();
    Mask inside = region_.lowest();
    if (const Mask part = adjacency_.component(region_, inside); part != region_) {
      if (adjacency_.connected(region_ - part)) cuts_.push_back({region_ - part, region_ - part});
      return;
    }
    // The cells join the first piece one by one. Each in turn is the earliest that belongs to the second.
    while (const Mask touching = (adjacency_.around(inside) & region_) - inside) {
      cuts_.push_back({adjacency_.component(region_ - inside, touching.lowest()), touching.lowest()});
      inside |= touching.lowest();
    }
  }

  std::optional<Pair> next(int least, Watch& watch) override {
    while (!cuts_.empty()) {
      watch.tick(10);
      const Mask second = cuts_.back().second, first = region_ - second;
      branch(first);
      const int tiled = first.count() < second.count() ? count(second, first, least) : count(first, second, least);
      if (tiled >= least) return Pair{cells_of(first), cells_of(second), tiled};
    }
    return std::nullopt;
  }

 private:
  // The second piece, and those of its cells that stay in it in all the cuts that descend from this one.
  struct Cut {
    Mask second, fixed;
  };

  // Replaces the last cut by those in which one more cell changes sides, with whatever that cuts off.
  void branch(const Mask& first) {
    const Mask second = cuts_.back().second;
    Mask fixed = cuts_.back().fixed;
    cuts_.pop_back();
    ((adjacency_.around(first) & second) - fixed).for_each([&](int cell) {
      const Mask rest = adjacency_.component(second - Mask::single(cell), fixed.lowest());
      if (fixed.within(rest)) cuts_.push_back({rest, fixed});
      fixed.set(cell);
    });
  }

  // How many targets the pieces tile, or some number below `least`. The larger lies still while the board turns.
  int count(const Mask& larger, const Mask& smaller, int least) {
    const std::size_t turns = turns_;
    Mask* __restrict const starts = starts_.data();
    Mask* __restrict const poses = poses_.data();
    const Mask* __restrict const boards = boards_.data();
    const Mask shape = larger >> larger.first();
    for (std::size_t turn = 0; turn < turns; ++turn) starts[turn] = boards[turn], poses[turn] = {};
    shape.for_each([&](int bit) {
      for (std::size_t turn = 0; turn < turns; ++turn) starts[turn] &= boards[turn] >> bit;
    });
    smaller.for_each([&, images = images_.data()](int bit) {
      for (std::size_t turn = 0; turn < turns; ++turn) poses[turn] |= images[bit * turns + turn];
    });
    for (std::size_t turn = 0; turn < turns; ++turn) poses[turn] = poses[turn] >> poses[turn].first();

    openings_.clear();
    for (std::size_t turn = 0; turn < turns; ++turn)
      starts[turn].for_each([&](int start) {
        // All but the open cells of the rest belong to the smaller piece, so it starts on one of the first few.
        const Mask rest = boards[turn] - (shape << start);
        Mask later = rest;
        for (int skipped = 0; skipped <= open_cells_; ++skipped, later -= later.lowest()) {
          const int bit = later.first();
          for (const Mask& pose : std::span(poses, turns))
            if (pose.within(rest >> bit)) openings_.emplace_back(turn, rest - (pose << bit));
        }
      });
    if (std::ssize(openings_) < least) return 0;
    tiled_.clear();
    for (const auto& [turn, open] : openings_)
      if (const auto found = targets_[turn].find(open); found != targets_[turn].end()) tiled_.push_back(found->second);
    std::ranges::sort(tiled_);
    return static_cast<int>(std::unique(tiled_.begin(), tiled_.end()) - tiled_.begin());
  }

  Wide cells_of(const Mask& mask) const {
    Wide result;
    for (int cell = 0; cell < std::ssize(bits_); ++cell)
      if (mask.has(bits_[cell])) result.set(cell);
    return result;
  }

  std::size_t turns_;
  int open_cells_;
  std::vector<int> bits_;
  Adjacency<Words> adjacency_;
  // Where each turn takes each bit of the first.
  std::vector<Mask> images_;
  // For each turn, the targets by their open cells.
  std::vector<std::unordered_map<Mask, int, BitsHash>> targets_;
  std::vector<Mask> boards_, regions_, starts_, poses_;
  Mask region_;
  std::vector<Cut> cuts_;
  std::vector<std::pair<std::size_t, Mask>> openings_;
  std::vector<int> tiled_;
};

struct HalvingHandle {
  HalvingHandle(const Board& board, bool flip, const std::vector<Wide>& targets) {
    const TurnedBoards turned(board, flip);
    if (turned.size > kMaxCells) throw std::invalid_argument("the turned board's padded box is too large");
    with_width(turned.size, [&](auto words) { search = std::make_unique<Halving<words>>(board, turned, targets); });
  }
  std::unique_ptr<AnyHalving> search;
};

}  // namespace

void bind_halving(nb::module_& module) {
  nb::class_<HalvingHandle>(module, "Halving")
      .def(nb::init<const Board&, bool, const std::vector<Wide>&>(), "board"_a, "flip"_a, "targets"_a)
      .def("start", [](HalvingHandle& self, int target) { self.search->start(target); }, "target"_a)
      .def(
          "next",
          [](HalvingHandle& self, int least, const Check& check) {
            return watched(check, [&](Watch& watch) { return self.search->next(least, watch); });
          },
          "least"_a, "check"_a);
}

}  // namespace calsynth
