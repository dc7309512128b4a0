// Simulated annealing over sets. A move takes a tiling of some target by the current set and re-cuts it a little, so
// every set on the way has the right area and tiles at least one region.
#pragma once

#include <utility>

#include "annealing/proposer.hpp"
#include "annealing/walks.hpp"
#include "tiling/search.hpp"

namespace calsynth {

template <int Words>
class Annealer {
 public:
  using Mask = Bits<Words>;

  Annealer(const TilingBoard& on, const std::vector<Wide>& groups, const PieceRules& rules, Word seed)
      : board_(on.board.cells()), groups_(narrow<Words>(groups)), random_(seed), proposer_(on, rules, random_),
        search_(TilingSearch::make(on, targets_, rules.free_pieces + static_cast<int>(rules.kept.size()))) {}

  // The walk goes on from where it is.
  void aim(const Aim& aim, Watch& watch) {
    aim.check();
    // A set that was met under other costs can be news again.
    if (aim.count_costs != aim_.count_costs) records_ = {};
    aim_ = aim;
    extra_costs_ = aim.extra_costs();
    count_rises_ = aim.count_rises();
    std::vector<Wide> opens = aim.required;
    opens.insert(opens.end(), aim.forbidden.begin(), aim.forbidden.end());
    targets_ = Targets(opens, board_);
    required_.clear();
    forbidden_.clear();
    for (int slice = 0; slice < targets_.slice_count(); ++slice) {
      std::vector<int> own;
      for (const int target : targets_.members(slice)) (is_required(target) ? own : forbidden_).push_back(target);
      if (!own.empty()) required_.push_back(own);
    }
    energies_.forget();
    if (!started_) return;
    next_ = now_;
    evaluate(INFINITY, watch);
    accept();
  }

  // The next run starts from a fresh random set.
  void restart() { started_ = false; }
  std::int64_t scored() const { return scored_; }
  double energy() const { return started_ ? now_.energy : INFINITY; }
  Parts parts() const { return started_ ? widen(now_.set.parts) : Parts{}; }

  // Tries so many moves, and returns the sets that are news to `Records`.
  std::vector<Parts> run(std::int64_t moves, double temperature, Watch& watch) {
    for (; moves > 0 && targets_.size(); --moves) {
      watch.tick(100);
      if (!started_) {
        started_ = proposer_.start(next_.set, open(random_.below(aim_.required.size()))) && evaluate(INFINITY, watch);
        if (started_) accept();
      } else if (propose() && worth_moving(temperature * random_.slack(), watch)) {
        accept();
      }
    }
    return std::exchange(sightings_, {});
  }

 private:
  struct State {
    Proposal<Words> set;
    // For each target, its tilings as far as they were counted and, if it has any, the placements of one.
    std::vector<int> counts;
    std::vector<Mask> tilings;
    // A search gave up, so some counts may be too low.
    bool partial = false;
    // How many required targets cost anything, and what they cost.
    int unsolved = 0;
    double shortfall = 0, energy = 0;
  };
  // How far, in rough standard deviations, the first slices may mislead about the rest.
  static constexpr double kDoubt = 1.5;
  // A set of many small pieces can take for ever to refute, and a local search can do without it.
  static constexpr std::int64_t kMostWork = 10'000'000;

  bool is_required(int target) const { return target < std::ssize(aim_.required); }
  Mask open(int target) const { return Mask::from(targets_.open(target)); }

