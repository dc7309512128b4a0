// The numberings of the cells that the turns of the grid give.
#pragma once

#include <numeric>

#include "counting/course.hpp"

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

// The motions that map the region onto itself and each kind's placements onto themselves. They form a group.
template <int Words>
std::vector<Numbering> symmetries(const Problem<Words>& problem) {
  const Board& board = problem.board;
  const std::vector<Point> points = board.points(Wide::from(problem.region));
  const auto keeps_placements = [&](const Numbering& image, const Kind<Words>& kind) {
    std::vector<Bits<Words>> before = *kind.placements, after;
    for (const auto& mask : before) after.push_back(renumbered(mask, image));
    std::sort(before.begin(), before.end());
    std::sort(after.begin(), after.end());
    return before == after;
  };
  std::vector<Numbering> found;
  for (const Matrix& turn : board.turns(true)) {
    Point least = turned(turn, points.front());
    for (const Point& point : points) least = std::min(least, turned(turn, point));
    const Board::Motion motion{&turn, sum(*std::min_element(points.begin(), points.end()), least, -1)};
    Numbering image(board.size());
    bool kept = true;
    problem.region.for_each([&](int cell) {
      image[cell] = board.image(motion, board.point(cell));
      kept = kept && image[cell] >= 0 && problem.region.has(image[cell]);
    });
    for (const auto& kind : problem.kinds) kept = kept && keeps_placements(image, kind);
    if (kept) found.push_back(std::move(image));
  }
  return found;
}

}  // namespace calsynth
