// Merges the equal states of a bucket.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "counting/branchless.hpp"
#include "counting/huge_pages.hpp"
#include "core/watch.hpp"

namespace calsynth {

template <int Words, class Tag>
struct SweepState {
  std::array<Word, Words> free;
  Word inventory;
  Tag tag;

  Word hash() const { return Bits<Words>{free}.hash() + inventory * 0xd6e8feb86659fd93; }
  bool equals(const SweepState& other) const {
    Word difference = inventory ^ other.inventory;
    for (int w = 0; w < Words; ++w) difference |= free[w] ^ other.free[w];
    return !difference;
  }
};

// Each state is compared with one other: the latest before it with the same hash. A collision only costs a merge.
template <class State>
class Merger {
 public:
  // The pages are full, except the last. They keep their order, and lose the states that later ones absorb.
  template <class Semiring>
  void merge(std::vector<std::span<State>>& pages, Semiring& semiring, Watch& watch) {
    const std::size_t count = (pages.size() - 1) * kBatchSize + pages.back().size();
    const int bits = std::min<int>(kMostBits, std::bit_width(count) + 1);
    latest_.assign(std::size_t{1} << bits, 0);
    absorbed_.assign(count / 64 + 1, 0);
    const auto state_at = [&](std::uint32_t index) -> State& { return pages[index / kBatchSize][index % kBatchSize]; };
    for (std::uint32_t first = 0; const auto page : pages) {
      watch.tick(page.size());
      std::uint32_t hashes[kBatchSize], earlier[kBatchSize];
      for (std::uint32_t i = 0; i < page.size(); ++i) {
        hashes[i] = page[i].hash() >> (64 - bits);
        CALSYNTH_PREFETCH(&latest_[hashes[i]]);
      }
      for (std::uint32_t i = 0; i < page.size(); ++i) {
        earlier[i] = std::exchange(latest_[hashes[i]], first + i);
        CALSYNTH_PREFETCH(&state_at(earlier[i]));
      }
      // A state with no earlier one is compared with the very first, which must not absorb itself.
      for_each_where(
          page.size(), [&](int i) { return bool(page[i].equals(state_at(earlier[i])) & (first + i != 0)); },
          [&](int i) {
            page[i].tag = semiring.join(page[i].tag, state_at(earlier[i]).tag);
            absorbed_[earlier[i] / 64] |= Word{1} << earlier[i] % 64;
          });
      first += kBatchSize;
    }
    for (std::size_t first = 0; auto& page : pages) {
      State* kept = page.data();
      for (std::size_t i = 0; i < page.size(); i += 64) {
        const Word present = ~Word{0} >> (64 - std::min<std::size_t>(64, page.size() - i));
        for (Word rest = present & ~absorbed_[(first + i) / 64]; rest; rest &= rest - 1)
          *kept++ = page[i + std::countr_zero(rest)];
      }
      page = {page.data(), kept};
      first += kBatchSize;
    }
  }

 private:
  static constexpr int kMostBits = 22;

  HugeVector<std::uint32_t> latest_;
  std::vector<Word> absorbed_;
};

}  // namespace calsynth
