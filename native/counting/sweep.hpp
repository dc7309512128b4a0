// The first-free-cell search, run breadth first.
//
// A state is the free cells and the inventory. States wait in the bucket of their first free cell, and when its turn comes
// equal ones merge. Each stage then passes over many states without a branch that depends on them, which is where
// depth-first search loses most of its time.
#pragma once

#include "counting/buckets.hpp"
#include "counting/tables.hpp"
#include "counting/merger.hpp"

namespace calsynth {

template <int Words, class Semiring>
class Sweep {
 public:
  using Mask = Bits<Words>;
  using Tag = typename Semiring::Tag;

  using State = SweepState<Words, Tag>;
  using Page = std::span<State>;

  // The bucket of the states with no free cell.
  static constexpr int kEnd = 64 * Words;

  Sweep(const SweepTables<Words>& tables, Semiring& semiring, bool avx2, Watch& watch)
      : tables_(tables), semiring_(semiring), avx2_(avx2), watch_(watch), buckets_(kEnd + 1) {}

  void add(const Mask& free, Word inventory, Tag tag) { buckets_.push(free.first(), {free.word, inventory, tag}); }

  // Finishes every state that was added. It holds about twice `memory` bytes at most.
  void run(std::size_t memory) {
    const std::size_t semiring_before = semiring_.bytes(), limit = bytes() + memory;
    for (int cell = 0; cell < kEnd; ++cell) {
      std::vector<Page> pages = take_merged(cell);
      for (auto page = pages.begin(); page != pages.end(); ++page) {
        expand(*page, cell);
        if (bytes() <= limit) continue;
        run_in_parts({page + 1, pages.end()}, memory > kLeastMemory ? memory / 2 : memory);
        break;
      }
    }
    for (const Page& page : take_merged(kEnd)) {
      for (const State& state : page) semiring_.harvest(state.tag, watch_);
      buckets_.release(page);
    }
    semiring_.rewind(semiring_before);
  }

  // Empties a cell's bucket, for a caller who runs the sweep step by step.
  std::vector<Page> take(int cell) { return buckets_.take(cell); }

  // Puts the children of a page of states, whose first free cell is `cell`, in their buckets, and releases the page.
  void expand(Page states, int cell) {
    watch_.tick(states.size() * tables_.moves().words());
    for (int word = 0; word < tables_.moves().words(); ++word) place_pieces(states, cell, word);
    if (const Word flag = tables_.flag_at(cell)) leave_open(states, cell, flag);
    buckets_.release(states);
  }

 private:
  // With less, parts would be too small to fill batches.
  static constexpr std::size_t kLeastMemory = 2 << 20;

  std::size_t bytes() const { return buckets_.bytes() + semiring_.bytes(); }

  std::vector<Page> take_merged(int cell) {
    std::vector<Page> pages = take(cell);
    if (!pages.empty()) merger_.merge(pages, semiring_, watch_);
    return pages;
  }

  // Finishes the waiting states a few at a time. Counts add up, so all that is lost is merges between the parts.
  void run_in_parts(std::vector<Page> pages, std::size_t memory) {
    constexpr std::size_t kRoomToGrow = 16;
    for (int cell = 0; cell <= kEnd; ++cell)
      for (const auto& page : buckets_.take(cell)) pages.push_back(page);
    for (std::size_t held = 0; const auto& page : pages) {
      for (const State& state : page) buckets_.push(Mask{state.free}.first(), state);
      buckets_.release(page);
      held += page.size_bytes();
      if (held * kRoomToGrow < memory && &page != &pages.back()) continue;
      run(memory);
      held = 0;
    }
  }

  void place_pieces(std::span<const State> states, int cell, int word) {
    const Moves<Words>& moves = tables_.moves();
    Word slots[kBatchSize];
    for (std::size_t i = 0; i < states.size(); ++i)
      slots[i] = moves.fitting({states[i].free}, cell, word) & tables_.in_inventory(states[i].inventory, word);
    const Mask* const placements = &moves.placement(cell, 0);
    const Word* const costs = tables_.costs();
    int size = 0;
    // Each round makes one move from every state that has any left.
    for (std::size_t first = 0; first < states.size(); first += 64) {
      const int count = std::min<int>(64, states.size() - first);
      Word waiting = flags(count, [&](int i) { return slots[first + i] != 0; });
      while (waiting) {
        if (size + 64 > kBatchSize) deliver<false>(std::exchange(size, 0), cell);
        for (Word round = waiting; round; round &= round - 1) {
          const int i = std::countr_zero(round), slot = 64 * word + std::countr_zero(slots[first + i]);
          stage(size++, states[first + i], placements[slot], costs[slot]);
          waiting ^= Word{!(slots[first + i] &= slots[first + i] - 1)} << i;
        }
      }
    }
    if (size) deliver<false>(size, cell);
  }

  void leave_open(std::span<const State> states, int cell, Word flag) {
    int size = 0;
    for_each_where(
        states.size(), [&](int i) { return (states[i].inventory & flag) != 0; },
        [&](int i) { stage(size++, states[i], Mask::single(cell), flag); });
    if (size) deliver<true>(size, cell);
  }

  void stage(int place, const State& parent, const Mask& cells, Word cost) {
    for (int w = 0; w < Words; ++w) batch_.free[w][place] = parent.free[w] ^ cells.word[w];
    batch_.inventory[place] = parent.inventory - cost;
    tags_[place] = parent.tag;
  }

  // Sends the staged states on, except the dead ends.
  template <bool kOpened>
  CALSYNTH_NOINLINE void deliver(int size, int cell) {
    batch_.size = size;
    tables_.dead_ends().mark(batch_, cell, avx2_);
    for_each_where(size, [&](int i) { return !batch_.dead[i]; }, [&](int i) {
      Mask free;
      for (int w = 0; w < Words; ++w) free.word[w] = batch_.free[w][i];
      add(free, batch_.inventory[i], kOpened ? semiring_.open(tags_[i], cell) : tags_[i]);
    });
  }

  const SweepTables<Words>& tables_;
  Semiring& semiring_;
  bool avx2_;
  Watch& watch_;
  Buckets<State> buckets_;
  Merger<State> merger_;
  StateBatch<Words> batch_{};
  Tag tags_[kBatchSize];
};

}  // namespace calsynth
