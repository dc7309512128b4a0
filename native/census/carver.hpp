// Cuts shapes out of regions in every way, and says what pockets are left.
//
// The work is done in stages, each a loop over a queue with no branch that depends on a shape. An entry carries a tag
// that says whose it is, so many shapes share a pass.
#pragma once

#include "census/task.hpp"

namespace calsynth {

template <class Lanes>
class Carver {
 public:
  using Mask = typename Lanes::Mask;
  using Shape = Stencil<Lanes::kWords>;

  explicit Carver(const Plane<Lanes::kWords>& plane) : lanes_(plane), poses_(padded_turns(plane)) {}

  const Lanes& lanes() const { return lanes_; }
  // Whether the queue has outgrown the fastest cache.
  bool full() const { return queued_ > 256; }
  void clear() { queued_ = 0; }

  // Queues a shape's placements within each region that allows a `wanted` profile. Those that leave more than
  // `most_singles` single cells will be dropped.
  void add(const Shape& shape, const Remainders<Mask>& regions, ProfileSet wanted, int owner, int most_singles) {
    Mask *const useful = useful_.data(), *end = useful;
    for (std::size_t i = 0; i < regions.size; i += Lanes::kWidth) {
      const Choice chosen = Lanes::meeting(regions.profiles + i, wanted) & Lanes::first_lanes(regions.size - i);
      Lanes::pack(end, Lanes::load(regions.cells + i), chosen);
      end += std::popcount(chosen);
    }
    add(shape, {useful, end}, owner, most_singles);
  }

  void add(const Shape& shape, std::span<const Mask> regions, int owner, int most_singles) {
    if (const std::size_t room = queued_ + regions.size() * poses_ + kMostLanes; room > tags_.size()) [[unlikely]] {
      for (auto* column : {&regions_, &queued_poses_, &starts_}) column->resize(2 * room);
      tags_.resize(2 * room);
    }
    const Number tag = Number{owner} << kOwnerShift | most_singles;
    for (int group = 0; group < poses_ && shape.poses[group]; group += Lanes::kWidth) {
      const Mask *next = regions.data(), *const end = next + regions.size();
      for (; end - next >= 4; next += 4) fit<4>(shape, group, next, tag);
      if (end - next == 3) fit<3>(shape, group, next, tag);
      if (end - next == 2) fit<2>(shape, group, next, tag);
      if (end - next == 1) fit<1>(shape, group, next, tag);
    }
  }

  // Empties the queue. Calls `visit(owner, remainder, pockets)` on each remainder that may have no more than
  // `most_components`. Measuring pockets is the slow part, so it is spared where `wanted(owner)` no longer holds.
  template <class Visit, class Wanted>
  void drain(int most_components, Watch& watch, Visit&& visit, Wanted&& wanted) {
    cut_all(most_components, watch);
    for (std::size_t i = 0; i < whole_.size; ++i)
      visit(whole_.tags[i] >> kOwnerShift, whole_.cells[i], Pockets(whole_.tags[i] & 0xff));
    std::size_t count = 0;
    Number* const tags = split_.tags.data();
    Mask* const cells = split_.cells.data();
    for (std::size_t i = 0, size = split_.size; i < size; ++i) {
      const Number tag = tags[count] = tags[i];
      cells[count] = cells[i];
      count += wanted(tag >> kOwnerShift);
    }
    // The whole ones are done with, so their tags make room for the pockets.
    whole_.reserve(count);
    Number* const pockets = whole_.tags.data();
    for (std::size_t i = 0; i < count; i += Lanes::kWidth)
      Lanes::store(pockets + i, measure(Lanes::only(Lanes::first_lanes(count - i), Lanes::load(cells + i)),
                                        Lanes::load(tags + i)));
    for (std::size_t i = 0; i < count; ++i) visit(tags[i] >> kOwnerShift, cells[i], Pockets(pockets[i]));
  }

  // Empties the queue, and appends the remainders.
  void drain_unmeasured(int most_components, Watch& watch, std::vector<Mask>& out) {
    cut_all(most_components, watch);
    for (const Results* some : {&whole_, &split_})
      out.insert(out.end(), some->cells.data(), some->cells.data() + some->size);
  }

 private:
  using Cells = typename Lanes::Cells;
  using Numbers = typename Lanes::Numbers;
  static constexpr int kOwnerShift = 32, kMostMeasured = 7;

  // Remainders. Below its owner, a tag has a lower bound on the larger components and then, in the low byte, the
  // number of single cells.
  struct Results {
    std::vector<Mask> cells;
    std::vector<Number> tags;
    std::size_t size = 0;

    void reserve(std::size_t count) {
      if (count + kMostLanes <= tags.size()) [[likely]]
        return;
      cells.resize(2 * count + kMostLanes);
      tags.resize(cells.size());
    }
  };

