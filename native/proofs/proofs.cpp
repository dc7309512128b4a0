#include <nanobind/stl/string.h>

#include <utility>

#include "core/board.hpp"
#include "core/python.hpp"
#include "proofs/drat_checker.hpp"
#include "proofs/lrat_checker.hpp"

namespace calsynth {
namespace {

// How many steps were read, and what is wrong with the proof.
using Checked = std::pair<std::int64_t, std::optional<std::string>>;

template <class Checker>
Checked check_steps(ProofSteps given, ProofSteps& steps, Watch& watch) {
  Checker checker(watch);
  ProofStep step;
  while (!checker.refuted() && given.next(step)) checker.assume(step);
  std::int64_t done = 0;
  try {
    for (; !checker.refuted(); ++done) {
      if (!steps.next(step)) return {done, "the proof ends without a contradiction"};
      if (step.deletes)
        checker.erase(step);
      else if (!checker.derive(step))
        throw BadProof("its clause does not follow");
    }
  } catch (const BadProof& flaw) {
    return {done, "step " + std::to_string(done + 1) + ": " + flaw.what()};
  }
  return {done, std::nullopt};
}

using Read = nb::typed<nb::callable, nb::bytes()>;

Checked check_proof(nb::bytes clauses, const Read& read, bool binary, bool lrat, const Check& check) {
  std::string text(clauses.c_str(), clauses.size());
  ProofSteps given([&] { return std::exchange(text, {}); }, false, false);
  ProofSteps steps(
      [&] {
        nb::gil_scoped_acquire gil;
        auto chunk = nb::cast<nb::bytes>(read());
        return std::string(chunk.c_str(), chunk.size());
      },
      binary, lrat);
  return watched(check, [&](Watch& watch) {
    return lrat ? check_steps<LratChecker>(given, steps, watch) : check_steps<DratChecker>(given, steps, watch);
  });
}

std::vector<std::vector<nb::bytes>> outlines(const Board& board, bool flip, const std::vector<Wide>& regions,
                                             const Wide& shape, std::size_t most_parts) {
  Adjacency<4> adjacency(board);
  std::vector<Wide> placements = board.placements(shape, flip);
  std::vector<std::vector<nb::bytes>> by_region;
  for (const Wide& region : regions) {
    by_region.emplace_back();
    for (const Wide& placement : placements) {
      if (!placement.within(region)) continue;
      std::string outline;
      for (Wide rest = region - placement, part; rest; rest -= part) {
        part = adjacency.component(rest, rest.lowest());
        outline.push_back(part.count());
        outline.push_back(std::min(255, adjacency.inner_edges(part) - part.count() + 1));
      }
      if (outline.size() <= 2 * most_parts) by_region.back().emplace_back(outline.data(), outline.size());
    }
  }
  return by_region;
}

}  // namespace

void bind_proofs(nb::module_& module) {
  module.def("check_proof", check_proof, "clauses"_a, "read"_a, "binary"_a, "lrat"_a, "check"_a,
             "The number of steps that hold, and the flaw if they do not refute the clauses.");
  module.def("outlines", outlines, "board"_a, "flip"_a, "regions"_a, "shape"_a, "most_parts"_a,
             "For each region and each rest of the shape, a byte for each part's area and one for its cycles.");
}

}  // namespace calsynth
