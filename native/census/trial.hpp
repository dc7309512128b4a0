// A batch of candidates for the next piece, tried on one target after another.
#pragma once

#include "census/carver.hpp"

namespace calsynth {

struct Candidate {
  // The shape's number, in the tree or among the leaders, and its cells.
  int shape, size;
  // The profiles of the pieces after it, those still possible, and those that the target in hand has yet to allow.
  ProfileSpace* space;
  ProfileSet allowed, unmet = 0;
  // How many ways the target in hand had for it. Those that serve all its profiles count extra.
  int ways = 0;
};

template <class Lanes>
class Trial {
 public:
  using Mask = typename Lanes::Mask;
  using Shapes = Stencils<Lanes::kWords>;

  void clear() { candidates_.clear(); }
  void add(const Candidate& candidate) { candidates_.push_back(candidate); }
  std::size_t size() const { return candidates_.size(); }
  const Candidate& operator[](int index) const { return candidates_[index]; }
  const std::vector<int>& survivors() const { return survivors_; }

  // A profile goes once it has missed more than `misses` targets.
  void start(int misses, std::size_t most_targets) {
    survivors_.resize(size());
    std::iota(survivors_.begin(), survivors_.end(), 0);
    digits_ = std::bit_width(static_cast<unsigned>(misses));
    spare_.resize(size() * digits_);
    for (std::size_t i = 0; i < spare_.size(); ++i) spare_[i] = misses >> i % digits_ & 1 ? ~ProfileSet{0} : 0;
    if (rooms_.size() < size() * most_targets) rooms_.resize(size() * most_targets);
    tried_ = 0;
  }

  // Tries the survivors on a target, and returns how many failed. `list(count)` gives at least so many of its
  // remainders, or all, with the profiles of `space`.
  template <class List>
  std::size_t try_on(List&& list, const ProfileSpace& space, const Shapes& shapes,
                     Carver<Lanes>& carver, Watch& watch) {
    Candidate* const candidates = candidates_.data();
    std::uint8_t* const rooms = &rooms_[tried_++ * size()];
    waiting_ = survivors_;
    for (const int index : waiting_) {
      candidates[index].unmet = candidates[index].allowed;
      candidates[index].ways = rooms[index] = 0;
    }
    for (std::size_t done = 0, more; !waiting_.empty(); done += more) {
      const Remainders<Mask> target = list(done + 1);
      if (!(more = std::min({kFirstRemainders + (kGrowth - 1) * done, kMostAtOnce, target.size - done}))) break;
      for (const int index : waiting_) {
        const Candidate& candidate = candidates[index];
        carver.add(shapes.get(candidate.shape, candidate.size), target.part(done, more),
                   space.origins(candidate.unmet, candidate.size), index, candidate.space->most_ones(candidate.unmet));
        if (carver.full()) drain(carver, watch);
      }
      drain(carver, watch);
      const float share = target.share_of(done + more), scale = share < 1 ? kUnseenFactor / share : 1;
      keep_if(waiting_, [&](int index) {
        rooms[index] = static_cast<std::uint8_t>(std::min(255.f, candidates[index].ways * scale));
        return candidates[index].unmet != 0;
      });
    }
    std::size_t failed = 0;
    for (const int index : waiting_) {
      failed += candidates[index].unmet == candidates[index].allowed;
      candidates[index].allowed &= ~count_miss(index);
    }
    if (!waiting_.empty()) keep_if(survivors_, [&](int index) { return candidates[index].allowed != 0; });
    return failed;
  }

  // Tries each survivor on a target of its own, which it must pass. `take(index, out)` writes the remainders in which
  // it can lie and returns how many, or zero to pass it untried.
  template <std::size_t Most, class Take>
  void try_each(Take&& take, const Shapes& shapes, Carver<Lanes>& carver, Watch& watch) {
    for (const int index : survivors_) {
      Candidate& candidate = candidates_[index];
      Mask regions[Most];
      const std::size_t count = take(index, regions);
      candidate.unmet = count ? candidate.allowed : 0;
      carver.add(shapes.get(candidate.shape, candidate.size), regions, first_bits(count), index,
                 candidate.space->most_ones(candidate.unmet));
      if (carver.full()) drain(carver, watch);
    }
    drain(carver, watch);
    keep_if(survivors_, [&](int index) { return (candidates_[index].allowed &= ~candidates_[index].unmet) != 0; });
  }

  // Writes the targets that were tried in that order to the front of `sorted`, by how many ways a survivor had.
  void put_tightest_first(int index, const std::vector<int>& order, std::vector<int>& sorted) const {
    std::array<int, 256> places{};
    for (std::size_t i = 0; i < tried_; ++i) ++places[rooms_[i * size() + index]];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
    for (std::size_t i = 0; i < tried_; ++i) sorted[places[rooms_[i * size() + index]]++] = order[i];
  }

 private:
  // A loose target is passed on its first few remainders, so they are taken in ever larger batches.
  static constexpr std::size_t kFirstRemainders = 8, kGrowth = 4;
  // These only shape the order of the targets. Ways seen in a part of the remainders are scaled up to all, and then by
  // this factor, since a target passed early is seldom tight. A way that serves every profile counts so many more.
  static constexpr float kUnseenFactor = 2;
  static constexpr int kExtraWays = 7;

  void drain(Carver<Lanes>& carver, Watch& watch) {
    Candidate* const candidates = candidates_.data();
    carver.drain(
        candidates->space->pieces(), watch,
        [&](Number owner, const Mask&, Pockets pockets) {
          Candidate& candidate = candidates[owner];
          const ProfileSet met = candidate.space->filling(pockets) & candidate.allowed;
          candidate.unmet &= ~met;
          candidate.ways += (met != 0) + kExtraWays * (met == candidate.allowed);
        },
        [&](Number owner) { return candidates[owner].unmet != 0; });
  }

  // Takes one from the counter of each unmet profile, and returns those that had none left.
  ProfileSet count_miss(int index) {
    ProfileSet borrow = candidates_[index].unmet;
    for (ProfileSet& digit : std::span(spare_).subspan(index * digits_, digits_)) borrow &= digit ^= borrow;
    return borrow;
  }

  template <class Test>
  static void keep_if(std::vector<int>& indices, Test&& test) {
    std::size_t count = 0;
    for (const int index : indices) {
      indices[count] = index;
      count += test(index);
    }
    indices.resize(count);
  }

  std::vector<Candidate> candidates_;
  std::vector<int> survivors_, waiting_;
  // For each candidate and profile, how many more targets it may miss: a word for each binary digit.
  std::vector<ProfileSet> spare_;
  std::size_t digits_ = 0, tried_ = 0;
  // For each target tried and each candidate, an estimate of its ways.
  std::vector<std::uint8_t> rooms_;
};

}  // namespace calsynth
