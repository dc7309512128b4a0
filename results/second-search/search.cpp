// Lists every set of at most K connected pieces, free to turn and flip, that tiles a calendar board on every date.
// It shares no code with calsynth. The lemmas below say why it loses no set.
//
//   c++ -std=c++20 -O3 -march=native search.cpp -o search
//   ./search K [FIRST LAST] < board.txt
//
// Shapes are numbered in order of size, and a set's pieces are chosen in falling order of number. FIRST and LAST limit
// the number of the first piece, so a run can be resumed or shared out. Fix a set that tiles every date: "the set".
#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <ctime>
#include <iostream>
#include <map>
#include <sstream>
#include <tuple>
#include <unordered_map>
#include <vector>
using namespace std;

using Cells = uint64_t;        // Bit 8 * row + column. A board has at most 7 rows and 7 columns.
using Date = vector<Cells>;    // Its rests: what the pieces chosen so far can leave of the cells to cover.
using Sizes = vector<int>;     // A profile: the sizes of a set's pieces, in falling order.
using Profiles = bitset<512>;  // A subset of `profiles`.
struct Shape {
  int size;
  vector<Cells> places;  // Every way to lay it on the board.
  vector<int> children;  // Shapes that have one more cell, and contain this one.
};

constexpr Cells kFirstColumn = 0x0101010101010101, kLastColumn = kFirstColumn << 7;
size_t most_pieces;
Cells board;
vector<Date> all_dates;
vector<Shape> shapes;
vector<Sizes> profiles;  // All that begin with the size of the first piece.
vector<int> chosen;
long branches, sets;

Cells with_neighbours(Cells x) { return x | x << 8 | x >> 8 | (x & ~kLastColumn) << 1 | (x & ~kFirstColumn) >> 1; }

// Lemma 1. Two reflections, in a row and in the diagonal, taken in turn give all eight turns and flips. Each image is
// pushed to the top left, so congruent shapes have the same images.
array<Cells, 8> images(Cells cells) {
  array<Cells, 8> all;
  for (int step = 0; step < 8; ++step) {
    Cells image = step % 2 ? __builtin_bswap64(cells) : 0;
    for (; step % 2 == 0 && cells; cells &= cells - 1)
      image |= Cells{1} << (countr_zero(cells) % 8 * 8 + countr_zero(cells) / 8);
    image >>= countr_zero(image) / 8 * 8;
    while (!(image & kFirstColumn)) image >>= 1;
    all[step] = cells = image;
  }
  return all;
}

// Lemma 2. A shift that breaks a connected shape at the right edge puts a cell in column 7, which is off the board.
vector<Cells> places(Cells cells) {
  vector<Cells> all;
  auto turned = images(cells);
  ranges::sort(turned);
  for (auto image = turned.begin(), end = unique(image, turned.end()); image != end; ++image)
    for (int shift = 0; shift <= countl_zero(*image); ++shift)
      if (!(*image << shift & ~board)) all.push_back(*image << shift);
  return all;
}

bool has_room(Cells rest, const vector<Cells>& places) {
  uint64_t ways = 0;
  for (Cells place : places) ways += !(place & ~rest);
  return ways > 0;
}

// Whether each date has a rest with room for the shape. A date that has none is tried first next time.
bool fits(const vector<Cells>& places, vector<Date>& dates) {
  auto failed = ranges::find_if(dates, [&](const Date& date) {
    return ranges::none_of(date, [&](Cells rest) { return has_room(rest, places); });
  });
  if (failed == dates.end()) return true;
  rotate(dates.begin(), failed, failed + 1);
  return false;
}

// Lemma 3. Each piece of the set fits on every date. A connected shape can lose a cell and stay connected (a leaf of a
// spanning tree), and then still fits. So this lists each piece, as a child of a shape with one cell less.
void add_next_size(int begin, int end) {
  unordered_map<Cells, int> parents;
  for (int parent = begin; parent < end; ++parent) {
    Cells cells = images(shapes[parent].places[0])[0] << 9;  // Leaves room above and to the left.
    for (Cells rim = with_neighbours(cells) ^ cells; rim; rim &= rim - 1)
      parents[ranges::min(images(cells | (rim & -rim)))] = parent;
  }
  vector<tuple<int, Cells, int>> fitting;  // Those with many places come first, which is merely faster.
  for (auto [cells, parent] : parents)
    if (auto all = places(cells); fits(all, all_dates)) fitting.emplace_back(-ssize(all), cells, parent);
  ranges::sort(fitting);
  for (auto [_, cells, parent] : fitting) {
    shapes[parent].children.push_back(shapes.size());
    shapes.push_back({popcount(cells), places(cells), {}});
  }
}

