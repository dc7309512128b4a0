// Lists that grow a page at a time. Emptied pages are used again, as fresh memory costs more than the work done in it.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "counting/branchless.hpp"
#include "counting/huge_pages.hpp"

namespace calsynth {

template <class Entry>
class Buckets {
 public:
  using Page = std::span<Entry>;

  explicit Buckets(int count) : tails_(count), pages_(count) {}

  void push(int bucket, const Entry& entry) {
    Tail& tail = tails_[bucket];
    if (tail.next == tail.end) [[unlikely]]
      add_page(bucket);
    *tail.next++ = entry;
  }

  // Empties a bucket. Its pages stay valid until they are released.
  std::vector<Page> take(int bucket) {
    std::vector<Page> pages = std::exchange(pages_[bucket], {});
    if (!pages.empty()) pages.back() = {pages.back().data(), tails_[bucket].next};
    tails_[bucket] = {};
    return pages;
  }

  void release(Page page) { spare_.push_back(page.data()); }

  // The memory in pages that have not been released.
  std::size_t bytes() const { return (owned_ - spare_.size()) * kPageBytes; }

 private:
  static constexpr std::size_t kPageBytes = kBatchSize * sizeof(Entry);

  struct Tail {
    Entry *next = nullptr, *end = nullptr;
  };

  CALSYNTH_NOINLINE void add_page(int bucket) {
    if (spare_.empty()) add_slab();
    Entry* page = spare_.back();
    spare_.pop_back();
    pages_[bucket].emplace_back(page, kBatchSize);
    tails_[bucket] = {page, page + kBatchSize};
  }

  void add_slab() {
    const std::size_t bytes = owned_ * kPageBytes < kHugePage / 4 ? kHugePage / 32 : kHugePage;
    Entry* slab = static_cast<Entry*>(slabs_.emplace_back(allocate(bytes)).get());
    for (std::size_t page = bytes / kPageBytes; page-- > 0; ++owned_) spare_.push_back(slab + page * kBatchSize);
  }

  std::vector<Tail> tails_;
  std::vector<std::vector<Page>> pages_;
  std::vector<Entry*> spare_;
  std::vector<std::unique_ptr<void, Free>> slabs_;
  std::size_t owned_ = 0;
};

}  // namespace calsynth
