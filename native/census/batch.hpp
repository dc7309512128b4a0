// The remainders of one target on their way through a sieve: carved, sifted, and measured only if need be.
#pragma once

#include "census/lookout.hpp"
#include "census/sieve.hpp"
#include "core/watch.hpp"

namespace calsynth {

template <int Words, class Sieve>
class Batch {
 public:
  using Mask = Bits<Words>;
  using Regions = std::span<const Mask>;

  explicit Batch(const Plane<Words>& plane)
      : sieve_(plane), pairs_(64 * plane.board().size() * plane.turns() + 1), carved_(pairs_.size() + kLanes) {}

  void clear() { size_ = 0; }
  std::size_t size() const { return size_; }

  // Three ways to make the regions that the next `sift` takes. The first says how many of its regions it used.
  std::size_t carve(const Stencil<Words>& stencil, Regions regions, Watch& watch) {
    regions = regions.first(std::min<std::size_t>(kMostRegionsCarved, regions.size()));
    carved_end_ = sieve_.carve(stencil, regions, carved_.data());
    watch.tick(20 + (carved_end_ - carved_.data()) / 4);
    return regions.size();
  }
  void carve(const Lookout<Words>& lookout, typename Lookout<Words>::Spots spots, Word turns, Word run) {
    carved_end_ = lookout.carve(spots, turns, run, pairs_.data(), carved_.data());
  }
  void punch(Regions regions, const Mask& cells) { carved_end_ = sieve_.punch(regions, cells, carved_.data()); }

  // Keeps the regions that may allow a wanted profile. Returns some profiles that are allowed without measuring.
  ProfileSet sift(ProfileSpace& space, ProfileSet wanted) {
    const Regions carved(carved_.data(), carved_end_);
    if (const std::size_t room = size_ + carved.size() + kLanes; room > kept_.size()) {
      kept_.resize(2 * room);
      sketches_.resize(2 * room);
    }
    int whole = kNoneWhole;
    size_ += sieve_.sift(carved, space.pieces(), space.most_ones(wanted), &kept_[size_], &sketches_[size_], whole);
    return whole == kNoneWhole ? 0 : space.filling(whole);
  }

  // Calls `visit(region, profiles that it allows)` on the kept regions, until soon after it returns false.
  template <class Visit>
  void measure(ProfileSpace& space, Visit&& visit) const {
    bool wanted = true;
    for (std::size_t start = 0; wanted && start < size_; start += kLanes) {
      const std::size_t count = std::min<std::size_t>(kLanes, size_ - start);
      Pockets pockets[kLanes];
      sieve_.measure(&kept_[start], &sketches_[start], count, pockets);
      for (std::size_t i = 0; i < count; ++i) wanted = visit(kept_[start + i], space.filling(pockets[i]));
    }
  }

  // Those of the profiles that no kept region allows.
  ProfileSet unmet(ProfileSpace& space, ProfileSet missing) const {
    if (missing) measure(space, [&](const Mask&, ProfileSet profiles) { return (missing &= ~profiles) != 0; });
    return missing;
  }

  // The kept regions that, single cells aside, may be connected.
  template <class Visit>
  void for_each_whole(Visit&& visit) const {
    for (std::size_t i = 0; i < size_; ++i)
      if (sketches_[i] >> 8 <= 1) visit(kept_[i]);
  }

 private:
  Sieve sieve_;
  std::vector<std::pair<Mask, Word>> pairs_;
  std::vector<Mask> carved_, kept_;
  Mask* carved_end_ = nullptr;
  std::vector<Sketch> sketches_;
  std::size_t size_ = 0;
};

}  // namespace calsynth
