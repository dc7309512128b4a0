// Annealing, for Python.
#include <variant>

#include "annealer.hpp"
#include "python.hpp"

namespace calsynth {
namespace {

class AnyAnnealer {
 public:
  AnyAnnealer(const Board& board, const AnnealingTask& task, Word seed)
      : annealer_(with_width(board.size(), [&](auto words) {
          return Any(std::make_unique<Annealer<words>>(board, task, seed));
        })) {}

  template <class Call>
  auto visit(Call&& call) const {
    return std::visit([&](const auto& annealer) { return call(*annealer); }, annealer_);
  }

 private:
  using Any = std::variant<std::unique_ptr<Annealer<1>>, std::unique_ptr<Annealer<2>>, std::unique_ptr<Annealer<4>>>;
  Any annealer_;
};

std::vector<Sighting> run(const AnyAnnealer& self, long moves, double temperature, const Penalties& penalties,
                          const Check& check) {
  return watched(check, [&](Watch& watch) {
    return self.visit([&](auto& annealer) { return annealer.run(moves, temperature, penalties, watch); });
  });
}

}  // namespace

void bind_annealing(nb::module_& module) {
  using Masks = std::vector<Wide>;
  nb::class_<AnnealingTask>(module, "AnnealingTask")
      .def(nb::init<bool, bool, bool, int, int, int, int, int, std::vector<Masks>, Masks, Masks, Masks, Masks>(),
           "flip"_a, "distinct"_a, "no_holes"_a, "free_pieces"_a, "min_size"_a, "max_size"_a, "most_moved"_a,
           "count_cap"_a, "kept"_a, "groups"_a, "required"_a, "forbidden"_a, "unconstrained"_a);
  nb::class_<Penalties>(module, "Penalties")
      .def(nb::init<double, double, double>(), "tiled"_a, "per_doubling"_a, "per_moved_label"_a);
  nb::class_<AnyAnnealer>(module, "Annealer")
      .def(nb::init<const Board&, const AnnealingTask&, Word>(), "board"_a, "task"_a, "seed"_a, nb::keep_alive<1, 2>())
      .def("run", &run, "moves"_a, "temperature"_a, "penalties"_a, "check"_a)
      .def("restart", [](const AnyAnnealer& self) { self.visit([](auto& annealer) { annealer.restart(); }); })
      .def("scored", [](const AnyAnnealer& self) { return self.visit([](auto& annealer) { return annealer.scored(); }); })
      .def("energy", [](const AnyAnnealer& self) { return self.visit([](auto& annealer) { return annealer.energy(); }); });
}

}  // namespace calsynth
