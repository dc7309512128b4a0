// Follows a shape's placements, as it grows a cell at a time, within the remainders of a few tight targets.
//
// Each remainder is one bit of a word, and each target a run of bits. A placement carries the word of the remainders
// that hold it, so growing costs one look-up per placement for all the targets together.
#pragma once

#include <span>

#include "core/plane.hpp"
#include "census/profiles.hpp"

namespace calsynth {

template <int Words>
class Lookout {
 public:
  using Mask = Bits<Words>;

  struct Spot {
    Mask cells;
    Word holders;
    // The bit of the shape's oldest cell, and the symmetry that it lies in.
    int anchor, turn;
  };
  using Spots = std::span<Spot>;

  void clear() {
    used_ = 0;
    tops_ = lows_ = 0;
    runs_.clear();
    holders_.fill(0);
    supporters_.fill(0);
  }

  // Watches one more target, if there is room. `profiles[i]` are those that `remainders[i]` allows.
  bool add(std::span<const Mask> remainders, const ProfileSet* profiles) {
    if (used_ + remainders.size() > remainders_.size()) return false;
    Word run = 0;
    for (const Mask& remainder : remainders) {
      const Word bit = Word{1} << used_;
      remainder.for_each([&](int cell) { holders_[kMargin + cell] |= bit; });
      for_each_bit(*profiles++, [&](int profile) { supporters_[profile] |= bit; });
      remainders_[used_++] = remainder;
      run |= bit;
    }
    runs_.push_back(run);
    tops_ |= std::bit_floor(run);
    lows_ |= run - std::bit_floor(run);
    return true;
  }

  // The bits of each watched target. The caller may reorder them.
  std::vector<Word>& runs() { return runs_; }

  // The monomino under every symmetry. With no target watched, shapes are only kept on the board.
  Spots start(const Mask& board, int turns, int greatest_size) {
    spots_.resize(static_cast<std::size_t>(board.count()) * turns * (greatest_size + 1));
    Spot* end = spots_.data();
    board.for_each([&](int cell) {
      Word& holders = holders_[kMargin + cell];
      holders |= !used_;
      for (int turn = 0; holders && turn < turns; ++turn) *end++ = {Mask::single(cell), holders, cell, turn};
    });
    return {spots_.data(), end};
  }

  // The placements with one cell more, which are stored after the given ones, and all the remainders that hold any.
  Spots grow(Spots spots, const std::int16_t* offsets, Word& held) const {
    Spot *const begin = spots.data() + spots.size(), *end = begin;
    Word any = 0;
    for (const Spot spot : spots) {
      const int cell = spot.anchor + offsets[spot.turn];
      const Word holders = spot.holders & holders_[kMargin + cell];
      *end = {spot.cells | Mask::single(cell & (kMargin - 1)), holders, spot.anchor, spot.turn};
      end += holders != 0;
      any |= holders;
    }
    held = any;
    return {begin, end};
  }

  // Those of the profiles that every watched target allows in some remainder among `held`.
  ProfileSet supported(ProfileSet profiles, Word held) const {
    if (!held || !meets_every_run(held)) return 0;
    ProfileSet result = 0;
    for_each_bit(profiles, [&](int profile) {
      result |= Word{meets_every_run(held & supporters_[profile])} << profile;
    });
    return result;
  }

  // What each placement, in one of the given turns, leaves of each remainder of a run. Returns the end of `out`.
  Mask* carve(Spots spots, Word turns, Word run, std::pair<Mask, Word>* scratch, Mask* out) const {
    auto* end = scratch;
    for (const Spot& spot : spots) {
      const Word holders = spot.holders & run;
      *end = {spot.cells, holders};
      end += (holders != 0) & turns >> spot.turn;
    }
    for (auto* next = scratch; next != end; ++next) {
      const auto [cells, holders] = *next;
      *out++ = remainders_[std::countr_zero(holders)] - cells;
      *end = {cells, holders & (holders - 1)};
      end += (holders & (holders - 1)) != 0;
    }
    return out;
  }

 private:
  // A new cell touches one on the board, so it lies less than a whole mask beyond either end.
  static constexpr int kMargin = 64 * Words;

  // Adding ones to the low bits of a run carries into its top bit unless they are all clear.
  bool meets_every_run(Word bits) const { return ((((bits & lows_) + lows_) | bits) & tops_) == tops_; }

  std::size_t used_ = 0;
  std::array<Mask, 64> remainders_;
  std::vector<Word> runs_;
  Word tops_ = 0, lows_ = 0;
  std::array<Word, 3 * kMargin> holders_;
  std::array<Word, kProfileBits> supporters_;
  std::vector<Spot> spots_;
};

}  // namespace calsynth
