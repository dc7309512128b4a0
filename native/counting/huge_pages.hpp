// Large blocks of memory on huge pages, where the system has them. Touching small pages for the first time would
// otherwise take a fifth of a short count.
#pragma once

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include <cstdlib>
#include <new>
#include <vector>

namespace calsynth {

constexpr std::size_t kHugePage = 2 << 20;

inline void* allocate(std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (bytes >= kHugePage / 2) {
    bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
    void* block = std::aligned_alloc(kHugePage, bytes);
    if (!block) throw std::bad_alloc();
    madvise(block, bytes, MADV_HUGEPAGE);
    return block;
  }
#endif
  void* block = std::malloc(bytes);
  if (!block) throw std::bad_alloc();
  return block;
}

struct Free {
  void operator()(void* block) const { std::free(block); }
};

template <class T>
struct HugeAllocator {
  using value_type = T;
  HugeAllocator() = default;
  template <class Other>
  HugeAllocator(const HugeAllocator<Other>&) {}
  T* allocate(std::size_t count) { return static_cast<T*>(calsynth::allocate(count * sizeof(T))); }
  void deallocate(T* block, std::size_t) { std::free(block); }
  bool operator==(const HugeAllocator&) const = default;
};

template <class T>
using HugeVector = std::vector<T, HugeAllocator<T>>;

}  // namespace calsynth
