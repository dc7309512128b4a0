// The parts into which a placement cuts a region, for Python.
#include <utility>

#include "core/board.hpp"
#include "core/python.hpp"

namespace calsynth {
namespace {

std::vector<Wide> connected_parts(const Board& board, Wide cells) {
  std::vector<Wide> parts;
  for (cells &= board.cells(); cells;) {
    Wide& part = parts.emplace_back();
    for (Wide front = cells.lowest(); front; front &= cells) {
      part |= front;
      cells -= front;
      std::exchange(front, {}).for_each([&](int cell) { front |= board.neighbours(cell); });
    }
  }
  return parts;
}

}  // namespace

void bind_cuts(nb::module_& module) { module.def("connected_parts", &connected_parts, "board"_a, "cells"_a); }

}  // namespace calsynth
