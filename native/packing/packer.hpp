// Counts the packings of one set in many regions of the square grid, most of which are narrow and have none.
//
// The first-free-cell search builds tables for each region, and meets a bottleneck only when it gets there. This one
// first drops every placement that cuts off an area which is no multiple of the pieces' common size; that alone
// refutes most narrow regions. Then it always branches on the cell or piece with the fewest placements left.
#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "core/bits.hpp"
#include "core/watch.hpp"

namespace calsynth {

// Bit c of row r is the cell (r, c).
using Rows = std::vector<Word>;

// One way that a piece can lie: (row, column) pairs in reading order, both from zero.
using Pose = std::vector<std::pair<int, int>>;

struct FlatPiece {
  std::vector<Pose> poses;
  int copies;
};

template <int Words>
class Packer {
 public:
  using Mask = Bits<Words>;

  explicit Packer(std::vector<FlatPiece> pieces) : pieces_(std::move(pieces)), left_(pieces_.size()) {
    for (const FlatPiece& piece : pieces_) unit_ = std::gcd(unit_, static_cast<int>(piece.poses[0].size()));
  }

  // The region is connected, and has the area of the pieces.
  Word count(const Rows& rows, Watch& watch) {
    watch_ = &watch;
    number_cells(rows);
    if (!list_placements(rows)) return 0;
    index_placements();
    // A piece narrows the search more than a cell does, as long as nothing has been placed.
    Choice first;
    choose_piece(alive_.data(), first);
    return first.item < 0 ? search(cells_, alive_.data()) : branch(first.item, cells_, alive_.data());
  }

 private:
  struct Placement {
    Mask mask;
    int kind;
  };
  // An item is a cell or, after those, a kind of piece.
  struct Choice {
    int item = -1, options = 1 << 30;
  };
  // The words of an item's bit set that are not zero.
  struct Span {
    int begin, end;
  };

  void number_cells(const Rows& rows) {
    cells_ = {};
    size_ = 0;
    cell_at_.resize(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row)
      for (Word rest = rows[row]; rest; rest &= rest - 1) {
        const int column = std::countr_zero(rest), cell = size_++;
        const auto join = [&](int other) { neighbours_[cell].set(other), neighbours_[other].set(cell); };
        cell_at_[row][column] = static_cast<std::uint8_t>(cell);
        cells_.set(cell);
        neighbours_[cell] = {};
        if (rows[row] << 1 >> column & 1) join(cell - 1);
        if (row && rows[row - 1] >> column & 1) join(cell_at_[row - 1][column]);
      }
  }

  // Stops at the first piece that has no place.
  bool list_placements(const Rows& rows) {
    placements_.clear();
    for (int kind = 0; kind < std::ssize(pieces_); ++kind) {
      const std::size_t before = placements_.size();
      for (const auto& pose : pieces_[kind].poses) list_pose(rows, pose, kind);
      watch_->tick(1 + placements_.size() - before);
      if (placements_.size() == before) {
        // The piece that refuted one region is likely to refute the next.
        std::swap(pieces_[kind], pieces_[kind / 2]);
        return false;
      }
      left_[kind] = pieces_[kind].copies;
    }
    return true;
  }

  void list_pose(const Rows& rows, const Pose& pose, int kind) {
    for (int top = 0; top + pose.back().first < std::ssize(rows); ++top) {
      Word corners = ~Word{0};
      for (const auto& [row, column] : pose) corners &= column < 64 ? rows[top + row] >> column : 0;
      for (; corners; corners &= corners - 1) {
        Mask mask, rim;
        for (const auto& [row, column] : pose) {
          const int cell = cell_at_[top + row][std::countr_zero(corners) + column];
          mask.set(cell);
          rim |= neighbours_[cell];
        }
        if (unit_ == 1 || leaves_whole_units(cells_ - mask, rim - mask)) placements_.push_back({mask, kind});
      }
    }
  }

