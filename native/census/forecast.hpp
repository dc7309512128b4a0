// Guesses which targets are tightest for the first two pieces, for all targets at once. It only orders them.
//
// A layout is what the pieces, laid in some way, leave of the whole board. It serves each target whose open cells it
// has, so a few hundred layouts stand for the remainders of every target.
#pragma once

#include "census/bit_rows.hpp"
#include "census/carver.hpp"
#include "core/transpose.hpp"

namespace calsynth {

template <class Lanes>
class Forecast : BitRows<Lanes> {
 public:
  using Mask = typename Lanes::Mask;

  explicit Forecast(const Plane<Lanes::kWords>& plane) : plane_(plane) {}

  // Lays the first piece on the board.
  void lay_leader(const Stencil<Lanes::kWords>& piece, int pieces_left, Carver<Lanes>& carver, Watch& watch) {
    const Mask board = plane_.spread(plane_.board().cells());
    lay(piece, std::span(&board, 1), pieces_left, carver, watch, after_leader_);
    // Where there are too many layouts to follow, the first must be a fair sample.
    for (std::size_t i = 1; i < after_leader_.size(); ++i)
      std::swap(after_leader_[i], after_leader_[(after_leader_[i].hash() >> 32) * (i + 1) >> 32]);
  }

  void lay_second(const Stencil<Lanes::kWords>& piece, int pieces_left, Carver<Lanes>& carver, Watch& watch) {
    lay(piece, after_leader_, pieces_left, carver, watch, layouts_);
  }

  // Sorts targets by how many layouts serve them, are not cut by their open cells, and have no pocket under three
  // cells. `open` has the bits of the open cells of each target in turn, `count` for each.
  void rank(std::span<int> targets, const std::uint8_t* open, int count, const Lanes& lanes, Watch& watch) {
    watch.tick(targets.size());
    scores_.assign(targets.size(), 0);
    for (std::size_t done = 0; done < layouts_.size(); done += kAtOnce) {
      tabulate(done, lanes);
      if (count == 2) score(targets, open, std::integral_constant<int, 2>{});
      else score(targets, open, count);
    }
    std::array<int, kMostScore + 1> places{};
    for (int& score : scores_) ++places[score = std::min(score, kMostScore)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
    unsorted_.assign(targets.begin(), targets.end());
    for (std::size_t i = 0; i < targets.size(); ++i) targets[places[scores_[i]]++] = unsorted_[i];
  }

 private:
  using Rows = BitRows<Lanes>;
  using Rows::kRowWords, Rows::load;
  using Cells = typename Lanes::Cells;
  using Flags = typename Lanes::Flags;
  using Row = typename Rows::Row;
  static constexpr std::size_t kEnough = 2048, kAtOnce = 64 * kRowWords;
  static constexpr int kMostScore = 255;

  // Layouts in many parts, or with several single cells, are of little use.
  static void lay(const Stencil<Lanes::kWords>& piece, std::span<const Mask> regions, int pieces_left,
                  Carver<Lanes>& carver, Watch& watch, std::vector<Mask>& layouts) {
    layouts.clear();
    for (std::size_t done = 0; done < regions.size() && layouts.size() < kEnough; done += kMostAtOnce) {
      carver.add(piece, &regions[done], first_bits(regions.size() - done), 0, 1);
      carver.drain_unmeasured(std::min(pieces_left, 3), watch, layouts);
    }
  }

  // The cells that seem to hold a region together. On a square grid, their neighbours do not join up around them.
  Cells bottlenecks(const Cells& cells, const Lanes& lanes) const {
    if (!plane_.is_square()) return lanes.around(Lanes::without(cells, lanes.around_twice(cells)));
    const auto one = Lanes::all(Number{1}), row = Lanes::all(Number{plane_.row_stride()});
    const Cells west = Lanes::up(cells, one), east = Lanes::down(cells, one);
    const Cells north = Lanes::up(cells, row), south = Lanes::down(cells, row);
    // Going round a cell clockwise, the neighbours at which an arc of the region ends.
    const Cells a = Lanes::without(west, north & Lanes::up(north, one));
    const Cells b = Lanes::without(north, east & Lanes::up(east, row));
    const Cells c = Lanes::without(east, south & Lanes::down(south, one));
    const Cells d = Lanes::without(south, west & Lanes::down(west, row));
    return (a & b) | (c & d) | ((a | b) & (c | d));
  }

  void tabulate(std::size_t first, const Lanes& lanes) {
    const std::size_t count = std::min(kAtOnce, layouts_.size() - first);
    std::array<Mask, kAtOnce> harmless{}, needed{};
    std::copy_n(&layouts_[first], count, harmless.begin());
    const Choice every_lane = Lanes::first_lanes(kAtOnce);
    for (std::size_t i = 0; i < count; i += Lanes::kWidth) {
      const Cells layout = Lanes::load(&harmless[i]);
      const Cells cells = Lanes::only(Lanes::nonempty(dominoes_of(lanes, layout)) ^ every_lane, layout);
      const Cells singles = Lanes::without(cells, lanes.around(cells));
      Lanes::store(&harmless[i], Lanes::without(cells, bottlenecks(cells, lanes)));
      Lanes::store(&needed[i], singles | Lanes::only(Lanes::nonempty(singles) ^ every_lane, cells));
    }
    for (int part = 0; part < Lanes::kWords; ++part) {
      for (std::size_t i = 0; i < kAtOnce; ++i) {
        harmless_[64 * part + i / kRowWords].word[i % kRowWords] = harmless[i].word[part];
        needed_[64 * part + i / kRowWords].word[i % kRowWords] = needed[i].word[part];
      }
      transpose(&harmless_[64 * part]);
      transpose(&needed_[64 * part]);
    }
  }

  void score(std::span<const int> targets, const std::uint8_t* open, auto count) {
    for (std::size_t i = 0; i < targets.size(); ++i) {
      Flags all = ~Flags{}, some{};
      for (const int cell : std::span(open + std::size_t(targets[i]) * count, count)) {
        all &= load(harmless_[cell]);
        some |= load(needed_[cell]);
      }
      scores_[i] += Rows::count(all & some);
    }
  }

  const Plane<Lanes::kWords>& plane_;
  std::vector<Mask> after_leader_, layouts_;
  // For each cell, the layouts in which to leave it open splits nothing; and those in which it is the single
  // cell, or there is none.
  std::array<Row, 64 * Lanes::kWords> harmless_, needed_;
  std::vector<int> scores_, unsorted_;
};

}  // namespace calsynth
