// Cuts shapes out of regions in every way, and says what pockets are left.
//
// The work is done in stages, each a loop over a queue with few branches. An entry carries a tag that says whose it is,
// so many shapes share a pass.
#pragma once

#include "census/bit_rows.hpp"
#include "census/pockets.hpp"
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
  bool full() const { return fits_.size > kFitsInCache; }
  void clear() { fits_.size = 0; }

  // Queues a shape's placements within each region that allows a `wanted` profile. Those that leave more than
  // `most_singles` single cells will be dropped.
  void add(const Shape& shape, const Remainders<Mask>& regions, ProfileSet wanted, int owner, int most_singles) {
    add(shape, regions.cells, meeting<Lanes>(regions.profiles, regions.size, wanted), owner, most_singles);
  }

  // The same for the regions that have a bit in `chosen`.
  CALSYNTH_INLINE void add(const Shape& shape, const Mask* regions, Word chosen, int owner, int most_singles) {
    static constexpr auto fit_of_size = []<int... Size>(std::integer_sequence<int, Size...>) {
      return std::array{&Carver::fit<Size>...};
    }(std::make_integer_sequence<int, kLargestUnrolled + 1>{});
    if (!chosen) return;
    if (fits_.reserve(fits_.size + kMostAtOnce * poses_))
      for (auto* column : {&fit_poses_, &fit_starts_}) column->resize(fits_.cells.size());
    const Number tag = Number{owner} << kOwnerShift | most_singles;
    (this->*fit_of_size[shape.size <= kLargestUnrolled ? shape.size : 0])(shape, regions, chosen, tag);
  }

  // Empties the queue. Calls `visit(owner, remainder, pockets)` on each remainder that may have no more than
  // `most_components`. Measuring pockets is the slow part, so it may be spared where `wanted(owner)` no longer holds.
  template <class Visit, class Wanted>
  CALSYNTH_INLINE void drain(int most_components, Watch& watch, Visit&& visit, Wanted&& wanted) {
    cut_all(most_components, watch);
    for (std::size_t i = 0, count = whole_.size; i < count; ++i)
      visit(whole_.tags[i] >> kOwnerShift, whole_.cells[i], Pockets(whole_.tags[i] & 0xff));
    Number* const tags = split_.tags.data();
    Mask* const cells = split_.cells.data();
    std::size_t count = split_.size;
    if (kSplitPerWhole * whole_.size > count) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const Number tag = tags[kept] = tags[i];
        cells[kept] = cells[i];
        kept += wanted(tag >> kOwnerShift);
      }
      count = kept;
    }
    Number* const pockets = pockets_.data();
    measure_pockets(lanes_, cells, count, pockets);
    for (std::size_t i = 0; i < count; ++i) visit(tags[i] >> kOwnerShift, cells[i], Pockets(pockets[i]));
  }

  // Empties the queue, and appends the remainders.
  void drain_unmeasured(int most_components, Watch& watch, std::vector<Mask>& out) {
    cut_all(most_components, watch);
    for (const Queue* some : {&whole_, &split_})
      out.insert(out.end(), some->cells.data(), some->cells.data() + some->size);
  }

 private:
  using Cells = typename Lanes::Cells;
  using Numbers = typename Lanes::Numbers;
  static constexpr int kOwnerShift = 32;
  static constexpr std::size_t kFitsInCache = 256;
  // Sifting out the remainders that are no longer wanted pays only if enough whole ones may have settled their owners.
  static constexpr std::size_t kSplitPerWhole = 8;
  // Up to this size, a shape's cells stay in registers while it is fitted.
  static constexpr int kLargestUnrolled = Lanes::kWords == 1 ? 13 : 0;

  // Regions, each with a tag: its owner and, in the low byte, the most single cells.
  struct Queue {
    std::vector<Mask> cells;
    std::vector<Number> tags;
    std::size_t size = 0, room = 0;

    // Returns whether it grew.
    bool reserve(std::size_t count) {
      if (count <= room) [[likely]]
        return false;
      room = 2 * count;
      cells.resize(room + kMeasuredAtOnce * kMostLanes);
      tags.resize(cells.size());
      return true;
    }
  };

  // A pose can start at a cell if the region, shifted down by each of the pose's cells, has that cell.
  // A `Size` of zero serves for any.
  template <int Size>
  void fit(const Shape& shape, const Mask* regions, Word chosen, Number tag) {
    // Local copies, since a store of lanes could change anything else for all that the compiler knows.
    const auto [poses, bits, size] = shape;
    const int turns = turns_to_visit<Lanes>(poses_);
    Mask *const to_regions = fits_.cells.data(), *const to_poses = fit_poses_.data();
    Mask* const to_starts = fit_starts_.data();
    Number* const to_tags = fits_.tags.data();
    std::size_t end = fits_.size;
    for (int group = 0; group < turns && poses[group]; group += Lanes::kWidth) {
      const Cells pose = Lanes::load(poses + group);
      Numbers offsets[Size + 1];
      for (int cell = 0; cell < Size - 1; ++cell) offsets[cell] = Lanes::load(bits + cell * turns + group);
      for (Word rest = chosen; rest; rest &= rest - 1) {
        const Cells region = Lanes::all(regions[std::countr_zero(rest)]);
        Cells starts = region;
        for (int cell = 0; cell < (Size ? Size : size) - 1; ++cell)
          starts &= Lanes::down(region, Size ? offsets[cell] : Lanes::load(bits + cell * turns + group));
        const Choice fitting = Lanes::nonempty(starts) & Lanes::nonempty(pose);
        Lanes::store(to_regions + end, region);
        Lanes::store(to_tags + end, Lanes::all(tag));
        Lanes::pack(to_poses + end, pose, fitting);
        Lanes::pack(to_starts + end, starts, fitting);
        end += std::popcount(fitting);
      }
    }
    fits_.size = end;
  }

  CALSYNTH_NOINLINE void cut_all(int most_components, Watch& watch) {
    whole_.size = split_.size = 0;
    watch.tick(20 + fits_.size);
    while (fits_.size) cut_first_placements(most_components);
  }

  // Cuts out one placement of each entry, and keeps the entries that have more.
  void cut_first_placements(int most_components) {
    const std::size_t waiting = fits_.size;
    whole_.reserve(whole_.size + waiting);
    if (split_.reserve(split_.size + waiting)) pockets_.resize(split_.tags.size());
    const Lanes lanes = lanes_;
    Mask *const regions = fits_.cells.data(), *const poses = fit_poses_.data(), *const starts = fit_starts_.data();
    Mask *const whole_cells = whole_.cells.data(), *const split_cells = split_.cells.data();
    Number *const tags = fits_.tags.data(), *const whole_tags = whole_.tags.data();
    Number* const split_tags = split_.tags.data();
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
      const Numbers singles = Lanes::count(Lanes::without(left, lanes.around(left)));
      const Choice good = Lanes::at_most(components, Lanes::all(Number{most_components})) &
                          Lanes::at_most(singles, tag & 0xff) & present;
      const Choice whole = Lanes::at_most(components, singles + 1) & good, split = good ^ whole;
      Lanes::pack(whole_cells + wholes, left, whole);
      Lanes::pack(whole_tags + wholes, (tag & ~Number{0xff}) | singles, whole);
      Lanes::pack(split_cells + splits, left, split);
      Lanes::pack(split_tags + splits, tag, split);
      wholes += std::popcount(whole);
      splits += std::popcount(split);
    }
    fits_.size = kept;
    whole_.size = wholes;
    split_.size = splits;
  }

  Lanes lanes_;
  int poses_;
  // What waits to be cut: a region, a pose, and the cells where the pose can start.
  Queue fits_;
  std::vector<Mask> fit_poses_, fit_starts_;
  // What is left. A whole remainder seems to be one part and some single cells, whose number replaces the tag's limit.
  Queue whole_, split_;
  std::vector<Number> pockets_;
};

}  // namespace calsynth