  bool propose() {
    if (tiled_.empty()) {
      next_.set = now_.set;
    } else {
      const std::size_t target = tiled_[random_.below(tiled_.size())], pieces = now_.set.shapes.size();
      proposer_.lay(next_.set, std::span(now_.tilings).subspan(target * pieces, pieces), open(target));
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
    for (const auto& shape : next_.set.shapes) penalty -= aim_.size_bonus * shape->size * shape->size;
    penalty += count(forbidden_, extra_costs_, limit - least_unsolved - penalty, watch);
    if ((next_.energy = penalty + least_unsolved) > limit) return false;
    next_.shortfall = next_.unsolved = 0;
    double shortfall_before = 0;
    for (std::size_t done = 0; done < required_.size();) {
      // Slices share most of a search, so each stage takes several times as many as went before.
      const std::size_t slices = std::isinf(slack) ? kSlicesPerSearch : std::clamp<std::size_t>(3 * done, 1, kSlicesPerSearch);
      stage_.clear();
      for (const std::size_t end = std::min(done + slices, required_.size()); done < end; ++done)
        stage_.insert(stage_.end(), required_[done].begin(), required_[done].end());
      const double allowance = std::max(0.0, limit - penalty - next_.shortfall);
      if (const double excess = count(stage_, count_rises_, allowance, watch); excess > allowance) {
        next_.energy = penalty + next_.shortfall + excess;
        return false;
      }
      for (const int target : stage_) {
        next_.shortfall += cost(next_, target);
        next_.unsolved += cost(next_, target) > 0;
      }
      if (done == required_.size() || std::isinf(slack)) continue;
      for (const int target : stage_) shortfall_before += cost(now_, target);
      const double share = static_cast<double>(done) / required_.size();
      const double doubt = kDoubt * std::sqrt(share * (1 - share) * (now_.shortfall + slack + 4));
      next_.energy = penalty + now_.shortfall + (next_.shortfall - shortfall_before - doubt) / share;
      if (next_.energy > limit && next_.unsolved) return false;
    }
    next_.energy = penalty + next_.shortfall;
    note();
    return next_.energy <= limit;
  }

  double cost(const State& state, int target) const { return aim_.count_costs[state.counts[target]]; }

  void load() {
    ++scored_;
    group_kinds(next_.set.shapes, kinds_);
    search_->load(kinds_);
    next_.counts.assign(targets_.size(), 0);
    next_.tilings.resize(targets_.size() * next_.set.shapes.size());
    next_.partial = false;
  }

  // Counts each target's tilings, as far as there are costs for them, and returns their total cost. It gives up once
  // that is above `allowance`.
  double count(std::span<const int> targets, std::span<const double> costs, double allowance, Watch& watch) {
    double spent = 0;
    const auto visit = [&](int target) {
      int& tilings = next_.counts[target];
      if (!tilings)
        std::ranges::transform(search_->layout(), &next_.tilings[target * next_.set.shapes.size()], Mask::template from<4>);
      if ((spent += costs[tilings++]) > allowance) search_->stop();
      return tilings == std::ssize(costs);
    };
    search_->most_work = watch.work() + kMostWork;
    next_.partial |= !search_->search(targets, visit, watch);
    return spent;
  }

  void accept() {
    std::swap(now_, next_);
    tiled_.clear();
    for (int target = 0; target < targets_.size(); ++target)
      if (now_.counts[target]) tiled_.push_back(target);
    // Or the walk would drift towards sets that are good only on the slices that are looked at first.
    std::swap(required_[0], required_[random_.below(required_.size())]);
  }

  void note() {
    const auto forbidden = std::span(next_.counts).subspan(aim_.required.size());
    const std::size_t tiled = forbidden.size() - (next_.partial ? 0 : std::ranges::count(forbidden, 0));
    if (records_.is_news(next_.unsolved, tiled, next_.set.key)) sightings_.push_back(widen(next_.set.parts));
  }

  Wide board_;
  std::vector<Mask> groups_;
  Random random_;
  Proposer<Words> proposer_;
  Targets targets_;
  std::unique_ptr<TilingSearch> search_;
  Aim aim_;
  std::vector<double> extra_costs_, count_rises_;
  // The required targets, slice by slice.
  std::vector<std::vector<int>> required_;
  std::vector<int> forbidden_, stage_, tiled_;
  std::vector<ShapeKind> kinds_;
  State now_, next_;
  bool started_ = false;
  std::int64_t scored_ = 0;
  Energies energies_;
  Records records_;
  std::vector<Parts> sightings_;
};

}  // namespace calsynth
