// The walk over rigid pieces, for Python.
#include <variant>

#include "core/python.hpp"
#include "annealing/rigid_walk.hpp"

namespace calsynth {
namespace {

class AnyRigidWalk {
 public:
  AnyRigidWalk(const Board& board, const std::vector<Wide>& groups, const RigidRules& rules, Word seed) {
    const Box box(board);
    if (box.bits > kMaxCells || box.steps.size() != 2 || groups.empty())
      throw std::invalid_argument("the board is too large, not square, or without labels");
    with_width(box.bits, [&](auto words) { walk_ = std::make_unique<RigidWalk<words>>(board, groups, rules, seed); });
  }

  void aim(const Aim& aim) {
    std::visit([&](auto& own) { own->aim(aim); }, walk_);
  }
  Descent descend(const Parts& start, long moves, double hot, double cold, const Check& check) {
    return watched(check, [&](Watch& watch) {
      return std::visit([&](auto& own) { return own->descend(start, moves, hot, cold, watch); }, walk_);
    });
  }

 private:
  std::variant<std::unique_ptr<RigidWalk<1>>, std::unique_ptr<RigidWalk<2>>, std::unique_ptr<RigidWalk<4>>> walk_;
};

}  // namespace

void bind_rigid(nb::module_& module) {
  nb::class_<RigidRules>(module, "RigidRules")
      .def(nb::init<bool, int, int, int, int>(), "flip"_a, "area"_a, "pieces"_a, "most_rigid"_a, "max_size"_a);
  nb::class_<Descent>(module, "Descent")
      .def_ro("best", &Descent::best)
      .def_ro("energy", &Descent::energy)
      .def_ro("news", &Descent::news)
      .def_ro("scored", &Descent::scored);
  nb::class_<AnyRigidWalk>(module, "RigidWalk")
      .def(nb::init<const Board&, const std::vector<Wide>&, const RigidRules&, Word>(), "board"_a, "groups"_a,
           "rules"_a, "seed"_a, nb::keep_alive<1, 2>())
      .def("aim", &AnyRigidWalk::aim, "aim"_a)
      .def("descend", &AnyRigidWalk::descend, "start"_a, "moves"_a, "hot"_a, "cold"_a, "check"_a);
}

}  // namespace calsynth
