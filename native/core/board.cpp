#include "core/board.hpp"

#include <stdexcept>

#include "core/python.hpp"

namespace calsynth {
namespace {

constexpr std::int64_t kMaxBoxVolume = 1 << 26;

}  // namespace

Board::Board(std::vector<Point> points, const std::vector<Point>& steps, std::vector<Matrix> rotations,
             const std::vector<Matrix>& reflections)
    : points_(std::move(points)), steps_(steps), symmetries_(std::move(rotations)),
      rotation_count_(symmetries_.size()) {
  if (points_.empty() || size() > kMaxCells) throw std::invalid_argument("a board has 1 to 256 cells");
  symmetries_.insert(symmetries_.end(), reflections.begin(), reflections.end());

  Point corner = points_[0];
  for (const Point& point : points_)
    for (int axis = 0; axis < 3; ++axis) corner[axis] = std::min(corner[axis], point[axis]);
  for (Point& point : points_) {
    point = sum(point, corner, -1);
    for (int axis = 0; axis < 3; ++axis) extent_[axis] = std::max(extent_[axis], point[axis] + 1);
  }
  const double volume = 1.0 * extent_[0] * extent_[1] * extent_[2];
  if (volume > kMaxBoxVolume) throw std::invalid_argument("the board's cells lie too far apart");
  cell_in_box_.assign(static_cast<std::size_t>(volume), -1);
  for (int cell = 0; cell < size(); ++cell) {
    cell_in_box_[box_index(points_[cell])] = static_cast<std::int16_t>(cell);
    cells_.set(cell);
  }
  neighbours_.resize(points_.size());
  for (int cell = 0; cell < size(); ++cell)
    for (const Point& step : steps)
      if (const int other = cell_at(sum(points_[cell], step)); other >= 0) neighbours_[cell].set(other);
}

std::vector<Wide> Board::placements(const std::vector<Point>& shape, bool flip) const {
  std::vector<Wide> found;
  if (shape.empty()) return found;
  std::vector<int> offsets(shape.size());
  found.reserve(points_.size() * 4);
  for (const Matrix& turn : turns(flip)) {
    const Point first = turned(turn, shape[0]);
    Point low{}, high{};
    for (std::size_t i = 0; i < shape.size(); ++i) {
      const Point point = sum(turned(turn, shape[i]), first, -1);
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], point[axis]);
        high[axis] = std::max(high[axis], point[axis]);
      }
      offsets[i] = box_index(point);
    }
    for (const Point& anchor : points_) {
      // The sign bit says that some part is off the board.
      int off = 0;
      for (int axis = 0; axis < 3; ++axis) off |= (low[axis] + anchor[axis]) | (extent_[axis] - 1 - high[axis] - anchor[axis]);
      if (off < 0) continue;
      const std::int16_t* cell_at_offset = &cell_in_box_[box_index(anchor)];
      Word first_word = 0;
      for (const int offset : offsets) {
        off |= cell_at_offset[offset];
        first_word |= Word{1} << (cell_at_offset[offset] & 63);
      }
      if (off < 0) continue;
      Wide& mask = found.emplace_back();
      if (size() <= 64) mask.word[0] = first_word;
      else for (const int offset : offsets) mask.set(cell_at_offset[offset]);
    }
  }
  if (size() <= 64) std::ranges::sort(found, {}, [](const Wide& mask) { return mask.word[0]; });
  else std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::vector<Wide> Board::placements(const Wide& shape, bool flip) const { return placements(points(shape), flip); }

std::vector<Point> Board::points(const Wide& cells) const {
  std::vector<Point> result;
  (cells & cells_).for_each([&](int cell) { result.push_back(points_[cell]); });
  return result;
}

std::vector<Point> Board::fringe(const std::vector<Point>& shape) const {
  std::vector<Point> result = shape;
  for (const Point& point : shape)
    for (const Point& step : steps_) {
      const Point next = sum(point, step);
      const auto is_next = [&](const Point& other) {
        return !((other[0] ^ next[0]) | (other[1] ^ next[1]) | (other[2] ^ next[2]));
      };
      if (std::none_of(result.begin(), result.end(), is_next)) result.push_back(next);
    }
  result.erase(result.begin(), result.begin() + shape.size());
  return result;
}

void bind_board(nb::module_& module) {
  nb::class_<Board>(module, "Board")
      .def(nb::init<std::vector<Point>, const std::vector<Point>&, std::vector<Matrix>, const std::vector<Matrix>&>(),
           "points"_a, "steps"_a, "rotations"_a, "reflections"_a)
      .def("placements", nb::overload_cast<const std::vector<Point>&, bool>(&Board::placements, nb::const_), "shape"_a,
           "flip"_a);
}

}  // namespace calsynth
