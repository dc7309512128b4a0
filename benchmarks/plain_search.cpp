// The yardstick: a plain depth-first search that covers the first empty cell, or leaves it open, and treats a cell with
// no empty neighbour as open. It is wrong for sets with a monomino. rivals.py builds it and writes its input.
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace {

int read_number() {
  int number;
  if (std::scanf("%d", &number) != 1) std::exit(2);
  return number;
}

int first_cell(std::uint64_t cells) { return std::countr_zero(cells); }
int first_cell(unsigned __int128 cells) {
  const auto low = static_cast<std::uint64_t>(cells);
  return low ? first_cell(low) : 64 + first_cell(static_cast<std::uint64_t>(cells >> 64));
}

// Cells are bits, row after row with a gap between rows. These are fixed when it is built, as in a one-puzzle solver.
using Cells = CELLS;
constexpr int kSteps[] = {STEPS}, kGroups = GROUPS, kKinds = KINDS;

Cells read_cells() {
  Cells cells = 0;
  for (int count = read_number(); count > 0; --count) cells |= Cells{1} << read_number();
  return cells;
}

Cells group[kGroups + 1], labelled;
int copies[kKinds];
std::vector<Cells> starting[8 * sizeof(Cells)][kKinds];

template <bool kStopAtFirst>
long search(Cells empty, unsigned kinds_left, Cells open) {
  Cells touched = 0;
  for (const int step : kSteps) touched |= empty << step | empty >> step;
  open |= kinds_left ? empty & ~touched : empty;
  empty &= ~open;
  if (open & ~labelled) return 0;
  for (int i = 0; i < kGroups; ++i) {
    const Cells chosen = open & group[i];
    if (chosen & (chosen - 1) || !(chosen | (empty & group[i]))) return 0;
  }
  if (!kinds_left) return 1;

  const int cell = first_cell(empty);
  long tilings = kGroups && !kStopAtFirst ? search<false>(empty & (empty - 1), kinds_left, open | Cells{1} << cell) : 0;
  for (unsigned kinds = kinds_left; kinds; kinds &= kinds - 1) {
    const int kind = std::countr_zero(kinds);
    const unsigned rest = COPIES && --copies[kind] ? kinds_left : kinds_left ^ 1u << kind;
    for (const Cells placement : starting[cell][kind]) {
      if (placement & ~empty) continue;
      tilings += search<kStopAtFirst>(empty ^ placement, rest, open);
      if (kStopAtFirst && tilings) break;
    }
    if (COPIES) ++copies[kind];
    if (kStopAtFirst && tilings) break;
  }
  return tilings;
}

}  // namespace

// Prints the CPU seconds of the search, and the number of targets solved or, given no targets, of all tilings.
int main() {
  const Cells board = read_cells();
  for (int i = 0; i < kGroups; ++i) labelled |= group[i] = read_cells();
  for (int kind = 0; kind < kKinds; ++kind) {
    copies[kind] = read_number();
    for (int count = read_number(); count > 0; --count) {
      const Cells placement = read_cells();
      starting[first_cell(placement)][kind].push_back(placement);
    }
  }
  std::vector<Cells> targets(read_number());
  for (Cells& open : targets) open = read_cells();

  constexpr unsigned kAllKinds = (1u << kKinds) - 1;
  const std::clock_t start = std::clock();
  long result = targets.empty() ? search<false>(board, kAllKinds, 0) : 0;
  for (const Cells open : targets) result += search<true>(board, kAllKinds, open);
  std::printf("%f %ld\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, result);
}
