// The numberings of the cells that the turns of the grid give.
#pragma once

#include <numeric>

#include "counting/tables.hpp"

namespace calsynth {

// The board read row by row from each side, leaving out the orders whose rows are much longer than they need be.
inline std::vector<Numbering> reading_orders(const Board& board) {
  std::vector<std::pair<int, Numbering>> by_width;
  for (const Matrix& turn : board.turns(true)) {
    std::vector<std::pair<Point, int>> images;
    for (int cell = 0; cell < board.size(); ++cell) images.emplace_back(turned(turn, board.point(cell)), cell);
    std::sort(images.begin(), images.end());
    Numbering numbering(board.size());
    for (int place = 0; place < board.size(); ++place) numbering[images[place].second] = place;
    int width = 0;
    for (int cell = 0; cell < board.size(); ++cell)
      board.neighbours(cell).for_each([&](int other) { width = std::max(width, numbering[other] - numbering[cell]); });
    by_width.emplace_back(width, std::move(numbering));
  }
  std::sort(by_width.begin(), by_width.end());
  by_width.erase(std::unique(by_width.begin(), by_width.end()), by_width.end());
  std::vector<Numbering> orders;
  for (auto& [width, numbering] : by_width)
    if (5 * width <= 6 * by_width.front().first) orders.push_back(std::move(numbering));
  return orders;
}

// The motions that map a region onto itself, the identity first.
inline std::vector<Numbering> symmetries(const Board& board, const Wide& region) {
  const std::vector<Point> points = board.points(region);
  std::vector<Numbering> found;
  for (const Matrix& turn : board.turns(true)) {
    Point least = turned(turn, points.front());
    for (const Point& point : points) least = std::min(least, turned(turn, point));
    const Board::Motion motion{&turn, sum(*std::min_element(points.begin(), points.end()), least, -1)};
    Numbering image(board.size());
    bool kept = true;
    region.for_each([&](int cell) {
      image[cell] = board.image(motion, board.point(cell));
      kept = kept && image[cell] >= 0 && region.has(image[cell]);
    });
    if (kept) found.push_back(std::move(image));
  }
  return found;
}

// Those that also map each kind's placements onto themselves. They form a group.
template <int Words>
std::vector<Numbering> symmetries(const Problem<Words>& problem) {
  const auto keeps_placements = [&](const Numbering& image, const Kind<Words>& kind) {
    return std::ranges::all_of(*kind.placements, [&](const auto& mask) {
      return std::ranges::binary_search(*kind.placements, renumbered(mask, image));
    });
  };
  std::vector<Numbering> found = symmetries(problem.board, Wide::from(problem.region));
  std::erase_if(found, [&](const Numbering& image) {
    return !std::ranges::all_of(problem.kinds, [&](const auto& kind) { return keeps_placements(image, kind); });
  });
  return found;
}

}  // namespace calsynth
