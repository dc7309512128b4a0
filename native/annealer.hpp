// Simulated annealing over sets. A move takes a tiling of some target by the current set and re-cuts it a little, so
// every set on the way has the right area and tiles at least one region.
#pragma once

#include <unordered_set>
#include <utility>

#include "proposer.hpp"
#include "scorer.hpp"

namespace calsynth {

// What makes a set's energy. An unsolved required target costs one. A forbidden one with n > 0 tilings costs its
// weight × (1 + per_doubling × log2 n), where n is counted up to `count_cap`.
struct Aim {
  std::vector<Wide> required, forbidden;
  std::vector<double> weights;
  double per_doubling = 0;
  int count_cap = 1;
};

// A set, as one placement of each free piece.
using Parts = std::vector<Wide>;

template <int Words>
class Annealer {
 public:
  using Mask = Bits<Words>;

  Annealer(const Board& board, const std::vector<Wide>& groups, const PieceRules& rules, Word seed)
      : groups_(narrow<Words>(groups)), dice_(seed), proposer_(board, rules, dice_), scorer_(board) {}

  // The walk goes on from where it is.
  void aim(const Aim& aim, Watch& watch) {
    if (aim.required.empty() || aim.weights.size() != aim.forbidden.size() || aim.count_cap < 1)
      throw std::invalid_argument("an aim needs a required target, a weight for each forbidden one, and a cap");
    aim_ = aim;
    targets_ = narrow<Words>(aim.required);
    const std::vector<Mask> forbidden = narrow<Words>(aim.forbidden);
    required_ = scorer_.slices(targets_, 0, groups_, 1);
    forbidden_ = scorer_.slices(forbidden, static_cast<int>(targets_.size()), groups_, aim.count_cap);
    targets_.insert(targets_.end(), forbidden.begin(), forbidden.end());
    fewest_unsolved_.resize(forbidden.size() + 1, aim.required.size() + 1);
    salt_ += 0x9e3779b97f4a7c15;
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

  // Tries so many moves. Returns each set that no earlier one matches on both targets solved and targets refused, and
  // each new set that does everything.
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
  using Slice = typename Scorer<Words>::Slice;

  struct State {
    Proposal<Words> set;
    typename Scorer<Words>::Tally tally;
    int unsolved = 0;
    double energy = 0;
  };
  struct Remembered {
    Word key = 0;
    double energy = 0;
  };
  static constexpr int kMemoryBits = 20;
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
    const Word key = next_.set.key + salt_;
    Remembered& known = memory_[key >> (64 - kMemoryBits)];
    if (known.key == key && known.energy > now_.energy + slack) return false;
    const bool accepted = evaluate(slack, watch);
    known = {key, next_.energy};
    return accepted;
  }

  // Works out the energy of `next_`, and says whether it is within `slack` of the current one. Most moves are bad and
  // show it in the first slices; then the energy is only an estimate.
  bool evaluate(double slack, Watch& watch) {
    load();
    const double limit = std::isinf(slack) ? slack : now_.energy + slack;
    double penalty = 0;
    for (const Slice& slice : forbidden_) {
      scorer_.scan(slice, watch);
      for (int target : slice.targets)
        if (const int count = next_.tally.counts[target])
          penalty += aim_.weights[target - aim_.required.size()] * (1 + aim_.per_doubling * std::log2(count));
      if ((next_.energy = penalty + now_.unsolved / 2.0) > limit) return false;
    }
    next_.unsolved = 0;
    int unsolved_before = 0;
    for (std::size_t done = 0; const Slice& slice : required_) {
      scorer_.scan(slice, watch);
      for (int target : slice.targets) next_.unsolved += !next_.tally.counts[target];
      if (++done == required_.size() || std::isinf(slack)) continue;
      for (int target : slice.targets) unsolved_before += !now_.tally.counts[target];
      const double share = static_cast<double>(done) / required_.size();
      const double doubt = kDoubt * std::sqrt(share * (1 - share) * (now_.unsolved + slack + 4));
      next_.energy = penalty + now_.unsolved + (next_.unsolved - unsolved_before - doubt) / share;
      if (next_.energy > limit && next_.unsolved) return false;
    }
    next_.energy = penalty + next_.unsolved;
    note();
    return next_.energy <= limit;
  }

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
    const bool record = next_.unsolved < fewest_unsolved_[tiled];
    for (int& fewest : std::span(fewest_unsolved_).subspan(tiled)) fewest = std::min(fewest, next_.unsolved);
    if (next_.unsolved || tiled ? record : told_.insert(next_.set.key).second)
      sightings_.push_back(widen(next_.set.parts));
  }

  std::vector<Mask> groups_;
  Dice dice_;
  Proposer<Words> proposer_;
  Scorer<Words> scorer_;
  Aim aim_;
  std::vector<Mask> targets_;
  std::vector<Slice> required_, forbidden_;
  std::vector<Kind<Words>> kinds_;
  std::vector<int> tiled_, fewest_unsolved_;
  State now_, next_;
  bool started_ = false;
  long scored_ = 0;
  // Energies under an earlier aim are told apart by the salt.
  Word salt_ = 0;
  std::vector<Remembered> memory_ = std::vector<Remembered>(std::size_t{1} << kMemoryBits);
  std::unordered_set<Word> told_;
  std::vector<Parts> sightings_;
};

}  // namespace calsynth
