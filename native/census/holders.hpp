// The remainders of the tightest targets, side by side. Each is one bit of a row, and each target a run of bits.
// A shape's holders are the remainders that it fits in.
#pragma once

#include "census/bit_rows.hpp"
#include "census/task.hpp"

namespace calsynth {

template <class Lanes>
class Holders : BitRows<Lanes> {
 public:
  using Mask = typename Lanes::Mask;
  using Flags = typename Lanes::Flags;
  using Row = typename BitRows<Lanes>::Row;
  static constexpr std::size_t kFew = 4, kCapacity = 64 * BitRows<Lanes>::kRowWords;

  // A profile may fail `misses` of the targets to come.
  void clear(int misses) {
    misses_ = misses;
    used_ = {};
    tops_ = lows_ = firsts_ = exact_ = {};
  }

  // Adds a target, if it is the first or there is room among the first `room` bits.
  bool add(const Remainders<Mask>& remainders, std::size_t room) {
    const std::size_t length = std::clamp<std::size_t>(remainders.size, 1, 64);
    const auto used = std::ranges::find_if(used_, [&](std::size_t bits) { return bits + length <= 64; });
    if (used == used_.end()) return false;
    const std::size_t word = used - used_.begin(), first = 64 * word + *used;
    if (first && first + length > room) return false;
    // Remainders that share a bit count as their union, which only loses pruning.
    std::fill_n(&regions_[first], length, Mask{});
    std::fill_n(&profiles_[first], length, 0);
    for (std::size_t i = 0; i < remainders.size; ++i) {
      regions_[first + i % 64] |= remainders.cells[i];
      profiles_[first + i % 64] |= remainders.profiles[i];
    }
    const Word low = Word{1} << *used, top = low << (length - 1);
    tops_.word[word] |= top;
    lows_.word[word] |= top - low;
    firsts_.word[word] |= low;
    if (remainders.size <= 64) exact_.word[word] |= top | (top - low);
    *used += length;
    return true;
  }

  // Ends the adding. Only these profiles may be asked about afterwards.
  void finish(ProfileSet profiles) {
    for_each_bit(profiles, [&](int profile) {
      for (int word = 0; word < kRowWords; ++word)
        by_profile_[profile].word[word] = meeting<Lanes>(&profiles_[64 * word], used_[word], Word{1} << profile);
    });
  }

  // The remainders if they all lie in the first word, or else none.
  std::span<const Mask> in_one_word() const {
    return {regions_.data(), std::reduce(used_.begin(), used_.end()) == used_[0] ? used_[0] : 0};
  }

  // The remainders that have a cell.
  Row of_cell(int bit) const {
    const auto cell = Lanes::all(Mask::single(bit));
    Row row{};
    for (int word = 0; word < kRowWords; ++word) {
      for (std::size_t i = 0; i < used_[word]; i += Lanes::kWidth)
        row.word[word] |= Word{Lanes::nonempty(Lanes::load(&regions_[64 * word + i]) & cell)} << i;
      row.word[word] &= first_bits(used_[word]);
    }
    return row;
  }

  // Those of the profiles that enough targets allow in one of these remainders.
  ProfileSet supported(ProfileSet profiles, Flags holders) const {
    if (!meets_enough(holders)) return 0;
    ProfileSet result = 0;
    for (; profiles; profiles &= profiles - 1) {
      const int profile = std::countr_zero(profiles);
      result |= Word{meets_enough(holders & load(by_profile_[profile]))} << profile;
    }
    return result;
  }

  // Those of a shape's holders that allow one of the profiles.
  Row allowing(Row holders, ProfileSet profiles) const {
    Flags useful{};
    for (; profiles; profiles &= profiles - 1) useful |= load(by_profile_[std::countr_zero(profiles)]);
    store(holders, load(holders) & useful & load(exact_));
    return holders;
  }

  // Finds the target with the fewest holders, if it has few, and moves them to `out`. Returns how many there are.
  std::size_t take_fewest(Row& holders, Mask* out) const {
    const Flags before = met(load(holders));
    Flags fewer = load(holders);
    for (std::size_t count = 1; count <= kFew; ++count) {
      fewer &= (fewer | load(tops_)) - load(firsts_);
      const Flags emptied = before & ~met(fewer);
      if (!Lanes::any(emptied)) continue;
      Row tops;
      store(tops, emptied);
      int word = 0;
      while (!tops.word[word]) ++word;
      Word bits = holders.word[word] & (tops.word[word] ^ (tops.word[word] - 1));
      for (std::size_t i = 0; i < count; ++i) {
        const Word highest = std::bit_floor(bits);
        out[i] = regions_[64 * word + std::countr_zero(highest)];
        bits ^= highest;
        holders.word[word] ^= highest;
      }
      return count;
    }
    return 0;
  }

 private:
  using Rows = BitRows<Lanes>;
  using Rows::kRowWords, Rows::load, Rows::store;

  // The top bits of the runs with any bit set. Adding ones to the low bits carries into it unless they are all clear.
  Flags met(Flags bits) const { return load(tops_) & (((bits & load(lows_)) + load(lows_)) | bits); }

  bool meets_enough(Flags bits) const {
    const Flags unmet = load(tops_) ^ met(bits);
    if (!misses_) [[likely]]
      return !Lanes::any(unmet);
    return Rows::count(unmet) <= misses_;
  }

  alignas(64) std::array<Mask, kCapacity> regions_{};
  std::array<ProfileSet, kCapacity> profiles_{};
  std::array<Row, kProfileBits> by_profile_;
  // Of each run its top bit, the others, and its first; and the runs in which no remainders share a bit.
  Row tops_, lows_, firsts_, exact_;
  // How many bits of each word are taken.
  std::array<std::size_t, kRowWords> used_;
  int misses_ = 0;
};

}  // namespace calsynth
