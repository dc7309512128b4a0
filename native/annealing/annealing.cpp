// Annealing, for Python.
#include <nanobind/stl/function.h>

#include <variant>

#include "annealing/annealer.hpp"
#include "core/python.hpp"

namespace calsynth {
namespace {

class AnyAnnealer {
 public:
  AnyAnnealer(const TilingBoard& on, const std::vector<Wide>& groups, const PieceRules& rules, Word seed)
      : annealer_(with_width(on.board.size(), [&](auto words) {
          return Any(std::make_unique<Annealer<words>>(on, groups, rules, seed));
        })) {}

  void aim(const Aim& aim, const Check& check) {
    watched(check, [&](Watch& watch) { std::visit([&](auto& own) { own->aim(aim, watch); }, annealer_); });
  }
  std::vector<Parts> run(std::int64_t moves, double temperature, const Check& check) {
    return watched(check, [&](Watch& watch) {
      return std::visit([&](auto& own) { return own->run(moves, temperature, watch); }, annealer_);
    });
  }
  void restart() { std::visit([](auto& own) { own->restart(); }, annealer_); }
  std::int64_t scored() const { return std::visit([](auto& own) { return own->scored(); }, annealer_); }
  double energy() const { return std::visit([](auto& own) { return own->energy(); }, annealer_); }
  Parts parts() const { return std::visit([](auto& own) { return own->parts(); }, annealer_); }

 private:
  using Any = std::variant<std::unique_ptr<Annealer<1>>, std::unique_ptr<Annealer<2>>, std::unique_ptr<Annealer<4>>>;
  Any annealer_;
};

}  // namespace

void bind_annealing(nb::module_& module) {
  using Masks = std::vector<Wide>;
  nb::class_<PieceRules>(module, "PieceRules")
      .def(nb::init<bool, bool, ShapeTest, int, int, int, int, int, std::vector<Shape>>(), "flip"_a, "distinct"_a,
           "lawful"_a.none(), "free_pieces"_a, "min_size"_a, "max_size"_a, "tiny_size"_a, "max_tiny"_a, "kept"_a);
  nb::class_<Aim>(module, "Aim")
      .def(nb::init<Masks, Masks, double, double, int, double>(), "required"_a, "forbidden"_a, "weight"_a,
           "per_doubling"_a, "count_cap"_a, "size_bonus"_a)
      .def_rw("count_costs", &Aim::count_costs);
  nb::class_<AnyAnnealer>(module, "Annealer")
      .def(nb::init<const TilingBoard&, const Masks&, const PieceRules&, Word>(), "on"_a, "groups"_a, "rules"_a, "seed"_a,
           nb::keep_alive<1, 2>())
      .def("aim", &AnyAnnealer::aim, "aim"_a, "check"_a)
      .def("run", &AnyAnnealer::run, "moves"_a, "temperature"_a, "check"_a)
      .def("restart", &AnyAnnealer::restart)
      .def("scored", &AnyAnnealer::scored)
      .def("energy", &AnyAnnealer::energy)
      .def("parts", &AnyAnnealer::parts);
}

}  // namespace calsynth
