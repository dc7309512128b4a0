// Enumeration of shapes, for Python.
#include <variant>

#include "core/python.hpp"
#include "shapes/shape_tree.hpp"

namespace calsynth {
namespace {

class Shapes {
 public:
  Shapes(const Board& board, bool flip, const std::vector<Wide>& targets, int misses)
      : board_(board), tree_(with_width(board.size(), [&](auto words) {
          return AnyTree(std::in_place_type<ShapeTree<words>>, board, flip, narrow<words>(targets), misses);
        })) {}

  // The number of shapes on the next level: zero when there are none, nothing when there are more than `most`.
  std::optional<std::size_t> grow(std::size_t most, const Check& check) {
    return watched(check, [&](Watch& watch) {
      const auto grow_tree = [&]<int Words>(ShapeTree<Words>& tree) -> std::optional<std::size_t> {
        const auto growth = tree.grow(most, watch);
        if (growth == ShapeTree<Words>::Growth::kTooMany) return std::nullopt;
        return growth == ShapeTree<Words>::Growth::kGrown ? tree.levels().back().size() : 0;
      };
      return std::visit(grow_tree, tree_);
    });
  }

  void thin(const std::vector<Wide>& shapes) {
    std::visit([&](auto& tree) { tree.thin(shapes); }, tree_);
  }

  // The lowest placement of each shape of a size, from place `start` to just before `stop`.
  std::vector<Wide> level(std::size_t size, std::size_t start, std::size_t stop) const {
    std::vector<Wide> masks;
    std::visit([&](const auto& tree) {
      const auto& shapes = tree.levels().at(size - 1);
      for (std::size_t i = start; i < std::min(stop, shapes.size()); ++i) masks.push_back(Wide::from(shapes[i]));
    }, tree_);
    return masks;
  }

  // For each shape of a size, how many placements it has and how many pairs of its cells touch.
  std::vector<std::pair<std::size_t, int>> traits(std::size_t size, const Check& check) const {
    return watched(check, [&](Watch& watch) {
      std::vector<std::pair<std::size_t, int>> result;
      std::visit([&]<int Words>(const ShapeTree<Words>& tree) {
        const Adjacency<Words> adjacency(board_);
        for (const auto& shape : tree.levels().at(size - 1)) {
          watch.tick(1000);
          result.emplace_back(tree.placements(shape).size(), adjacency.inner_edges(shape));
        }
      }, tree_);
      return result;
    });
  }

 private:
  using AnyTree = std::variant<ShapeTree<1>, ShapeTree<2>, ShapeTree<4>>;
  const Board& board_;
  AnyTree tree_;
};

}  // namespace

void bind_shapes(nb::module_& module) {
  nb::class_<Shapes>(module, "Shapes")
      .def(nb::init<const Board&, bool, const std::vector<Wide>&, int>(), "board"_a, "flip"_a, "targets"_a,
           "misses"_a, nb::keep_alive<1, 2>())
      .def("grow", &Shapes::grow, "most"_a, "check"_a)
      .def("thin", &Shapes::thin, "shapes"_a)
      .def("level", &Shapes::level, "size"_a, "start"_a, "stop"_a)
      .def("traits", &Shapes::traits, "size"_a, "check"_a);
}

}  // namespace calsynth
