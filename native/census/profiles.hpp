// Size profiles: the ways to share an area among a number of pieces, each a list of sizes in falling order.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "core/bits.hpp"

namespace calsynth {

// The sizes of a region's components. One byte counts the single cells, the next the cells in components of two, and
// each three bits after that the components of the next size. The cells not counted are taken as one more component.
// To lump components together never makes a region harder to cut.
using Pockets = Word;
constexpr int kLargestPocket = 18, kMostPockets = 7;

// The count of a size from three up begins at the bit `3 * size + kPocketsOffset`.
constexpr int kPocketsOffset = 7;

// Some of a space's profiles. In a space of more profiles than bits, neighbours share a bit, which only loses pruning.
using ProfileSet = Word;
constexpr int kProfileBits = 64;

template <class Visit>
void for_each_bit(Word bits, Visit&& visit) {
  for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
}

class ProfileSpace {
 public:
  // The spaces of one search, by area, pieces and greatest size.
  using Family = std::map<std::array<int, 3>, std::unique_ptr<ProfileSpace>>;

  ProfileSpace(Family& family, int area, int pieces, int least, int most)
      : family_(family), area_(area), pieces_(pieces), least_(least), by_largest_(most + 1),
        with_more_ones_(pieces + 2) {
    std::vector<int> sizes;
    list(area, most, sizes);
    for (std::size_t i = 0; i < profiles_.size(); ++i) {
      const int largest = pieces ? profiles_[i][0] : 0;
      all_ |= bit(i);
      by_largest_[largest].exactly |= bit(i);
      for (int size = 0; size < largest; ++size) by_largest_[size].above |= bit(i);
      for (auto ones = std::ranges::count(profiles_[i], 1); ones--;) with_more_ones_[ones] |= bit(i);
    }
  }

  int pieces() const { return pieces_; }
  ProfileSet all() const { return all_; }
  ProfileSet largest_of(int size) const { return by_largest_[size].exactly; }
  ProfileSet largest_above(int size) const { return by_largest_[size].above; }

  // The most monominoes in any profile of a set.
  int most_ones(ProfileSet set) const {
    int ones = ((with_more_ones_[0] & set) != 0) + ((with_more_ones_[1] & set) != 0);
    while (with_more_ones_[ones] & set) ++ones;
    return ones;
  }

  // The space that is left when the largest piece has this size.
  ProfileSpace& after(int size) {
    if (!by_largest_[size].after) [[unlikely]]
      link(size);
    return *by_largest_[size].after;
  }

  // Those of a set's profiles whose largest piece has this size, as profiles of `after(size)`.
  ProfileSet rests(ProfileSet set, int size) {
    const Branch& branch = by_largest_[size];
    if (!(set &= branch.exactly)) return 0;
    if (profiles_.size() <= kProfileBits) return set >> std::countr_zero(branch.exactly);
    after(size);
    ProfileSet result = 0;
    for_each_bit(set, [&](int place) { result |= branch.rests[place]; });
    return result;
  }

  // The other way: the profiles that some of `after(size)` are the rests of.
  ProfileSet origins(ProfileSet rests, int size) const {
    const Branch& branch = by_largest_[size];
    if (profiles_.size() <= kProfileBits) return rests << std::countr_zero(branch.exactly);
    ProfileSet result = 0;
    for_each_bit(branch.exactly, [&](int place) { result |= Word{(branch.rests[place] & rests) != 0} << place; });
    return result;
  }

  // The profiles whose sizes can be shared out among the pockets so as to fill each exactly.
  ProfileSet filling(Pockets pockets) {
    const Known& known = recent_[slot(pockets)];
    return known.pockets == pockets ? known.set : learn(pockets);
  }

 private:
  static constexpr int kRecentBits = 11;
  struct Known {
    Pockets pockets = ~Word{0};
    ProfileSet set = 0;
  };
  struct Branch {
    ProfileSet exactly = 0, above = 0;
    ProfileSpace* after = nullptr;
    std::vector<ProfileSet> rests;
  };

  static std::size_t slot(Pockets pockets) { return pockets * 0x9e3779b97f4a7c15 >> (64 - kRecentBits); }
  std::size_t place(std::size_t index) const {
    return profiles_.size() <= kProfileBits ? index : index * kProfileBits / profiles_.size();
  }
  ProfileSet bit(std::size_t index) const { return Word{1} << place(index); }

  // In increasing order, so the profiles with one largest size are consecutive, and in the order of `after` it.
  void list(int area, int most, std::vector<int>& sizes) {
    const int left = pieces_ - static_cast<int>(sizes.size());
    if (area < left * least_ || area > left * most) return;
    if (!left) return profiles_.push_back(sizes);
    for (int size = least_; size <= most; ++size) {
      sizes.push_back(size);
      list(area - size, size, sizes);
      sizes.pop_back();
    }
  }

  CALSYNTH_NOINLINE void link(int size) {
    auto& space = family_[{area_ - size, pieces_ - 1, size}];
    if (!space) space = std::make_unique<ProfileSpace>(family_, area_ - size, pieces_ - 1, least_, size);
    Branch& branch = by_largest_[size];
    branch.after = space.get();
    branch.rests.resize(kProfileBits);
    for (std::size_t i = 0, rest = 0; i < profiles_.size(); ++i)
      if (profiles_[i][0] == size) branch.rests[place(i)] |= space->bit(rest++);
  }

  CALSYNTH_NOINLINE ProfileSet learn(Pockets pockets) {
    // What a slot held moves next door, so that two common pockets do not keep driving each other out.
    Known &first = recent_[slot(pockets)], &second = recent_[slot(pockets) ^ 1];
    if (second.pockets == pockets) return second.set;
    if (first.pockets != Known{}.pockets) second = first;
    const auto [entry, is_new] = learnt_.try_emplace(pockets);
    if (is_new) {
      std::vector<int> room(pockets & 0xff, 1);
      room.insert(room.end(), (pockets >> 8 & 0xff) / 2, 2);
      for (int size = 3; size <= kLargestPocket; ++size)
        room.insert(room.end(), pockets >> (3 * size + kPocketsOffset) & kMostPockets, size);
      int unlisted = area_;
      for (int size : room) unlisted -= size;
      room.push_back(unlisted);
      for (std::size_t i = 0; i < profiles_.size(); ++i)
        if (!(entry->second & bit(i)) && shares_out(profiles_[i], 0, room)) entry->second |= bit(i);
    }
    first = {pockets, entry->second};
    return entry->second;
  }

  static bool shares_out(const std::vector<int>& sizes, std::size_t next, std::vector<int>& room) {
    if (next == sizes.size()) return true;
    for (auto pocket = room.begin(); pocket != room.end(); ++pocket) {
      if (*pocket < sizes[next] || std::find(room.begin(), pocket, *pocket) != pocket) continue;
      *pocket -= sizes[next];
      const bool done = shares_out(sizes, next + 1, room);
      *pocket += sizes[next];
      if (done) return true;
    }
    return false;
  }

  Family& family_;
  int area_, pieces_, least_;
  std::vector<std::vector<int>> profiles_;
  ProfileSet all_ = 0;
  std::vector<Branch> by_largest_;
  // For each number, the profiles with more monominoes than that.
  std::vector<ProfileSet> with_more_ones_;
  std::array<Known, 1 << kRecentBits> recent_;
  std::unordered_map<Pockets, ProfileSet> learnt_;
};

}  // namespace calsynth
