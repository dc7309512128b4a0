// A forward DRAT checker. It shares no code with any solver or search.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/watch.hpp"
#include "proofs/proof_steps.hpp"

namespace calsynth {

// A set of clauses, and the assignment that unit propagation forces on it.
class DratChecker {
 public:
  explicit DratChecker(Watch& watch) : watch_(watch) {}

  bool refuted() const { return refuted_; }

  void assume(const ProofStep& step) { store(clause_of(step.literals)); }

  // Adds the clause if it follows by unit propagation (RUP), or if all its resolvents on its first literal do (RAT).
  bool derive(const ProofStep& step) {
    Clause clause = clause_of(step.literals);
    std::size_t forced = trail_.size();
    bool follows = negation_conflicts(clause) || (!clause.empty() && resolvents_conflict(clause[0]));
    undo(forced);
    if (follows) store(clause);
    return follows;
  }

  // A clause that forces a literal stays, so the assignment never shrinks. A stayer counts in later RAT checks.
  void erase(const ProofStep& step) {
    Clause clause = clause_of(step.literals);
    if (std::ranges::count_if(clause, [&](Literal literal) { return value_[literal] >= 0; }) < 2) return;
    for (auto [entry, end] = live_.equal_range(digest(clause)); entry != end; ++entry) {
      if (!std::ranges::is_permutation(at(entry->second), clause)) continue;
      for (Literal watched : at(entry->second).first(2))
        std::erase_if(watchers_[watched], [&](const Watcher& watcher) { return watcher.clause == entry->second; });
      live_.erase(entry);
      return;
    }
  }

 private:
  using Literal = std::uint32_t;  // Twice a variable's number in order of appearance, plus one if negated.
  using Clause = std::vector<Literal>;
  using Place = std::size_t;  // In `arena_`, where a clause is its length and then its literals.

  struct Watcher {
    Place clause;
    Literal other;  // Of the same clause, which need not be visited while this is true.
  };

  std::span<Literal> at(Place place) { return {arena_.data() + place + 1, arena_[place]}; }

  static std::uint64_t digest(const Clause& clause) {
    std::uint64_t sum = 0;
    for (std::uint64_t literal : clause) {
      std::uint64_t mixed = (literal + 1) * 0x9e3779b97f4a7c15;
      sum += mixed * (mixed >> 32);
    }
    return sum;
  }

  // In the same order, without repeats.
  Clause clause_of(const std::vector<int>& literals) {
    watch_.tick(literals.size() + 1);
    Clause clause;
    for (int given : literals) {
      Literal literal = 2 * numbers_.try_emplace(std::abs(given), numbers_.size()).first->second + (given < 0);
      value_.resize(2 * numbers_.size());
      seen_.resize(value_.size());
      watchers_.resize(value_.size());
      if (!seen_[literal]) clause.push_back(literal);
      seen_[literal] = true;
    }
    for (Literal literal : clause) seen_[literal] = false;
    return clause;
  }

  void store(Clause clause) {
    auto open = std::partition(clause.begin(), clause.end(), [&](Literal literal) { return value_[literal] >= 0; });
    Place place = arena_.size();
    arena_.push_back(clause.size());
    arena_.insert(arena_.end(), clause.begin(), clause.end());
    live_.emplace(digest(clause), place);
    if (clause.size() > 1)
      for (int side : {0, 1}) watchers_[clause[side]].push_back({place, clause[1 - side]});
    if (open == clause.begin()) refuted_ = true;
    if (open - clause.begin() == 1 && !value_[clause[0]]) {
      assign(clause[0]);
      refuted_ |= propagation_conflicts();
    }
  }

  // Makes every literal but `except` false, and leaves it so.
  bool negation_conflicts(std::span<const Literal> clause, Literal except = -1) {
    for (Literal literal : clause) {
      if (literal == except) continue;
      if (value_[literal] > 0) return true;
      if (!value_[literal]) assign(literal ^ 1);
    }
    return propagation_conflicts();
  }

  // With the new clause already negated.
  bool resolvents_conflict(Literal pivot) {
    std::size_t negated = trail_.size();
    for (auto [_, place] : live_) {
      watch_.tick();
      if (!std::ranges::count(at(place), pivot ^ 1)) continue;
      if (!negation_conflicts(at(place), pivot ^ 1)) return false;
      undo(negated);
    }
    return true;
  }

  bool propagation_conflicts() {
    while (propagated_ < trail_.size()) {
      Literal falsified = trail_[propagated_++] ^ 1;
      std::vector<Watcher>& watchers = watchers_[falsified];
      watch_.tick(watchers.size());
      for (std::size_t index = watchers.size(); index--;) {
        Watcher& watcher = watchers[index];
        if (value_[watcher.other] > 0) continue;
        std::span<Literal> clause = at(watcher.clause);
        if (clause[0] == falsified) std::swap(clause[0], clause[1]);
        watcher.other = clause[0];
        if (value_[clause[0]] > 0) continue;
        auto spare = std::find_if(clause.begin() + 2, clause.end(), [&](Literal each) { return value_[each] >= 0; });
        if (spare != clause.end()) {
          std::swap(clause[1], *spare);
          watchers_[clause[1]].push_back(watcher);
          watcher = watchers.back();
          watchers.pop_back();
        } else if (value_[clause[0]] < 0) {
          return true;
        } else {
          assign(clause[0]);
        }
      }
    }
    return false;
  }

  void assign(Literal literal) {
    value_[literal] = 1;
    value_[literal ^ 1] = -1;
    trail_.push_back(literal);
  }

  void undo(std::size_t kept) {
    for (; trail_.size() > kept; trail_.pop_back()) value_[trail_.back()] = value_[trail_.back() ^ 1] = 0;
    propagated_ = kept;
  }

  Watch& watch_;
  bool refuted_ = false;
  std::unordered_map<int, Literal> numbers_;
  std::vector<Literal> arena_, trail_;
  std::size_t propagated_ = 0;
  std::unordered_multimap<std::uint64_t, Place> live_;
  std::vector<signed char> value_;  // By literal: 1 true, -1 false, 0 open.
  std::vector<bool> seen_;
  std::vector<std::vector<Watcher>> watchers_;
};

}  // namespace calsynth
