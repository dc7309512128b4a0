// Counts the tilings of all targets in one sweep, after sampling to find a cheap one.
#pragma once

#include <cmath>
#include <random>

#include "counting/semirings.hpp"
#include "counting/numberings.hpp"
#include "counting/sweep.hpp"

namespace calsynth {

struct CounterSettings {
  // Past this many bytes, the sweep goes on in parts.
  std::size_t memory = std::size_t{1} << 27;
  bool avx2 = use_avx2();
};

template <int Words>
class Counter {
 public:
  using Mask = Bits<Words>;

  // Every kind must have a placement, all within the region, and their area and the groups must add up to its size,
  // or to more if there are pieces to spare.
  Counter(const Problem<Words>& problem, const CounterSettings& settings, Watch& watch)
      : problem_(problem), settings_(settings), watch_(watch), orders_(reading_orders(problem.board)),
        sampler_(tables_, sampled_, settings.avx2, watch) {
    if (problem.groups.empty()) symmetries_ = symmetries(problem);
    for (double promise = 1; double& entry : promise_) entry = promise *= kGrowthPerCell;
    if (!problem.spare) choose_leads();
    use_order(0);
    cost_ = sample(kFewestSamples);
  }

  // Roughly how many nodes a depth-first search of all targets at once would visit.
  double cost() const { return cost_; }

  // The count of each choice of open cells. The last group changes fastest, and cells go in increasing order.
  std::vector<Count> count() {
    choose_symmetry_lead();
    choose_order();
    if (problem_.groups.empty()) return sweep(Ways<Count>());
    std::vector<int> worth(problem_.board.size());
    int targets = 1;
    for (auto group = problem_.groups.rbegin(); group != problem_.groups.rend(); ++group) {
      int choices = 0;
      group->for_each([&](int cell) { worth[orders_[order_][cell]] = targets * choices++; });
      targets *= choices;
    }
    return sweep(Circuit(std::move(worth), targets));
  }

 private:
  // Each bucket gets one sample for so many nodes of the whole search.
  static constexpr double kCostPerSample = 200'000, kFewestSamples = 16, kMostSamples = 256;
  // Below these, a better order, or lead, would save less than finding it costs.
  static constexpr double kCostWorthOrdering = 100'000, kCostWorthLeads = 50'000'000;
  // About how much each free cell multiplies the work left. It only steers the sampling.
  static constexpr double kGrowthPerCell = 1.5;
  static constexpr int kMostCopiesWithLeads = 3;
  static constexpr std::size_t kMostStarts = 1 << 15;

  // A lead is a piece put in all its places first, rather than offered again at every cell. That keeps states from
  // merging, so it pays only for a very large piece, one with few places, or one whose places symmetry thins out.
  void choose_leads() {
    std::vector<std::pair<std::size_t, int>> singles;
    for (int kind = 0; const auto& [placements, copies] : problem_.kinds) {
      if (copies > kMostCopiesWithLeads) return;
      if (copies == 1) singles.emplace_back(placements->size(), kind);
      ++kind;
    }
    std::sort(singles.begin(), singles.end());
    for (std::size_t starts = 1; const auto& [places, kind] : singles) {
      const bool large = 3 * problem_.kinds[kind].placements->front().count() >= problem_.region.count();
      const bool confined = 3 * std::ssize(*problem_.kinds[kind].placements) <= problem_.region.count();
      if ((large || confined || (leads_.empty() && symmetries_.size() > 1)) && (starts *= places) <= kMostStarts)
        leads_.push_back(kind);
    }
  }

  // The piece with the fewest places is not always the one that rules out most, and a long count can afford to compare.
  void choose_symmetry_lead() {
    if (cost_ < kCostWorthLeads || leads_.empty() || symmetries_.size() < 2) return;
    std::pair best{sample(kMostSamples), leads_};
    for (int kind = 0; kind < std::ssize(problem_.kinds); ++kind) {
      if (problem_.kinds[kind].copies > 1) continue;
      leads_ = {kind};
      best = std::min(best, {sample(kMostSamples), leads_});
    }
    leads_ = best.second;
  }

