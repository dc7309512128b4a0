// Simulated annealing over sets. A move takes a tiling of some target by the current set and re-cuts it a little, so
// every set on the way has the right area and tiles at least one region.
#pragma once

#include <utility>
#include <unordered_set>

#include "cutter.hpp"
#include "labelling.hpp"
#include "scorer.hpp"
#include "shape_cache.hpp"

namespace calsynth {

struct AnnealingTask {
  bool flip = true, distinct = false, no_holes = false;
  int free_pieces = 0, min_size = 1, max_size = kMaxCells, most_moved = 0, count_cap = 1;
  // The placements of each piece that the set must contain.
  std::vector<std::vector<Wide>> kept;
  std::vector<Wide> groups, required, forbidden, unconstrained;
};

// A set worth telling: its free pieces as placements, and the cell of each label.
using Sighting = std::pair<std::vector<Wide>, std::vector<int>>;

template <int Words>
class Annealer {
 public:
  using Mask = Bits<Words>;

  Annealer(const Board& board, const AnnealingTask& task, Word seed)
      : task_(task), board_(Mask::from(board.cells())), groups_(narrow<Words>(task.groups)), dice_(seed),
        cutter_(board, dice_), cache_(board, task.flip, task.no_holes), targets_(all_targets(task)),
        roles_(all_roles(task)), labeller_(board.size(), groups_, targets_, roles_, task.most_moved),
        scorer_(board, targets_, largest_group(), caps()) {
    for (const auto& placements : task.kept)
      kept_.push_back(std::make_shared<KnownShape<Words>>(KnownShape<Words>{narrow<Words>(placements), false}));
    slice_order_.resize(scorer_.slices().size());
    std::iota(slice_order_.begin(), slice_order_.end(), 0);
  }

  // The next run starts from a fresh random set.
  void restart() { started_ = false; }
  long scored() const { return scored_; }
  double energy() const { return started_ ? now_.energy : INFINITY; }

  // Tries so many moves. Tells of each set that no earlier one beats on both targets solved and targets refused, and
  // of each new set that does everything.
  std::vector<Sighting> run(long moves, double temperature, const Penalties& penalties, Watch& watch) {
    if (penalties != penalties_) {
      penalties_ = penalties;
      std::fill(memory_.begin(), memory_.end(), Remembered{});
      if (started_) evaluate(now_, INFINITY, watch);
    }
    for (; moves > 0; --moves) {
      watch.tick(100);
      if (!started_) {
        started_ = propose_start() && evaluate(next_, INFINITY, watch);
        if (started_) accept();
      } else if (propose_change() && worth_moving(temperature * dice_.slack(), watch)) {
        accept();
      }
    }
    return std::exchange(sightings_, {});
  }

 private:
  using Shape = typename ShapeCache<Words>::Shape;

  struct State {
    // A tiling of some region by the free pieces, their shapes, and the cells of the kept pieces in that tiling.
    std::vector<Mask> parts;
    std::vector<Shape> shapes;
    Mask open;
    Word key = 0;
    typename Scorer<Words>::Tally tally;
    std::vector<int> layout;
    std::vector<double> slice_energy;
    double energy = 0;
  };
  struct Remembered {
    Word key = 0;
    double energy = 0;
  };
  static constexpr int kMemoryBits = 20, kRepairMoves = 300;
  // How far, in rough standard deviations, the first slices may mislead about the rest.
  static constexpr double kDoubt = 2;

  static std::vector<Mask> all_targets(const AnnealingTask& task) {
    std::vector<Wide> all = task.required;
    for (const auto* more : {&task.forbidden, &task.unconstrained}) all.insert(all.end(), more->begin(), more->end());
    return narrow<Words>(all);
  }
  static std::vector<Role> all_roles(const AnnealingTask& task) {
    std::vector<Role> roles(task.required.size(), Role::kRequired);
    roles.insert(roles.end(), task.forbidden.size(), Role::kForbidden);
    roles.insert(roles.end(), task.unconstrained.size(), Role::kFree);
    return roles;
  }
  std::vector<int> caps() const {
    std::vector<int> result;
    for (Role role : roles_) result.push_back(role == Role::kForbidden || !labeller_.fixed() ? task_.count_cap : 1);
    return result;
  }
  Mask largest_group() const {
    Mask largest;
    for (const Mask& group : groups_) largest = group.count() > largest.count() ? group : largest;
    return largest;
  }

  // Looks up the shapes of `next_`, and says how far they are from obeying the rules for pieces.
  int faults() {
    int total = 0;
    next_.shapes = kept_;
    for (const Mask& part : next_.parts) {
      total += std::max({0, task_.min_size - part.count(), part.count() - task_.max_size});
      total += next_.shapes.emplace_back(cache_.of(part))->has_hole;
    }
    std::sort(next_.shapes.begin(), next_.shapes.end(), [](const Shape& a, const Shape& b) {
      return std::pair(a->size(), a->key()) > std::pair(b->size(), b->key());
    });
    next_.key = 0;
    for (std::size_t i = 0; i < next_.shapes.size(); ++i) {
      next_.key += next_.shapes[i]->key();
      total += task_.distinct && i && next_.shapes[i]->key() == next_.shapes[i - 1]->key();
    }
    return total;
  }

