// Guesses which targets are tightest for the pieces so far, for all targets at once. It only orders them.
//
// A layout is what the pieces, laid in some way, leave of the whole board. It serves each target whose open cells it
// has, so a few hundred layouts stand for the remainders of every target.
#pragma once

#include "census/bit_rows.hpp"
#include "census/carver.hpp"

namespace calsynth {

template <class Lanes>
class Forecast : BitRows<Lanes> {
 public:
  using Mask = typename Lanes::Mask;

  void start(const Mask& board) { layouts_.assign(1, board); }

  // Lays one more piece. Layouts in more than `most_components` parts, or with several single cells, are of little use.
  void follow(const Forecast& before, const Stencil<Lanes::kWords>& piece, int most_components, Carver<Lanes>& carver,
              Watch& watch) {
    layouts_.clear();
    const std::span<const Mask> regions = before.layouts_;
    for (std::size_t done = 0; done < regions.size() && layouts_.size() < kEnough; done += kMostAtOnce) {
      carver.add(piece, regions.subspan(done, std::min(kMostAtOnce, regions.size() - done)), 0, 1);
      carver.drain_unmeasured(most_components, watch, layouts_);
    }
  }

  // Makes the first layouts a fair sample, for those that follow from them.
  void scatter() {
    for (std::size_t i = 1; i < layouts_.size(); ++i)
      std::swap(layouts_[i], layouts_[(layouts_[i].hash() >> 32) * (i + 1) >> 32]);
  }

  // Sorts targets by how many layouts serve them and leave no single cell. `open` has the bits of the open cells of
  // each target in turn, `count` for each.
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
  using Flags = typename Lanes::Flags;
  using Row = typename Rows::Row;
  static constexpr std::size_t kEnough = 2048, kAtOnce = 64 * kRowWords;
  static constexpr int kMostScore = 255;

  void tabulate(std::size_t first, const Lanes& lanes) {
    const std::size_t count = std::min(kAtOnce, layouts_.size() - first);
    std::array<Mask, kAtOnce> harmless{}, needed{};
    std::copy_n(&layouts_[first], count, harmless.begin());
    for (std::size_t i = 0; i < count; i += Lanes::kWidth) {
      const auto cells = Lanes::load(&harmless[i]), singles = Lanes::without(cells, lanes.around(cells));
      const auto dead_ends = Lanes::without(Lanes::without(cells, singles), lanes.around_twice(cells));
      Lanes::store(&harmless[i], Lanes::without(cells, lanes.around(dead_ends)));
      Lanes::store(&needed[i], singles | Lanes::only(Lanes::nonempty(singles) ^ Lanes::first_lanes(kAtOnce), cells));
    }
    for (int part = 0; part < Lanes::kWords; ++part) {
      for (std::size_t i = 0; i < kAtOnce; ++i) {
        harmless_[64 * part + i / kRowWords].word[i % kRowWords] = harmless[i].word[part];
        needed_[64 * part + i / kRowWords].word[i % kRowWords] = needed[i].word[part];
      }
      Rows::transpose(&harmless_[64 * part]);
      Rows::transpose(&needed_[64 * part]);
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

  std::vector<Mask> layouts_;
  // For each cell, the layouts in which to leave it open cuts off no other cell; and those in which it is the single
  // cell, or there is none.
  std::array<Row, 64 * Lanes::kWords> harmless_, needed_;
  std::vector<int> scores_, unsorted_;
};

}  // namespace calsynth