void add_profiles(Sizes sizes, int area) {
  if (area == 0) profiles.push_back(sizes);
  if (area <= 0 || sizes.size() == most_pieces) return;
  for (sizes.push_back(sizes.back()); sizes.back() > 0; --sizes.back()) add_profiles(sizes, area - sizes.back());
}

// Whether the sizes from `next` on can be dealt to the parts, whose areas have the same sum, and fill each exactly.
bool can_deal(const Sizes& sizes, size_t next, vector<int> parts) {
  if (next == sizes.size()) return true;
  for (int& part : parts) {
    if ((part -= sizes[next]) >= 0 && can_deal(sizes, next + 1, parts)) return true;
    part += sizes[next];
  }
  return false;
}

// Lemma 4. If the pieces still to come tile a rest, each lies within one connected part of it. So their sizes can be
// dealt to its parts, and the set's profile is among these. The answer depends only on the key, and is remembered.
unordered_map<uint64_t, Profiles> remembered;
const Profiles& could_fill(Cells rest) {
  static const Profiles none;
  uint64_t key = chosen.size(), count = chosen.size();  // Then the area of each part, as a digit in base 64.
  while (rest) {
    if (++count > most_pieces) return none;
    Cells part = rest & -rest;
    for (Cells before = 0; part != before;) before = part, part = with_neighbours(part) & rest;
    key = key * 64 + popcount(part);
    rest ^= part;
  }
  auto [entry, is_new] = remembered.try_emplace(key * 16 + count);
  if (is_new) {
    vector<int> parts;
    for (; count > chosen.size(); --count, key /= 64) parts.push_back(key % 64);
    for (size_t p = 0; p < profiles.size(); ++p)
      entry->second.set(p, profiles[p].size() >= chosen.size() && can_deal(profiles[p], chosen.size(), parts));
  }
  return entry->second;
}

// Calls `visit` with what each way of laying the newest piece leaves of the date, until it returns true.
bool any_rest(const Date& date, auto visit) {
  const vector<Cells>& places = shapes[chosen.back()].places;
  for (Cells rest : date)
    if (has_room(rest, places))
      for (Cells place : places)
        if (!(place & ~rest) && visit(rest ^ place)) return true;
  return false;
}

// Lemma 5. On every date, the set's tiling less the pieces chosen is a rest that its profile could fill. So that
// profile stays live, and `lay` keeps that rest.
Profiles still_live(Profiles live, vector<Date>& dates) {
  for (auto date = dates.begin(); date != dates.end() && live.any(); ++date) {
    Profiles unseen = live;
    if (any_rest(*date, [&](Cells rest) { return (unseen &= ~could_fill(rest)).none(); })) continue;
    live &= ~unseen;
    rotate(dates.begin(), date, date + 1);
  }
  return live;
}

// The dates with the newest piece laid. Those with the least open space come first, which is merely faster.
vector<Date> lay(const Profiles& live, const vector<Date>& dates) {
  vector<pair<uint64_t, Date>> ranked;
  for (const Date& date : dates) {
    Date rests;
    any_rest(date, [&](Cells rest) {
      if ((could_fill(rest) & live).any()) rests.push_back(rest);
      return false;
    });
    ranges::sort(rests);
    rests.erase(unique(rests.begin(), rests.end()), rests.end());
    uint64_t space = 0;
    for (Cells rest : rests) space += uint64_t{1} << popcount(rest & rest >> 1 & rest >> 8 & rest >> 9);
    ranked.emplace_back(space, rests);
  }
  ranges::sort(ranked);
  vector<Date> sorted;
  for (auto& [space, rests] : ranked) sorted.push_back(std::move(rests));
  return sorted;
}

bool tiles(Cells rest, size_t next) {
  return next == chosen.size() || ranges::any_of(shapes[chosen[next]].places, [&](Cells place) {
           return !(place & ~rest) && tiles(rest ^ place, next + 1);
         });
}

void print_if_it_tiles_every_date() {
  if (!ranges::all_of(all_dates, [](const Date& date) { return tiles(date[0], 0); })) return;
  ++sets;
  cout << "set";
  for (int number : chosen)
    for (Cells rows = images(shapes[number].places[0])[0], start = 1; rows; rows >>= 8, start = 0) {
      cout << (start ? ' ' : '/');
      for (unsigned row = rows & 255; row; row >>= 1) cout << ".#"[row & 1];
    }
  cout << endl;
}

// Lemma 6. To forget dates loses no set. It could add one, so a whole set is tried on all dates before it is printed.
vector<Date> first_of(const vector<Date>& dates, size_t count) {
  return {dates.begin(), dates.begin() + min(count, dates.size())};
}

