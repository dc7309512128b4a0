// Passes over a batch that have no branch to mispredict, and no store whose address waits on the data.
#pragma once

#include <algorithm>

#include "core/bits.hpp"

namespace calsynth {

constexpr int kBatchSize = 256;

// Bit i says whether `holds(i)`, for up to 64 of them.
template <class Test>
CALSYNTH_INLINE Word flags(int count, Test&& holds) {
  Word result = 0;
  for (int i = count; i-- > 0;) result = 2 * result + holds(i);
  return result;
}

template <class Test, class Visit>
CALSYNTH_INLINE void for_each_where(int count, Test&& holds, Visit&& visit) {
  for (int first = 0; first < count; first += 64) {
    const Word chosen = flags(std::min(64, count - first), [&](int i) { return holds(first + i); });
    for (Word rest = chosen; rest; rest &= rest - 1) visit(first + std::countr_zero(rest));
  }
}

}  // namespace calsynth
