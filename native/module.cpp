#include "core/python.hpp"

// Each file defines its own `bind_…`, which is declared where it is called.
#define BIND(part)                \
  void bind_##part(nb::module_&); \
  bind_##part(module)

namespace calsynth {

static void bind_all(nb::module_& module) {
  BIND(board);
  BIND(areas);
  BIND(tiling);
  BIND(counting);
  BIND(census);
  BIND(halving);
  BIND(cuts);
  BIND(climb);
  BIND(annealing);
  BIND(effort);
  BIND(magnified);
  BIND(proofs);
  BIND(rigid);
  BIND(screen);
  BIND(shapes);
}

}  // namespace calsynth

NB_MODULE(_native, module) {
  // Boards are cached for the life of the process, and Python need not free every cache on its way out.
  nanobind::set_leak_warnings(false);
  calsynth::bind_all(module);
}