  // Every part of `free` touches the piece, so the part that takes in the rest of its rim is the last, and adds up.
  bool leaves_whole_units(Mask free, const Mask& rim) const {
    while (free) {
      const int before = free.count();
      Mask front = (rim & free).lowest();
      for (free -= front; front; free -= front) {
        if (!(rim & free)) return true;
        Mask reached;
        front.for_each([&](int cell) { reached |= neighbours_[cell]; });
        front = reached & free;
      }
      if ((before - free.count()) % unit_) return false;
    }
    return true;
  }

  // Numbers the placements by their first cells, so that those on any one cell lie in a few words.
  void index_placements() {
    std::array<int, 64 * Words + 1> next{};
    for (const Placement& placement : placements_) ++next[placement.mask.first() + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    const int items = size_ + static_cast<int>(pieces_.size());
    words_ = static_cast<int>(placements_.size() + 63) / 64;
    numbered_.resize(placements_.size());
    using_.assign(static_cast<std::size_t>(items) * words_, 0);
    for (const Placement& placement : placements_) {
      const int number = next[placement.mask.first()]++;
      const auto mark = [&](int item) { using_[item * words_ + number / 64] |= Word{1} << number % 64; };
      numbered_[number] = placement;
      placement.mask.for_each(mark);
      mark(size_ + placement.kind);
    }
    spans_.assign(items, {0, words_});
    for (int item = 0; auto& [begin, end] : spans_) {
      while (begin < end && !using_[item * words_ + begin]) ++begin;
      while (begin < end && !using_[item * words_ + end - 1]) --end;
      ++item;
    }
    alive_.resize(static_cast<std::size_t>(size_ + 1) * words_);
    std::fill_n(alive_.begin(), words_, ~Word{0});
  }

  void consider(int item, const Word* alive, Choice& best) const {
    int options = 0;
    for (int word = spans_[item].begin; word < spans_[item].end; ++word)
      options += std::popcount(alive[word] & using_[item * words_ + word]);
    if (options < best.options) best = {item, options};
  }

  // Branching on a piece with several copies left would count each packing once for every copy.
  void choose_piece(const Word* alive, Choice& best) const {
    for (int kind = 0; kind < std::ssize(left_) && best.options; ++kind)
      if (left_[kind] == 1) consider(size_ + kind, alive, best);
  }

  Word search(const Mask& free, Word* alive) {
    if (!free) return 1;
    watch_->tick(16);
    Choice best;
    for (Mask rest = free; rest && best.options; rest -= rest.lowest()) consider(rest.first(), alive, best);
    if (best.options > 1) choose_piece(alive, best);
    return best.options ? branch(best.item, free, alive) : 0;
  }

  Word branch(int item, const Mask& free, Word* alive) {
    Word* const after = alive + words_;
    const auto rule_out = [&](int taken) {
      const auto [begin, end] = spans_[taken];
      for (int word = begin; word < end; ++word) after[word] &= ~using_[taken * words_ + word];
    };
    Word packings = 0;
    for (int word = spans_[item].begin; word < spans_[item].end; ++word)
      for (Word rest = alive[word] & using_[item * words_ + word]; rest; rest &= rest - 1) {
        const auto& [mask, kind] = numbered_[64 * word + std::countr_zero(rest)];
        std::copy_n(alive, words_, after);
        mask.for_each(rule_out);
        if (!--left_[kind]) rule_out(size_ + kind);
        packings += search(free - mask, after);
        ++left_[kind];
      }
    return packings;
  }

  std::vector<FlatPiece> pieces_;
  std::vector<int> left_;
  int unit_ = 0, size_ = 0, words_ = 0;
  Mask cells_;
  std::vector<std::array<std::uint8_t, 64>> cell_at_;
  std::array<Mask, 64 * Words> neighbours_;
  std::vector<Placement> placements_, numbered_;
  // For each item the placements that use it, and for each depth those that are still possible.
  std::vector<Word> using_, alive_;
  std::vector<Span> spans_;
  Watch* watch_ = nullptr;
};

}  // namespace calsynth
