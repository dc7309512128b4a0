// An LRAT checker. Each step names the clauses that become unit, so there is no search and nothing to watch.
#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/watch.hpp"
#include "proofs/proof_steps.hpp"

namespace calsynth {

class LratChecker {
 public:
  explicit LratChecker(Watch& watch) : watch_(watch) {}

  bool refuted() const { return refuted_; }

  // The formula's clauses are numbered from 1.
  void assume(const ProofStep& step) { store(++assumed_, clause_of(step.literals)); }

  // Adds the clause if its hints refute its negation (RUP), or that of each resolvent on its first literal (RAT).
  bool derive(const ProofStep& step) {
    watch_.tick(step.ids.size());
    Clause clause = clause_of(step.literals);
    bool follows = negation_conflicts(clause, kNoLiteral, step.ids) ||
                   (!clause.empty() && resolvents_conflict(clause[0], step.ids));
    undo(0);
    if (follows) store(step.id, std::move(clause));
    return follows;
  }

  void erase(const ProofStep& step) {
    watch_.tick(step.ids.size() + 1);
    for (ClauseId id : step.ids) forget(id);
  }

 private:
  using Literal = std::uint32_t;  // Twice a variable's number in order of appearance, plus one if negated.
  using Clause = std::vector<Literal>;
  using Hints = std::span<const ClauseId>;
  static constexpr Literal kNoLiteral = -1;

  Clause clause_of(const std::vector<int>& literals) {
    watch_.tick(literals.size() + 1);
    Clause clause;
    clause.reserve(literals.size());
    for (int given : literals)
      clause.push_back(2 * numbers_.try_emplace(std::abs(given), numbers_.size()).first->second + (given < 0));
    is_false_.resize(2 * numbers_.size());
    occurrences_.resize(2 * numbers_.size());
    return clause;
  }

  void store(ClauseId id, Clause clause) {
    refuted_ |= clause.empty();
    forget(id);
    for (Literal literal : clause) ++occurrences_[literal];
    clauses_[id] = std::move(clause);
  }

  void forget(ClauseId id) {
    if (auto stored = clauses_.extract(id))
      for (Literal literal : stored.mapped()) --occurrences_[literal];
  }

  // Makes every literal but `except` false, then follows the hints up to the first negative one, and leaves it so.
  bool negation_conflicts(const Clause& clause, Literal except, Hints hints) {
    for (Literal literal : clause) {
      if (literal == except) continue;
      if (is_false_[literal ^ 1]) return true;
      falsify(literal);
    }
    for (ClauseId id : hints) {
      if (id < 0) break;
      auto hinted = clauses_.find(id);
      if (hinted == clauses_.end()) throw BadProof("it hints at a clause that is not there");
      Literal open = kNoLiteral;
      for (Literal literal : hinted->second) {
        if (is_false_[literal] || literal == open) continue;
        if (open != kNoLiteral) throw BadProof("it hints at a clause that is not unit");
        open = literal;
      }
      if (open == kNoLiteral) return true;
      falsify(open ^ 1);
    }
    return false;
  }

  // With the new clause already negated. The hints for the resolvent with clause i follow the hint -i.
  bool resolvents_conflict(Literal pivot, Hints hints) {
    std::size_t negated = trail_.size(), unseen = occurrences_[pivot ^ 1];
    for (const auto& [id, other] : clauses_) {
      if (!unseen) break;  // A new variable is in few clauses, or in none.
      watch_.tick();
      std::size_t here = std::ranges::count(other, pivot ^ 1);
      if (!here) continue;
      unseen -= here;
      auto own = std::ranges::find(hints, -id);
      if (!negation_conflicts(other, pivot ^ 1, {own + (own != hints.end()), hints.end()})) return false;
      undo(negated);
    }
    return true;
  }

  void falsify(Literal literal) {
    if (!is_false_[literal]) trail_.push_back(literal);
    is_false_[literal] = true;
  }

  void undo(std::size_t kept) {
    for (; trail_.size() > kept; trail_.pop_back()) is_false_[trail_.back()] = false;
  }

  Watch& watch_;
  bool refuted_ = false;
  ClauseId assumed_ = 0;
  std::unordered_map<int, Literal> numbers_;
  std::unordered_map<ClauseId, Clause> clauses_;
  std::vector<Literal> trail_;
  std::vector<char> is_false_;            // By literal.
  std::vector<std::size_t> occurrences_;  // By literal, in the clauses that are stored.
};

}  // namespace calsynth
