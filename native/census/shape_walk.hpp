// Goes through the shapes that fit within the remainders of the tightest targets, growing them a cell at a time.
//
// Each remainder is one bit of a register, and each target a run of bits. A placement carries the bits of the
// remainders that hold it, so growing it costs one look-up for all the targets together.
#pragma once

#include "census/bit_rows.hpp"
#include "census/task.hpp"

namespace calsynth {

template <class Lanes>
class ShapeWalk : BitRows<Lanes> {
 public:
  using Mask = typename Lanes::Mask;
  using Tree = GrowthTree<Lanes::kWords>;

  // A bit for each remainder.
  using Row = typename BitRows<Lanes>::Row;
  static constexpr std::size_t kFewHolders = 4;

  // A profile may fail `misses` of the targets to come.
  void clear(int misses) {
    misses_ = misses;
    used_ = {};
    tops_ = lows_ = firsts_ = exact_ = {};
    blocks_ = {};
  }

  // Adds a target if there is room.
  bool add(const Remainders<Mask>& remainders) {
    // Remainders that share a bit count as their union, which only loses pruning.
    const int length = std::clamp<int>(remainders.size, 1, 64);
    const auto room = std::ranges::find_if(used_, [&](int used) { return used + length <= 64; });
    if (room == used_.end()) return false;
    const std::size_t word = room - used_.begin();
    for (std::size_t i = 0; i < remainders.size; ++i) {
      const std::size_t bit = *room + i % 64;
      for (int part = 0; part < Lanes::kWords; ++part)
        blocks_[kCells + part][bit].word[word] |= remainders.cells[i].word[part];
      blocks_[kProfiles][bit].word[word] |= remainders.profiles[i];
    }
    const Word low = Word{1} << *room, top = low << (length - 1);
    tops_.word[word] |= top;
    lows_.word[word] |= top - low;
    firsts_.word[word] |= low;
    if (remainders.size <= 64) {
      exact_.word[word] |= top | (top - low);
      std::copy_n(remainders.cells, remainders.size, &regions_[64 * word + *room]);
    }
    *room += length;
    return true;
  }

  // Calls `visit(shape, size, profiles, holders)` on each shape that the targets leave some of the profiles.
  template <class Visit>
  void for_each(Tree& tree, const ProfileSpace& space, ProfileSet profiles, int greatest_size, Visit&& visit) {
    Rows::transpose(blocks_[kProfiles].data());
    for (int part = 0; part < Lanes::kWords; ++part) {
      Rows::transpose(blocks_[kCells + part].data());
      std::ranges::copy(blocks_[kCells + part], &holders_[kBits + 64 * part]);
    }
    if (!(profiles = supported(profiles, ~Flags{}))) return;
    visit(Tree::kMonomino, 1, profiles, Row{});
    if (!(profiles &= space.largest_above(1))) return;
    if (const std::size_t most = std::size_t(kBits) * tree.turns() * (greatest_size + 1); places_.size() < most) {
      places_.resize(most);
      held_.resize(most);
    }
    std::size_t count = 0;
    for (int cell = kBits; cell < 2 * kBits; ++cell)
      if (Lanes::any(load(holders_[cell])))
        for (int turn = 0; turn < tree.turns(); ++turn) {
          places_[count] = {static_cast<std::uint16_t>(cell * sizeof(Row)), static_cast<std::uint16_t>(turn)};
          held_[count++] = holders_[cell];
        }
    walk(tree, space, Tree::kMonomino, 1, profiles, 0, count, visit);
  }

  // Those of a shape's holders that allow one of the profiles.
  Row allowing(Row holders, ProfileSet profiles) const {
    Flags useful{};
    for (; profiles; profiles &= profiles - 1) useful |= load(blocks_[kProfiles][std::countr_zero(profiles)]);
    store(holders, load(holders) & useful & load(exact_));
    return holders;
  }

