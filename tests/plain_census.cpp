// A second census, for checking the first. It shares no code with native/, and has no list or tree of shapes.
//
// Given a largest piece, it lays that piece in every way on ONE target, and cuts up the rest from its first free
// cell, in any order of size. A partial set is dropped only if a fresh search fails to lay it on some target.
//
// Reads whole numbers from stdin (see plain_census.py), and prints each set as a line of masks. Given the argument
// `shapes` it prints instead the lowest placement of each shape that fits on every target.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <iostream>
#include <map>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

using Mask = std::uint64_t;
using Set = std::vector<int>;  // Numbers of shapes.

struct Motion {
  Mask domain = 0;
  std::vector<Mask> image;  // By cell. Zero if the cell leaves the board.
};

static Mask around_byte[8][256];  // The neighbours of the cells in each byte of a mask.
static std::vector<Mask> regions;
static std::vector<Motion> motions;
static int piece_count, largest;

constexpr std::size_t kMostRemembered = 5'000'000, kFew = 64;
static std::vector<std::vector<Mask>> placements;  // By shape, in increasing order.
static std::unordered_map<Mask, int> shape_at;
static std::map<Set, bool> judged;
static std::vector<std::vector<Mask>> rests;  // For each target, what the largest piece can leave of it.

static int shape_of(Mask part) {
  if (auto known = shape_at.find(part); known != shape_at.end()) return known->second;
  std::vector<Mask> images;
  for (const Motion& motion : motions) {
    if (part & ~motion.domain) continue;
    Mask image = 0;
    for (Mask rest = part; rest; rest &= rest - 1) image |= motion.image[std::countr_zero(rest)];
    if (shape_at.emplace(image, placements.size()).second) images.push_back(image);
  }
  std::ranges::sort(images);
  placements.push_back(images);
  return placements.size() - 1;
}

static Mask around(Mask cells) {
  Mask all = 0;
  for (int byte = 0; byte < 8; ++byte) all |= around_byte[byte][cells >> 8 * byte & 255];
  return all;
}

// No piece spans two connected parts, or has more cells than the largest.
static bool could_take(Mask cells, int pieces) {
  if (std::popcount(cells) < pieces) return false;
  while (cells && pieces >= 0) {
    int size = std::popcount(cells);
    for (Mask front = cells & -cells; front; front = around(front) & cells) cells ^= front;
    pieces -= (size - std::popcount(cells) + largest - 1) / largest;
  }
  return pieces >= 0;
}

static bool can_lay(const Set& set, std::size_t laid, Mask free) {
  return laid == set.size() || std::ranges::any_of(placements[set[laid]], [&](Mask place) {
           return !(place & ~free) && could_take(free ^ place, piece_count - laid - 1) &&
                  can_lay(set, laid + 1, free ^ place);
         });
}

// For a whole set, this says whether it tiles every target. A partial one is tried only on those that failed last.
static bool lies_on_the_targets(Set set) {
  std::sort(set.begin() + 1, set.end(), [](int a, int b) {
    return std::pair(std::popcount(placements[a][0]), a) > std::pair(std::popcount(placements[b][0]), b);
  });
  auto [entry, is_new] = judged.try_emplace(set);
  if (!is_new) return entry->second;
  auto tried = std::span(rests).first(std::ssize(set) < piece_count ? std::min(kFew, rests.size()) : rests.size());
  auto failed = std::ranges::find_if(tried, [&](const std::vector<Mask>& ways) {
    return std::ranges::none_of(ways, [&](Mask rest) { return can_lay(set, 1, rest); });
  });
  if (failed != tried.end()) std::rotate(tried.begin(), failed, failed + 1);
  return entry->second = failed == tried.end();
}

static void cut(Set& set, Mask free);

