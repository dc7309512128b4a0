// Numbers of tilings, in 128 bits. Not every compiler has an integer that wide.
#pragma once

#include "core/bits.hpp"

namespace calsynth {

struct Count {
  Word low, high;

  Count() = default;
  constexpr Count(Word low_word, Word high_word = 0) : low(low_word), high(high_word) {}
};

// Arithmetic stops at `kOverflow`, so a count is either exact or known to be too large.
constexpr Count kOverflow{~Word{0}, ~Word{0}};

constexpr Count plus(Count a, Count b) {
  const Word low = a.low + b.low;
  if (!(a.high | b.high)) [[likely]]
    return {low, low < a.low};
  const Word highs = a.high + b.high, high = highs + (low < a.low);
  return highs < a.high || high < highs ? kOverflow : Count{low, high};
}

// Long multiplication, with half words as digits.
constexpr Count full_product(Word a, Word b) {
  constexpr Word kHalf = 0xffffffff;
  const Word lows = (a & kHalf) * (b & kHalf);
  const Word first = (a >> 32) * (b & kHalf) + (lows >> 32);
  const Word second = (a & kHalf) * (b >> 32) + (first & kHalf);
  return {a * b, (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32)};
}

constexpr Count times(Count a, Count b) {
  if (a.high && b.high) return kOverflow;
  const Count crossed = a.high ? full_product(a.high, b.low) : full_product(a.low, b.high);
  return crossed.high ? kOverflow : plus(full_product(a.low, b.low), {0, crossed.low});
}

// Few boards reach the upper word, so the carries are checked here.
static_assert(plus(~Word{0}, 1).high == 1 && plus({~Word{0}, 1}, {1, 2}).high == 4);
static_assert(plus(kOverflow, 1).low == kOverflow.low && plus({0, ~Word{0}}, {0, 1}).low == kOverflow.low);
static_assert(times(~Word{0}, ~Word{0}).high == ~Word{1} && times(~Word{0}, ~Word{0}).low == 1);
static_assert(times({5, 7}, 3).high == 21 && times(3, {5, 7}).high == 21 && times(kOverflow, 0).high == 0);
static_assert(times({0, 1}, {0, 1}).low == kOverflow.low && times({0, Word{1} << 63}, 2).low == kOverflow.low);

}  // namespace calsynth
