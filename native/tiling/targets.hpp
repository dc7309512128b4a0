// Targets that differ only in one open cell form a slice, such as a month. A search tests a whole slice at once.
#pragma once

#include <algorithm>
#include <vector>

#include "core/bits.hpp"

namespace calsynth {

template <int Words>
struct TargetSlice {
  // Each target leaves all the `shared` cells open, and one of the `holes`.
  Bits<Words> shared, holes;
  int number;
};

template <int Words>
class Targets {
 public:
  using Mask = Bits<Words>;
  using Slice = TargetSlice<Words>;

  Targets() = default;

  // The targets are distinct, and each is given as its open cells: one from each group. The holes come from the group
  // of which they use the most cells. With no groups, the one hole is the cell after the last, which nothing covers.
  Targets(const std::vector<Wide>& opens, const std::vector<Wide>& groups, int cells) : stride_(cells + 1) {
    Wide used, along;
    for (const Wide& open : opens) used |= open;
    for (const Wide& group : groups)
      if ((group & used).count() > along.count()) along = group & used;
    for (const Wide& open : opens) {
      const Mask shared = Mask::from(open - along);
      const int hole = open & along ? (open & along).first() : cells;
      auto slice = std::find_if(slices_.rbegin(), slices_.rend(), [&](const Slice& s) { return s.shared == shared; });
      if (slice == slices_.rend()) {
        slices_.push_back({shared, {}, static_cast<int>(slices_.size())});
        target_at_.resize(slices_.size() * stride_);
        slice = slices_.rbegin();
      }
      slice->holes.set(hole);
      target_at_[slice->number * stride_ + hole] = size();
      alone_.push_back({shared, Mask::single(hole), slice->number});
    }
  }

  int size() const { return static_cast<int>(alone_.size()); }
  const std::vector<Slice>& slices() const { return slices_; }
  // The slice that holds just this target.
  const Slice& alone(int target) const { return alone_[target]; }
  int at(const Slice& slice, int hole) const { return target_at_[slice.number * stride_ + hole]; }

 private:
  int stride_ = 0;
  std::vector<Slice> slices_, alone_;
  std::vector<int> target_at_;
};

}  // namespace calsynth