  bool propose_start() {
    next_.open = targets_[dice_.below(task_.required.size())];
    Mask region = board_ - next_.open;
    for (const Shape& shape : kept_) {
      std::vector<Mask> fitting;
      std::ranges::copy_if(shape->placements, std::back_inserter(fitting), [&](const Mask& m) { return m.within(region); });
      if (fitting.empty()) return false;
      region -= fitting[dice_.below(fitting.size())];
    }
    if (!cutter_.cut(region, task_.free_pieces, next_.parts)) return false;
    next_.layout = labeller_.home();
    int least = faults();
    for (int move = 0; least && move < kRepairMoves; ++move) {
      const std::vector<Mask> before = next_.parts;
      const int now = cutter_.change(next_.parts, {}, {}) ? faults() : least + 1;
      if (now > least) next_.parts = before;
      least = std::min(least, now);
    }
    return !least;
  }

  bool propose_change() {
    next_.parts = now_.parts;
    next_.open = now_.open;
    if (!tiled_.empty()) {
      const int target = tiled_[dice_.below(tiled_.size())], pieces = now_.tally.pieces;
      next_.parts.assign(&now_.tally.tilings[target * pieces], &now_.tally.tilings[target * pieces] + pieces);
      next_.open = targets_[target];
      for (const Shape& shape : kept_)
        next_.parts.erase(std::ranges::find_if(next_.parts, [&](const Mask& part) {
          return std::ranges::binary_search(shape->placements, part);
        }));
    }
    Mask cells = next_.open;
    for (const Mask& part : next_.parts) cells |= part;
    if (!cutter_.change(next_.parts, next_.open, groups_)) return false;
    for (const Mask& part : next_.parts) cells -= part;
    next_.open = cells;
    next_.layout = now_.layout;
    return !faults() && next_.key != now_.key;
  }

  bool worth_moving(double slack, Watch& watch) {
    Remembered& known = memory_[next_.key >> (64 - kMemoryBits)];
    if (known.key == next_.key && known.energy > now_.energy + slack) return false;
    const bool accepted = evaluate(next_, slack, watch);
    known = {next_.key, next_.energy};
    return accepted;
  }

  // Works out the energy, and says whether it is within `slack` of the current one. Most moves are bad and show it in
  // the first slices; then the energy is only an estimate.
  bool evaluate(State& state, double slack, Watch& watch) {
    ++scored_;
    kinds_.clear();
    for (std::size_t i = 0; i < state.shapes.size(); ++i)
      if (i && state.shapes[i]->key() == state.shapes[i - 1]->key()) ++kinds_.back().copies;
      else kinds_.push_back({&state.shapes[i]->placements, 1});
    scorer_.load(kinds_, state.tally);
    const std::size_t slices = slice_order_.size();
    state.slice_energy.resize(slices);
    state.energy = 0;
    double loss = 0;
    for (std::size_t done = 1; done <= slices; ++done) {
      const int index = slice_order_[done - 1];
      const auto& slice = scorer_.slices()[index];
      scorer_.scan(slice, watch);
      double energy = 0;
      for (int target : slice.targets)
        energy += penalties_.of(labeller_.fixed() ? roles_[target] : Role::kRequired, state.tally.counts[target]);
      state.energy += state.slice_energy[index] = energy;
      if (std::isinf(slack) || done == slices) continue;
      loss += energy - now_.slice_energy[index];
      const double share = static_cast<double>(done) / slices, doubt = kDoubt * std::sqrt(share * (1 - share));
      const double expected = (loss - doubt * std::sqrt(now_.energy + slack + 4)) / share;
      if (expected > slack + (labeller_.fixed() ? 0 : now_.energy)) {
        state.energy = now_.energy + expected;
        return false;
      }
    }
    if (!labeller_.fixed()) state.energy += labeller_.improve(state.layout, state.tally.counts, penalties_, dice_);
    note(state);
    return std::isinf(slack) || state.energy <= now_.energy + slack;
  }

  void accept() {
    std::swap(now_, next_);
    tiled_.clear();
    for (std::size_t target = 0; target < targets_.size(); ++target)
      if (now_.tally.counts[target]) tiled_.push_back(static_cast<int>(target));
    std::swap(slice_order_[0], slice_order_[dice_.below(slice_order_.size())]);
  }

  void note(const State& state) {
    const std::vector<Role> roles = labeller_.roles(state.layout);
    int unsolved = 0, tiled = 0;
    for (std::size_t target = 0; target < roles.size(); ++target) {
      unsolved += roles[target] == Role::kRequired && !state.tally.counts[target];
      tiled += roles[target] == Role::kForbidden && (state.tally.counts[target] || state.tally.partial);
    }
    fewest_unsolved_.resize(task_.forbidden.size() + 1, task_.required.size() + 1);
    const bool record = unsolved < fewest_unsolved_[tiled];
    for (std::size_t more = tiled; more < fewest_unsolved_.size(); ++more)
      fewest_unsolved_[more] = std::min(fewest_unsolved_[more], unsolved);
    if (unsolved || tiled ? record : told_.insert(state.key).second) sightings_.emplace_back(widen(state.parts), state.layout);
  }


  AnnealingTask task_;
  Mask board_;
  std::vector<Mask> groups_;
  Dice dice_;
  Cutter<Words> cutter_;
  ShapeCache<Words> cache_;
  std::vector<Mask> targets_;
  std::vector<Role> roles_;
  Labeller<Words> labeller_;
  Scorer<Words> scorer_;
  Penalties penalties_;
  std::vector<Shape> kept_;
  std::vector<Kind<Words>> kinds_;
  std::vector<int> slice_order_, tiled_, fewest_unsolved_;
  State now_, next_;
  bool started_ = false;
  long scored_ = 0;
  std::vector<Remembered> memory_ = std::vector<Remembered>(std::size_t{1} << kMemoryBits);
  std::unordered_set<Word> told_;
  std::vector<Sighting> sightings_;
};

}  // namespace calsynth
