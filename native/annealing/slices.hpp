// Targets that differ only in one open cell form a slice, such as a month. One search can serve a whole slice.
#pragma once

#include <map>
#include <vector>

#include "core/bits.hpp"

namespace calsynth {

template <int Words>
struct OpenSlice {
  // Each target leaves all the `shared` cells open, and one of the `holes` if there are any.
  Bits<Words> shared, holes;
  std::vector<int> target_at;
};

template <int Words>
std::vector<OpenSlice<Words>> slices_along(const Bits<Words>& group, const std::vector<Bits<Words>>& targets) {
  int number = 0;
  std::map<Bits<Words>, std::size_t> places;
  std::vector<OpenSlice<Words>> result;
  for (const Bits<Words>& open : targets) {
    const auto [place, is_new] = places.try_emplace(open - group, result.size());
    if (is_new) result.push_back({open - group, {}, std::vector<int>(64 * Words)});
    OpenSlice<Words>& slice = result[place->second];
    slice.holes |= open & group;
    (open & group).for_each([&](int cell) { slice.target_at[cell] = number; });
    ++number;
  }
  return result;
}

}  // namespace calsynth