// Tries as the next piece `part`, and each connected superset of it that has no `barred` cell.
static void grow(Set& set, Mask free, Mask part, Mask fringe, Mask barred) {
  int after = piece_count - set.size() - 1;
  if (part && std::popcount(free ^ part) <= after * largest && could_take(free ^ part, after)) {
    set.push_back(shape_of(part));
    if (lies_on_the_targets({set[0], set.back()}) && lies_on_the_targets(set)) cut(set, free ^ part);
    set.pop_back();
  }
  if (std::popcount(part) == largest) return;
  for (; fringe; fringe &= fringe - 1) {
    Mask cell = fringe & -fringe;
    barred |= cell;
    grow(set, free, part | cell, (fringe | around(cell)) & free & ~barred, barred);
  }
}

static void cut(Set& set, Mask free) {
  int left = piece_count - set.size();
  if (left > 1) grow(set, free, 0, free & -free, 0);
  if (left != 1) return;
  set.push_back(shape_of(free));
  lies_on_the_targets(set);
  set.pop_back();
}

static void print_sets(Mask leader) {
  largest = std::popcount(leader);
  judged.clear();
  if (shape_at.size() > kMostRemembered) shape_at.clear(), placements.clear();
  Set set{shape_of(leader)};
  rests.clear();
  for (Mask region : regions) {
    std::vector<Mask>& ways = rests.emplace_back();
    for (Mask place : placements[set[0]])
      if (!(place & ~region) && could_take(region ^ place, piece_count - 1)) ways.push_back(region ^ place);
    if (ways.empty()) return;
  }
  std::ranges::sort(rests, {}, [](const std::vector<Mask>& ways) { return ways.size(); });
  lies_on_the_targets(set);
  for (Mask rest : std::vector(rests[0])) cut(set, rest);
  for (const auto& [shapes, tiles] : judged) {
    if (!tiles || std::ssize(shapes) < piece_count) continue;
    for (int shape : shapes) std::cout << placements[shape][0] << ' ';
    std::cout << '\n';
  }
}

// Where each motion that keeps a part on the board takes it.
using Images = std::vector<std::pair<const Motion*, Mask>>;

// Adds each connected superset of a part, within `free`, that fits on every target.
static void list(const Images& images, Mask fringe, Mask free, std::set<Mask>& shapes) {
  for (Images grown; fringe; fringe &= fringe - 1, grown.clear()) {
    int cell = std::countr_zero(fringe);
    free ^= Mask{1} << cell;
    for (auto [motion, image] : images)
      if (motion->image[cell]) grown.emplace_back(motion, image | motion->image[cell]);
    auto failed = std::ranges::find_if(regions, [&](Mask region) {
      return std::ranges::all_of(grown, [&](const auto& place) { return place.second & ~region; });
    });
    if (failed != regions.end()) {
      std::rotate(regions.begin(), failed, failed + 1);
      continue;
    }
    shapes.insert(std::ranges::min(grown, {}, &Images::value_type::second).second);
    list(grown, (fringe | around(fringe & -fringe)) & free, free, shapes);
  }
}

// Every such shape is a part of any one region. One whose open cells lie near the middle has the fewest parts.
static void print_shapes() {
  Mask free = std::ranges::min(regions, {}, [](Mask region) {
    long room = 0;
    for (const Motion& motion : motions) room += 1L << std::popcount(motion.domain & region) / 4;
    return room;
  });
  Images images;
  for (const Motion& motion : motions) images.emplace_back(&motion, 0);
  std::set<Mask> shapes;
  for (; free; free &= free - 1) list(images, free & -free, free, shapes);
  for (Mask shape : shapes) std::cout << shape << '\n';
}

static Mask number() {
  Mask value = 0;
  std::cin >> value;
  return value;
}

static std::vector<Mask> numbers() {
  std::vector<Mask> values(number());
  std::ranges::generate(values, number);
  return values;
}

int main(int arguments, char**) {
  piece_count = number();
  for (int cell = 0; Mask neighbours : numbers()) {
    for (int byte = 0; byte < 256; ++byte) around_byte[cell / 8][byte] |= byte >> cell % 8 & 1 ? neighbours : 0;
    ++cell;
  }
  regions = numbers();
  motions.resize(number());
  for (Motion& motion : motions) motion = {number(), numbers()};
  if (arguments > 1) print_shapes();
  for (Mask leader : numbers()) print_sets(leader);
}
