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
  Descent descend(const Parts& start, int pieces, std::int64_t moves, double hot, double cold, const Check& check) {
    return watched(check, [&](Watch& watch) {
      return std::visit([&](auto& own) { return own->descend(start, pieces, moves, hot, cold, watch); }, walk_);
    });
  }

 private:
  std::variant<std::unique_ptr<RigidWalk<1>>, std::unique_ptr<RigidWalk<2>>, std::unique_ptr<RigidWalk<4>>> walk_;
};

// As from `RigidScorer`; or nothing, if the energy is above the limit.
using Faults = std::optional<std::vector<int>>;

class RigidJudge {
 public:
  virtual ~RigidJudge() = default;
  virtual Faults faults(const Parts& rigid, int dominoes, double limit, Watch& watch) = 0;
};

template <int Words>
class RigidJudgeOf : public RigidJudge {
 public:
  RigidJudgeOf(const Board& board, const std::vector<Wide>& groups, bool flip, const Aim& aim, std::int64_t most_steps)
      : plane_(board, flip), shapes_(plane_), scorer_(plane_, most_steps) {
    aim.check();
    scorer_.aim(aim, groups);
  }

  Faults faults(const Parts& rigid, int dominoes, double limit, Watch& watch) override {
    std::vector<typename RigidShapes<Words>::Shape> shapes;
    for (const Wide& part : rigid) {
      const auto cells = plane_.spread(part & plane_.board().cells());
      if (!cells || plane_.component(cells) != cells) throw std::invalid_argument("a piece must be connected");
      shapes.push_back(shapes_.of(cells));
    }
    if (shapes.empty()) return {};
    RigidShapes<Words>::sort(shapes);
    const auto score = scorer_.score(shapes, dominoes, limit, watch);
    return score.complete ? Faults(scorer_.faults()) : std::nullopt;
  }

 private:
  Plane<Words> plane_;
  RigidShapes<Words> shapes_;
  RigidScorer<Words> scorer_;
};

RigidJudge* make_rigid_judge(const Board& board, const std::vector<Wide>& groups, bool flip, const Aim& aim,
                             std::int64_t most_steps) {
  const Box box(board);
  if (box.bits > kMaxCells || box.steps.size() != 2 || groups.empty())
    throw std::invalid_argument("the board is too large, not square, or without labels");
  return with_width(box.bits, [&](auto words) -> RigidJudge* {
    return new RigidJudgeOf<words>(board, groups, flip, aim, most_steps);
  });
}

}  // namespace

void bind_rigid(nb::module_& module) {
  nb::class_<RigidJudge>(module, "RigidJudge")
      .def(
          "faults",
          [](RigidJudge& judge, const Parts& rigid, int dominoes, double limit, const Check& check) {
            return watched(check, [&](Watch& watch) { return judge.faults(rigid, dominoes, limit, watch); });
          },
          "rigid"_a, "dominoes"_a, "limit"_a, "check"_a);
  module.def("make_rigid_judge", &make_rigid_judge, "board"_a, "groups"_a, "flip"_a, "aim"_a, "most_steps"_a,
             nb::keep_alive<0, 1>());
  nb::class_<RigidRules>(module, "RigidRules")
      .def(nb::init<bool, int, int, int, int, int, std::int64_t>(), "flip"_a, "area"_a, "fewest_pieces"_a,
           "most_pieces"_a, "most_rigid"_a, "max_size"_a, "most_steps"_a);
  nb::class_<RigidSet>(module, "RigidSet")
      .def_ro("rigid", &RigidSet::rigid)
      .def_ro("pieces", &RigidSet::pieces)
      .def_ro("energy", &RigidSet::energy)
      .def_ro("faults", &RigidSet::faults);
  nb::class_<Descent>(module, "Descent")
      .def_ro("best", &Descent::best)
      .def_ro("news", &Descent::news)
      .def_ro("scored", &Descent::scored);
  nb::class_<AnyRigidWalk>(module, "RigidWalk")
      .def(nb::init<const Board&, const std::vector<Wide>&, const RigidRules&, Word>(), "board"_a, "groups"_a,
           "rules"_a, "seed"_a, nb::keep_alive<1, 2>())
      .def("aim", &AnyRigidWalk::aim, "aim"_a)
      .def("descend", &AnyRigidWalk::descend, "start"_a, "pieces"_a, "moves"_a, "hot"_a, "cold"_a, "check"_a);
}

}  // namespace calsynth
