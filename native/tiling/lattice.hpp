// A small board in one word, numbered linearly, so that moving a shape is a shift.
#pragma once

#include <cstdint>

#include "core/board.hpp"

namespace calsynth {

class Lattice {
 public:
  // No cell lies here. Targets that leave no cell open are said to leave this one.
  static constexpr int kPhantom = 63;

  // Each of `ends` touches the cell that lies `distance` bits higher.
  struct Direction {
    Word ends = 0, distance = 0;
  };

  explicit Lattice(const Board& board) {
    if (board.size() > kPhantom || !choose_numbering(board)) return;
    cell_at_[kPhantom] = board.size();
    for (int cell = 0; cell < board.size(); ++cell) cell_at_[position_[cell]] = cell;
    position_.push_back(kPhantom);
    const Adjacency<1> adjacency(board, [&](int cell) { return position_[cell]; });
    for (const auto& [ends, distance] : adjacency.shifts())
      directions_.at(direction_count_++) = {ends.word[0], Word(distance)};
    fill(spread_, [&](int cell) { return cell <= board.size() ? Word{1} << position_[cell] : 0; });
    fill(gather_, [&](int bit) { return Word{1} << cell_at_[bit]; });
  }

  // False if the board is too large.
  bool exists() const { return !position_.empty(); }
  const std::array<Direction, 3>& directions() const { return directions_; }
  int direction_count() const { return direction_count_; }

  // From the board's numbering, in which the phantom follows the last cell, and back.
  Word spread(Word cells) const { return look_up(spread_, cells); }
  Word gather(Word bits) const { return look_up(gather_, bits); }
  int cell_at(int bit) const { return cell_at_[bit]; }

 private:
  using ByteTables = std::array<std::array<Word, 256>, 8>;

  // Rows of a ragged board interlock, so it may fit with a stride that is less than its width.
  bool try_numbering(const Board& board, const Point& strides) {
    std::int64_t low = INT64_MAX;
    const auto place = [&](int cell) {
      const Point& point = board.point(cell);
      return std::int64_t{point[0]} * strides[0] + std::int64_t{point[1]} * strides[1] +
             std::int64_t{point[2]} * strides[2];
    };
    for (int cell = 0; cell < board.size(); ++cell) low = std::min(low, place(cell));
    Word taken = 0;
    for (int cell = 0; cell < board.size(); ++cell) {
      const std::int64_t position = place(cell) - low;
      if (position >= kPhantom || taken >> position & 1) return false;
      taken |= Word{1} << position;
    }
    for (int cell = 0; cell < board.size(); ++cell) position_.push_back(static_cast<int>(place(cell) - low));
    return true;
  }

  bool choose_numbering(const Board& board) {
    Point extent{};
    for (int cell = 0; cell < board.size(); ++cell)
      for (int axis = 0; axis < 3; ++axis) extent[axis] = std::max(extent[axis], board.point(cell)[axis] + 1);
    if (try_numbering(board, {extent[1] * extent[2], extent[2], 1})) return true;
    for (int stride = 1; extent[0] == 1 && stride < kPhantom; ++stride)
      for (const int sign : {1, -1})
        if (try_numbering(board, {0, sign * stride, 1}) || try_numbering(board, {0, 1, sign * stride})) return true;
    return false;
  }

  template <class Image>
  static void fill(ByteTables& tables, Image&& image) {
    for (int bit = 0; bit < 64; ++bit) {
      auto& table = tables[bit / 8];
      const Word own = image(bit);
      for (int lower = 0; lower < 1 << bit % 8; ++lower) table[lower + (1 << bit % 8)] = table[lower] | own;
    }
  }

  static Word look_up(const ByteTables& tables, Word bits) {
    Word result = 0;
    for (int byte = 0; byte < 8; ++byte) result |= tables[byte][bits >> 8 * byte & 255];
    return result;
  }

  std::vector<int> position_;
  std::array<int, 64> cell_at_{};
  std::array<Direction, 3> directions_{};
  int direction_count_ = 0;
  ByteTables spread_{}, gather_{};
};

}  // namespace calsynth
