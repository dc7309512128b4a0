#include <nanobind/stl/string.h>

#include "proofs/proof_checker.hpp"
#include "proofs/proof_steps.hpp"
#include "core/python.hpp"

namespace calsynth {

static std::optional<std::string> proof_flaw(std::string_view clauses, std::string_view proof, Watch& watch) {
  ProofChecker checker(watch);
  ProofStep step;
  for (ProofSteps given(clauses); !checker.refuted() && given.next(step);) checker.assume(step.literals);
  long number = 1;
  try {
    for (ProofSteps steps(proof); !checker.refuted(); ++number) {
      if (!steps.next(step)) return "the proof ends without a contradiction";
      if (step.deletes)
        checker.erase(step.literals);
      else if (!checker.derive(step.literals))
        throw BadProof("its clause does not follow");
    }
  } catch (const BadProof& flaw) {
    return "step " + std::to_string(number) + ": " + flaw.what();
  }
  return std::nullopt;
}

void bind_proofs(nb::module_& module) {
  module.def(
      "proof_flaw",
      [](nb::bytes clauses, nb::bytes proof, const Check& check) {
        std::string_view given(clauses.c_str(), clauses.size()), steps(proof.c_str(), proof.size());
        return watched(check, [&](Watch& watch) { return proof_flaw(given, steps, watch); });
      },
      "clauses"_a, "proof"_a, "check"_a,
      "None if the DRAT proof refutes the clauses, which are DIMACS lines without a header.");
}

}  // namespace calsynth