void choose(int number, Profiles live, vector<Date>& dates);

// Lemma 7. The set's next piece has room in a rest of every date, and so have its ancestors, which it contains. Their
// numbers and sizes are lower than its own. So the walk down from the single cell comes to it.
void walk(int number, const vector<Profiles>& by_next_size, vector<Date>& dates, vector<Date>& tightest) {
  const Shape& shape = shapes[number];
  if (number > chosen.back() || shape.size >= ssize(by_next_size) || !fits(shape.places, tightest)) return;
  if (by_next_size[shape.size].any()) choose(number, by_next_size[shape.size], dates);
  for (int child : shape.children) walk(child, by_next_size, dates, tightest);
}

// Theorem. If `chosen` and then `number` begin the set, and its profile is live, this prints it: by induction.
void choose(int number, Profiles live, vector<Date>& dates) {
  chosen.push_back(number);
  if ((live = still_live(live, dates)).any()) {
    ++branches;
    vector<Profiles> by_next_size;
    for (size_t p = 0; p < profiles.size(); ++p) {
      if (!live[p]) continue;
      size_t size = profiles[p].size() > chosen.size() ? profiles[p][chosen.size()] : 0;
      if (size == 0) print_if_it_tiles_every_date();
      by_next_size.resize(max(by_next_size.size(), size + 1));
      by_next_size[size].set(p);
    }
    vector<Date> after = lay(live, chosen.size() == 1 ? dates : first_of(dates, 16)), tightest = first_of(after, 12);
    walk(0, by_next_size, after, tightest);
  }
  chosen.pop_back();
}

// Tries as first piece the shapes from `first` to `last`, which have one size, and prints a line of the record.
void search(int first, int last) {
  clock_t start = clock();
  branches = sets = 0, profiles.clear(), remembered.clear();
  add_profiles({shapes[first].size}, popcount(all_dates[0][0]) - shapes[first].size);
  Profiles all;
  for (size_t p = 0; p < profiles.size(); ++p) all.set(p);  // Throws if there are too many.
  vector<Date> dates = all_dates;
  for (int number = first; number <= last; ++number) choose(number, all, dates);
  cout << "shapes " << first << " to " << last << ", size " << shapes[first].size << ": " << branches << " branches, "
       << sets << " sets, " << 1000 * (clock() - start) / CLOCKS_PER_SEC << " ms" << endl;
}

// A row of the board is a line of words: a month, a day, `*` for a blank cell, or `-` for no cell.
bool read_board() {
  map<string, Cells> cell;
  string line, word;
  for (int row = 0; getline(cin, line); ++row) {
    istringstream words(line);
    for (int column = 0; words >> word; ++column) {
      if (row > 6 || column > 6) return false;
      if (word != "-") board |= cell[word] = Cells{1} << (8 * row + column);
    }
  }
  for (auto [month, days] : {pair{"Jan", 31}, {"Feb", 29}, {"Mar", 31}, {"Apr", 30}, {"May", 31}, {"Jun", 30},
                             {"Jul", 31}, {"Aug", 31}, {"Sep", 30}, {"Oct", 31}, {"Nov", 30}, {"Dec", 31}})
    for (int day = 1; day <= days; ++day)
      if (cell[month] && cell[to_string(day)]) all_dates.push_back({board ^ cell[month] ^ cell[to_string(day)]});
  return !all_dates.empty();
}

int main(int count, char** arguments) {
  if (count != 2 && count != 4) return cerr << "usage: search K [FIRST LAST] < BOARD\n", 2;
  most_pieces = stoi(arguments[1]);
  int first = count > 2 ? stoi(arguments[2]) : 0, last = count > 2 ? stoi(arguments[3]) : INT32_MAX;
  if (most_pieces < 1 || most_pieces > 8) return cerr << "K must be 1 to 8\n", 2;
  if (!read_board()) return cerr << "the board needs a month, a day, and at most 7 rows and 7 columns\n", 2;
  cout << "at most " << most_pieces << " pieces, " << popcount(board) << " cells, " << all_dates.size() << " dates\n";
  shapes.push_back({1, places(1), {}});
  for (int begin = 0, end = 1; begin < end; begin = end, end = shapes.size()) {
    int stop = min(end - 1, last), batch = max(100, (end - begin) / 10 + 1);
    for (int number = max(begin, first); number <= stop; number += batch) search(number, min(number + batch - 1, stop));
    if (end > last) return 0;
    add_next_size(begin, end);
  }
  cout << "no more shapes fit on every date; " << clock() / CLOCKS_PER_SEC << " s in all\n";
}