  // A pose can start at a cell if the region, shifted down by each of the pose's cells, has that cell.
  template <int Count>
  CALSYNTH_INLINE void fit(const Shape& shape, int group, const Mask* regions, Number tag) {
    const Cells pose = Lanes::load(shape.poses + group);
    Cells region[Count], starts[Count];
    for (int i = 0; i < Count; ++i) starts[i] = Lanes::only(Lanes::nonempty(pose), region[i] = Lanes::all(regions[i]));
    for (int cell = 0; cell < shape.size - 1; ++cell) {
      const Numbers offset = Lanes::load(shape.bits + cell * poses_ + group);
      for (int i = 0; i < Count; ++i) starts[i] &= Lanes::down(region[i], offset);
    }
    Mask *const to_regions = regions_.data(), *const to_poses = queued_poses_.data(), *const to_starts = starts_.data();
    Number* const to_tags = tags_.data();
    std::size_t end = queued_;
    for (int i = 0; i < Count; ++i) {
      const Choice fitting = Lanes::nonempty(starts[i]);
      Lanes::store(to_regions + end, region[i]);
      Lanes::store(to_tags + end, Lanes::all(tag));
      Lanes::pack(to_poses + end, pose, fitting);
      Lanes::pack(to_starts + end, starts[i], fitting);
      end += std::popcount(fitting);
    }
    queued_ = end;
  }

  void cut_all(int most_components, Watch& watch) {
    whole_.size = split_.size = 0;
    watch.tick(20 + queued_);
    while (queued_) cut_first_placements(most_components);
  }

  // Cuts out one placement of each entry, and keeps the entries that have more.
  void cut_first_placements(int most_components) {
    const std::size_t waiting = queued_;
    whole_.reserve(whole_.size + waiting);
    split_.reserve(split_.size + waiting);
    // Local copies, since a store of lanes could change any member for all that the compiler knows.
    const Lanes lanes = lanes_;
    Mask *const regions = regions_.data(), *const poses = queued_poses_.data(), *const starts = starts_.data();
    Mask *const whole_cells = whole_.cells.data(), *const split_cells = split_.cells.data();
    Number *const tags = tags_.data(), *const whole_tags = whole_.tags.data(), *const split_tags = split_.tags.data();
    std::size_t kept = 0, wholes = whole_.size, splits = split_.size;
    for (std::size_t i = 0; i < waiting; i += Lanes::kWidth) {
      const Choice present = Lanes::first_lanes(waiting - i);
      const Cells region = Lanes::load(regions + i), pose = Lanes::load(poses + i), start = Lanes::load(starts + i);
      const Numbers tag = Lanes::load(tags + i);
      const Cells later = Lanes::without_first(start);
      const Choice more = Lanes::nonempty(later) & present;
      Lanes::pack(regions + kept, region, more);
      Lanes::pack(poses + kept, pose, more);
      Lanes::pack(starts + kept, later, more);
      Lanes::pack(tags + kept, tag, more);
      kept += std::popcount(more);

      const Cells left = Lanes::without(region, Lanes::up(pose, Lanes::first(start)));
      const Numbers components = lanes.least_components(left);
      const Numbers singles = Lanes::count(Lanes::without(left, lanes.around(left))), larger = components - singles;
      const Choice good = Lanes::at_most(components, Lanes::all(Number{most_components})) &
                          Lanes::at_most(singles, tag & 0xff) & present;
      const Choice whole = Lanes::at_most(larger, Lanes::all(Number{1})) & good, split = good ^ whole;
      const Numbers result = (tag & ~Number{0xff}) | (larger & 0xff) << 8 | singles;
      Lanes::pack(whole_cells + wholes, left, whole);
      Lanes::pack(whole_tags + wholes, result, whole);
      Lanes::pack(split_cells + splits, left, split);
      Lanes::pack(split_tags + splits, result, split);
      wholes += std::popcount(whole);
      splits += std::popcount(split);
    }
    queued_ = kept;
    whole_.size = wholes;
    split_.size = splits;
  }

  Numbers measure(Cells cells, Numbers tag) const {
    const Numbers larger = tag >> 8 & 0xff;
    Numbers pockets = tag & 0xff;
    cells &= lanes_.around(cells);
    for (Number found = 1; found <= kMostMeasured; ++found) {
      cells = Lanes::only(Lanes::at_most(Lanes::all(found + 1), larger), cells);
      if (!Lanes::nonempty(cells)) break;
      const Cells part = lanes_.first_component(cells);
      cells = Lanes::without(cells, part);
      pockets |= Lanes::count(part) << 8 * found;
    }
    return pockets;
  }

  Lanes lanes_;
  int poses_;
  // The queue: a region, a pose, the cells where it can start, and a tag.
  std::vector<Mask> regions_, queued_poses_, starts_;
  std::vector<Number> tags_;
  std::size_t queued_ = 0;
  std::array<Mask, kMostAtOnce + kMostLanes> useful_;
  Results whole_, split_;
};

}  // namespace calsynth
