// Targets that differ only in one open cell, their hole, form a slice, such as a month. A search tests a slice at once.
#pragma once

#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "core/bits.hpp"

namespace calsynth {

template <int Words>
struct Slice {
  // Each target leaves all the `shared` cells open, and one of the `holes`.
  Bits<Words> shared, holes;
  int number;
};

class Targets {
 public:
  Targets() = default;

  // Each target is given as its open cells. Its hole is the one that the fewest others leave open or, if it has none,
  // the phantom: the cell after the board's last, which nothing covers.
  Targets(const std::vector<Wide>& opens, const Wide& board) : stride_(board.count() + 1) {
    std::array<int, kMaxCells + 1> uses{};
    for (const Wide& open : opens) {
      if (!open.within(board) || open.count() != opens[0].count())
        throw std::invalid_argument("all targets must leave equally many cells of the board open");
      open.for_each([&](int cell) { ++uses[cell]; });
    }
    open_count_ = opens.empty() ? 0 : opens[0].count();
    std::unordered_map<Wide, int, BitsHash> numbers;
    for (const Wide& open : opens) {
      int hole = open ? open.first() : stride_ - 1;
      open.for_each([&](int cell) { hole = uses[cell] <= uses[hole] ? cell : hole; });
      const Wide shared = open ? open - Wide::single(hole) : open;
      const auto [known, is_new] = numbers.try_emplace(shared, slice_count());
      if (is_new) {
        shared_.push_back(shared);
        members_.emplace_back();
        target_at_.resize(target_at_.size() + stride_, -1);
      }
      if (int& first = target_at_[known->second * stride_ + hole]; first < 0)
        members_[known->second].push_back(first = size());
      places_.push_back({known->second, hole});
    }
  }

  int size() const { return static_cast<int>(places_.size()); }
  int open_count() const { return open_count_; }
  int slice_count() const { return static_cast<int>(shared_.size()); }
  int slice_of(int target) const { return places_[target].slice; }
  int hole_of(int target) const { return places_[target].hole; }
  const Wide& shared(int slice) const { return shared_[slice]; }
  Wide open(int target) const { return open_count_ ? shared(slice_of(target)) | Wide::single(hole_of(target)) : Wide{}; }
  // Of targets with the same open cells, these know only the first.
  const std::vector<int>& members(int slice) const { return members_[slice]; }
  int at(int slice, int hole) const { return target_at_[slice * stride_ + hole]; }
  int first_like(int target) const { return at(slice_of(target), hole_of(target)); }

  // Those of one slice must be neighbours among the targets.
  template <int Words, class Numbers>
  void slice(const Numbers& targets, std::vector<Slice<Words>>& slices) const {
    slices.clear();
    for (const int target : targets) {
      if (slices.empty() || slices.back().number != slice_of(target))
        slices.push_back({Bits<Words>::from(shared(slice_of(target))), {}, slice_of(target)});
      slices.back().holes.set(hole_of(target));
    }
  }

 private:
  struct Place {
    int slice, hole;
  };

  int stride_ = 0, open_count_ = 0;
  std::vector<Place> places_;
  std::vector<Wide> shared_;
  std::vector<std::vector<int>> members_;
  std::vector<int> target_at_;
};

}  // namespace calsynth