  // Finds the target with the fewest holders, if it has few, and moves them to `out`. Returns how many there are.
  std::size_t take_fewest(Row& holders, Mask* out) const {
    const Flags before = met(load(holders));
    Flags fewer = load(holders);
    for (std::size_t count = 1; count <= kFewHolders; ++count) {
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
  using Flags = typename Lanes::Flags;
  static constexpr int kBits = 64 * Lanes::kWords;
  static constexpr int kProfiles = 0, kCells = 1;
  // Where a shape's oldest cell lies, as a distance in bytes into `holders_`, and how the shape is turned.
  struct Place {
    std::uint16_t cell, turn;
  };

  // Visits the descendants of a shape of `size` cells, whose placements lie from `begin` to `end`.
  template <class Visit>
  void walk(Tree& tree, const ProfileSpace& space, int shape, int size, ProfileSet profiles, std::size_t begin,
            std::size_t end, Visit& visit) {
    const auto [first_child, end_child] = tree.children(shape);
    const ProfileSet larger = profiles & space.largest_above(size + 1);
    Place* const places = places_.data();
    Row* const held = held_.data();
    for (int child = first_child; child < end_child; ++child) {
      const char* shifted[Lanes::kMostTurns];
      for (int turn = 0; turn < (Lanes::kMostTurns == kMostLanes ? kMostLanes : tree.turns()); ++turn)
        shifted[turn] = reinterpret_cast<const char*>(holders_.data()) +
                        tree.offsets(child)[turn] * std::int64_t{sizeof(Row)};
      const auto grown = [&](std::size_t i) {
        return load(held[i]) & load(*reinterpret_cast<const Row*>(shifted[places[i].turn] + places[i].cell));
      };
      Flags holding{};
      CALSYNTH_UNROLL_TWICE
      for (std::size_t i = begin; i < end; ++i) holding |= grown(i);
      const ProfileSet left = supported(profiles, holding);
      Row holders;
      store(holders, holding);
      if (left) visit(child, size + 1, left, holders);
      if (!(left & larger) || tree.known_childless(child)) continue;
      // Most shapes end above, so it pays to list the placements in a second pass.
      std::size_t child_end = end;
      CALSYNTH_UNROLL_TWICE
      for (std::size_t i = begin; i < end; ++i) {
        const Flags still = grown(i);
        places[child_end] = places[i];
        store(held[child_end], still);
        child_end += Lanes::any(still);
      }
      walk(tree, space, child, size + 1, left & larger, end, child_end, visit);
    }
  }

  ProfileSet supported(ProfileSet profiles, Flags holding) const {
    if (!meets_enough(holding)) return 0;
    ProfileSet result = 0;
    for (; profiles; profiles &= profiles - 1) {
      const int profile = std::countr_zero(profiles);
      result |= Word{meets_enough(holding & load(blocks_[kProfiles][profile]))} << profile;
    }
    return result;
  }

  // The top bits of the runs with any bit set. Adding ones to the low bits carries into it unless they are all clear.
  Flags met(Flags bits) const { return load(tops_) & (((bits & load(lows_)) + load(lows_)) | bits); }

  bool meets_enough(Flags bits) const {
    const Flags unmet = load(tops_) ^ met(bits);
    if (!misses_) [[likely]]
      return !Lanes::any(unmet);
    return Rows::count(unmet) <= misses_;
  }

  // Each remainder's profiles and cells and, once transposed, the remainders of each profile and cell.
  std::array<std::array<Row, 64>, kCells + Lanes::kWords> blocks_;
  // The latter with a margin. A new cell touches the board, so it lies less than a whole mask beyond either end.
  std::array<Row, 3 * kBits> holders_{};
  // Of each run its top bit, the others, and its first; and the runs in which no remainders share a bit.
  Row tops_, lows_, firsts_, exact_;
  std::array<Mask, 64 * kRowWords> regions_;
  std::array<int, kRowWords> used_;
  int misses_ = 0;
  std::vector<Place> places_;
  // For each placement, the remainders that hold it.
  std::vector<Row> held_;
};

}  // namespace calsynth
