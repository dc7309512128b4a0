// Simulated annealing over sets. A move takes a tiling of some target by the current set and re-cuts it a little, so
// every set on the way has the right area and tiles at least one region.
#pragma once

#include <utility>

#include "annealing/proposer.hpp"
#include "annealing/scorer.hpp"
#include "annealing/walks.hpp"

namespace calsynth {

template <int Words>
class Annealer {
 public:
  using Mask = Bits<Words>;

  Annealer(const Board& board, const std::vector<Wide>& groups, const PieceRules& rules, Word seed)
      : groups_(narrow<Words>(groups)), dice_(seed), proposer_(board, rules, dice_), scorer_(board) {}

  // The walk goes on from where it is.
  void aim(const Aim& aim, Watch& watch) {
    aim.check();
    aim_ = aim;
    extra_costs_ = aim.extra_costs();
    count_rises_ = aim.count_rises();
    targets_ = narrow<Words>(aim.required);
    const std::vector<Mask> forbidden = narrow<Words>(aim.forbidden);
    required_ = fewest_slices(targets_, 0, groups_);
    forbidden_ = fewest_slices(forbidden, static_cast<int>(targets_.size()), groups_);
    targets_.insert(targets_.end(), forbidden.begin(), forbidden.end());
    energies_.forget();
    if (!started_) return;
    next_ = now_;
    evaluate(INFINITY, watch);
    accept();
  }

  // The next run starts from a fresh random set.
  void restart() { started_ = false; }
  long scored() const { return scored_; }
  double energy() const { return started_ ? now_.energy : INFINITY; }
  Parts parts() const { return started_ ? widen(now_.set.parts) : Parts{}; }

  // Tries so many moves, and returns the sets that are news to `Records`.
  std::vector<Parts> run(long moves, double temperature, Watch& watch) {
    for (; moves > 0 && !targets_.empty(); --moves) {
      watch.tick(100);
      if (!started_) {
        started_ = proposer_.start(next_.set, targets_[dice_.below(aim_.required.size())]) && evaluate(INFINITY, watch);
        if (started_) accept();
      } else if (propose() && worth_moving(temperature * dice_.slack(), watch)) {
        accept();
      }
    }
    return std::exchange(sightings_, {});
  }

 private:
  struct State {
    Proposal<Words> set;
    typename Scorer<Words>::Tally tally;
    // How many required targets cost anything, and what they cost.
    int unsolved = 0;
    double shortfall = 0, energy = 0;
  };
  // How far, in rough standard deviations, the first slices may mislead about the rest.
  static constexpr double kDoubt = 1.5;

  bool propose() {
    if (tiled_.empty()) {
      next_.set = now_.set;
    } else {
      const std::size_t target = tiled_[dice_.below(tiled_.size())], pieces = now_.tally.pieces;
      proposer_.lay(next_.set, std::span(now_.tally.tilings).subspan(target * pieces, pieces), targets_[target]);
    }
    return proposer_.change(next_.set, groups_) && next_.set.key != now_.set.key;
  }

  bool worth_moving(double slack, Watch& watch) {
    if (energies_.above(next_.set.key, now_.energy + slack)) return false;
    const bool accepted = evaluate(slack, watch);
    energies_.remember(next_.set.key, next_.energy);
    return accepted;
  }

  // Works out the energy of `next_`, and says whether it is within `slack` of the current one. Most moves are bad and
  // show it in the first slices; then the energy is only an estimate.
  bool evaluate(double slack, Watch& watch) {
    load();
    const double limit = std::isinf(slack) ? slack : now_.energy + slack;
    // A move seldom mends more than half of what is unsolved.
    const double least_unsolved = std::isinf(slack) ? 0 : now_.shortfall / 2;
    double penalty = 0;
    for (const auto& shape : next_.set.shapes) penalty -= aim_.size_bonus * shape->size() * shape->size();
    for (const Slice<Words>& slice : forbidden_) {
      penalty += scorer_.scan(slice, extra_costs_, limit - least_unsolved - penalty, watch);
      if ((next_.energy = penalty + least_unsolved) > limit) return false;
    }
    next_.shortfall = next_.unsolved = 0;
    double shortfall_before = 0;
    for (std::size_t done = 0; const Slice<Words>& slice : required_) {
      const double allowance = std::max(0.0, limit - penalty - next_.shortfall);
      if (const double excess = scorer_.scan(slice, count_rises_, allowance, watch); excess > allowance) {
        next_.energy = penalty + next_.shortfall + excess;
        return false;
      }
      for (int target : slice.targets) {
        next_.shortfall += cost(next_, target);
        next_.unsolved += cost(next_, target) > 0;
      }
      if (++done == required_.size() || std::isinf(slack)) continue;
      for (int target : slice.targets) shortfall_before += cost(now_, target);
      const double share = static_cast<double>(done) / required_.size();
      const double doubt = kDoubt * std::sqrt(share * (1 - share) * (now_.shortfall + slack + 4));
      next_.energy = penalty + now_.shortfall + (next_.shortfall - shortfall_before - doubt) / share;
      if (next_.energy > limit && next_.unsolved) return false;
    }
    next_.energy = penalty + next_.shortfall;
    note();
    return next_.energy <= limit;
  }

  double cost(const State& state, int target) const { return aim_.count_costs[state.tally.counts[target]]; }

  void load() {
    ++scored_;
    kinds_.clear();
    for (Word previous = 0; const auto& shape : next_.set.shapes) {
      if (kinds_.empty() || shape->key() != previous) kinds_.push_back({&shape->placements, 0});
      ++kinds_.back().copies;
      previous = shape->key();
    }
    scorer_.load(kinds_, targets_.size(), next_.tally);
  }

  void accept() {
    std::swap(now_, next_);
    tiled_.clear();
    for (std::size_t target = 0; target < targets_.size(); ++target)
      if (now_.tally.counts[target]) tiled_.push_back(static_cast<int>(target));
    // Or the walk would drift towards sets that are good only on the slices that are looked at first.
    std::swap(required_[0], required_[dice_.below(required_.size())]);
  }

  void note() {
    const auto forbidden = std::span(next_.tally.counts).subspan(aim_.required.size());
    const std::size_t tiled = forbidden.size() - (next_.tally.partial ? 0 : std::ranges::count(forbidden, 0));
    if (records_.is_news(next_.unsolved, tiled, next_.set.key)) sightings_.push_back(widen(next_.set.parts));
  }

  std::vector<Mask> groups_;
  Dice dice_;
  Proposer<Words> proposer_;
  Scorer<Words> scorer_;
  Aim aim_;
  std::vector<double> extra_costs_, count_rises_;
  std::vector<Mask> targets_;
  std::vector<Slice<Words>> required_, forbidden_;
  std::vector<Kind<Words>> kinds_;
  std::vector<int> tiled_;
  State now_, next_;
  bool started_ = false;
  long scored_ = 0;
  Energies energies_;
  Records records_;
  std::vector<Parts> sightings_;
};

}  // namespace calsynth