  // Orders differ by a factor of three or so. Each round samples more closely, and keeps the cheapest third.
  void choose_order() {
    if (cost_ < kCostWorthOrdering) return;
    std::vector<std::pair<double, std::size_t>> rivals;
    for (std::size_t order = 0; order < orders_.size(); ++order) rivals.emplace_back(0, order);
    double samples = std::clamp(cost_ / kCostPerSample, kFewestSamples, kMostSamples);
    for (; rivals.size() > 1; samples *= 3) {
      for (auto& [cost, order] : rivals) {
        use_order(order);
        cost += samples * sample(samples);
      }
      std::sort(rivals.begin(), rivals.end());
      rivals.resize((rivals.size() + 2) / 3);
    }
    use_order(rivals.front().second);
  }

  void use_order(std::size_t order) { tables_.build(problem_, orders_[order_ = order]); }

  // Estimates the cost by a sweep that keeps about `samples` states of each bucket, weighted to stand for all.
  double sample(double samples) {
    double cost = 0;
    start(sampler_);
    for (int cell = 0; cell < problem_.board.size(); ++cell) {
      const auto pages = sampler_.take(cell);
      const auto importance = [&](const auto& state) { return state.tag * promise_[Mask{state.free}.count()]; };
      double total = 0;
      for (const auto& page : pages)
        for (const auto& state : page) {
          cost += state.tag;
          total += importance(state);
        }
      const double stride = total / samples;
      double passed = stride * random_() / random_.max();
      for (const auto& page : pages) {
        std::size_t kept = 0;
        for (auto state : page) {
          if (const double own = importance(state); own < stride) {
            if ((passed += own) < stride) continue;
            passed -= stride;
            state.tag *= stride / own;
          }
          page[kept++] = state;
        }
        sampler_.expand(page.first(kept), cell);
      }
    }
    sampler_.run(settings_.memory);
    return cost;
  }

  template <class Semiring>
  std::vector<Count> sweep(Semiring semiring) {
    Sweep<Words, Semiring> sweep(tables_, semiring, settings_.avx2, watch_);
    start(sweep);
    sweep.run(settings_.memory);
    return semiring.totals();
  }

  // Adds the states in which the leads lie on the board. Of the first lead's placements that a symmetry maps to each
  // other, the one that the sweep meets first stands for all.
  template <class Semiring>
  void start(Sweep<Words, Semiring>& sweep) const {
    if (leads_.empty()) return sweep.add(tables_.region(), tables_.full_inventory(), Semiring::start(1));
    const Numbering& order = orders_[order_];
    for (const Mask& mask : *problem_.kinds[leads_[0]].placements) {
      std::vector<Mask> orbit{renumbered(mask, order)};
      for (const Numbering& image : symmetries_) orbit.push_back(renumbered(renumbered(mask, image), order));
      if (std::min_element(orbit.begin(), orbit.end()) != orbit.begin()) continue;
      std::sort(orbit.begin(), orbit.end());
      const auto weight = std::unique(orbit.begin(), orbit.end()) - orbit.begin();
      place_leads(sweep, 0, orbit[0], tables_.region(), tables_.full_inventory(), Semiring::start(weight));
    }
  }

  template <class AnySweep, class Tag>
  void place_leads(AnySweep& sweep, std::size_t lead, const Mask& placement, Mask free, Word inventory, Tag tag) const {
    free -= placement;
    inventory -= tables_.moves().fields()[leads_[lead]].one;
    if (++lead == leads_.size()) return sweep.add(free, inventory, tag);
    for (const Mask& next : tables_.placements(leads_[lead]))
      if (next.within(free)) place_leads(sweep, lead, next, free, inventory, tag);
  }

  const Problem<Words>& problem_;
  CounterSettings settings_;
  Watch& watch_;
  std::vector<Numbering> orders_, symmetries_;
  std::size_t order_ = 0;
  std::vector<int> leads_;
  double cost_ = 0;
  std::minstd_rand random_;
  std::array<double, kMaxCells + 1> promise_;
  SweepTables<Words> tables_;
  Ways<double> sampled_;
  Sweep<Words, Ways<double>> sampler_;
};

}  // namespace calsynth
