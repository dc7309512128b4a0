// Tries the sets whose two largest pieces are a given pair.
//
// The pair is laid on the board in every way, once. The other pieces then only have to fill what a layout leaves.
// Cutting a cell off a piece, as a monomino, loses no tiling. So every set that solves the required targets is reached
// from the pair and monominoes by adding *shapes*, of three cells or more, with those targets solved at each step. For
// the same reason, the shapes refuse the most beside as many dominoes as still solve them.
#pragma once

#include <cmath>

#include "climb/targets.hpp"
#include "core/watch.hpp"

namespace calsynth {

struct SetRules {
  bool flip, distinct;
  int area, fewest_pieces, most_pieces;
  // These two do not count the pair.
  int most_monominoes, most_dominoes;
  // At most `most_tiny` pieces have `tiny_size` cells or fewer.
  int tiny_size, most_tiny;
};

// kernel/completing.py says what these are.
struct ClimbCosts {
  double per_piece, per_excess, per_doubling;
};

struct Completion {
  // The pair and the shapes, each as its lowest placement. Dominoes and monominoes are the rest.
  std::vector<Wide> shapes;
  int pieces = 0;
  // By how many pieces, monominoes and tiny pieces the set breaks the rules.
  int excess = 0;
  // The places of the forbidden targets that have no tiling.
  std::vector<int> refused;
  double energy = 0;
};

class Completer {
 public:
  virtual ~Completer() = default;
  // Targets are given as their open cells.
  virtual void aim(const std::vector<Wide>& required, const std::vector<Wide>& forbidden) = 0;
  // In how many ways the two pieces lie on the board together; or zero, unless each required target stays open in one.
  virtual int count_layouts(const Wide& first, const Wide& second, Watch& watch) = 0;
  // `pieces` are the pair, and then shapes to start from. kernel/completing.py says which sets are reported.
  virtual std::vector<Completion> complete(const std::vector<Wide>& pieces, double limit, std::int64_t steps,
                                           Watch& watch) = 0;

  std::int64_t sets_scored = 0, steps_taken = 0;
};

template <int Words>
class CompleterOf : public Completer {
 public:
  CompleterOf(const Board& board, const SetRules& rules, const ClimbCosts& costs, ShapeRule rule)
      : board_(board), rules_(rules), costs_(costs), fitter_(board), tree_(board, fitter_, rules.flip, std::move(rule)),
        filler_(fitter_), targets_(filler_) {}

  void aim(const std::vector<Wide>& required, const std::vector<Wide>& forbidden) override {
    targets_.aim(required, forbidden);
  }

  int count_layouts(const Wide& first, const Wide& second, Watch& watch) override {
    const std::vector<Mask> layouts = layouts_of(first, second, watch);
    return targets_.stay_open(layouts) ? static_cast<int>(layouts.size()) : 0;
  }

  std::vector<Completion> complete(const std::vector<Wide>& pieces, double limit, std::int64_t steps,
                                   Watch& watch) override {
    pair_ = {pieces.at(0), pieces.at(1)};
    filler_.shapes.clear();
    if (spare_cells() < 0 || most_pieces() < rules_.fewest_pieces) return {};
    std::vector<Mask> layouts = layouts_of(pair_[0], pair_[1], watch);
    if (!targets_.stay_open(layouts)) return {};
    reserve_ = kReserveFactor * steps;
    filler_.steps_left = steps + reserve_;
    filler_.use_layouts(compact_first(layouts));
    targets_.start_pair();
    limit_ = limit;
    found_.clear();
    least_energy_.clear();
    for (const Wide& piece : std::span(pieces).subspan(2))
      if (Shape* shape = tree_.of(piece); can_join(shape, watch)) filler_.shapes.push_back(shape);
    extend(fitting_shapes(std::min(pair_[0].count(), pair_[1].count()), watch), rules_.area, watch);
    steps_taken += steps + reserve_ - filler_.steps_left;
    return std::move(found_);
  }

 private:
  using Mask = Bits<Words>;
  using Shape = SmallShape<Words>;
  // When the steps have run out, the sets in hand get this many times as many to be scored. A set that needs more has
  // so many tilings that it refuses nothing.
  static constexpr std::int64_t kReserveFactor = 5;
  // A pair that can lie in more ways is passed over, which bounds the memory.
  static constexpr std::size_t kMostLayouts = 200'000;

  std::vector<Mask> layouts_of(const Wide& first, const Wide& second, Watch& watch) {
    tree_.forget_if_full();
    const std::vector<Mask>& firsts = tree_.of(first)->placements;
    const std::vector<Mask>& seconds = tree_.of(second)->placements;
    const Mask cells = Mask::from(board_.cells());
    std::vector<Mask> layouts;
    for (const Mask& one : firsts) {
      watch.tick(std::ssize(seconds));
      steps_taken += std::ssize(seconds);
      for (const Mask& other : seconds)
        if (!(one & other)) layouts.push_back(cells - one - other);
      if (layouts.size() > kMostLayouts) return {};
    }
    return layouts;
  }

  // Compact regions are the likeliest to be filled. Layouts that leave the same cells count as one.
  std::vector<Mask> compact_first(const std::vector<Mask>& layouts) {
    std::vector<std::pair<int, Mask>> ranked;
    for (const Mask& free : layouts) ranked.emplace_back(-fitter_.edges(free), free);
    std::ranges::sort(ranked);
    filler_.steps_left -= 5 * kStepsPerBranch * std::ssize(layouts);
    std::vector<Mask> sorted;
    for (const auto& [rank, free] : ranked)
      if (sorted.empty() || sorted.back() != free) sorted.push_back(free);
    return sorted;
  }

  // The cells that the pair and the shapes leave to dominoes and monominoes.
  int spare_cells() const {
    int cells = rules_.area - pair_[0].count() - pair_[1].count();
    for (const Shape* shape : filler_.shapes) cells -= shape->size;
    return cells;
  }
  // The number of pieces if there is no domino.
  int most_pieces() const { return 2 + static_cast<int>(filler_.shapes.size()) + spare_cells(); }
  bool has_steps() const { return filler_.steps_left >= reserve_; }
  // So that the clock is read every few milliseconds.
  static void look_up(Watch& watch) { watch.tick(100); }

  void use_dominoes(int count) {
    filler_.dominoes = count;
    filler_.monominoes = spare_cells() - 2 * count;
  }

  // Whether the shape can join those chosen, with monominoes for the rest.
  bool can_join(Shape* shape, Watch& watch) {
    if (shape->size > spare_cells() || most_pieces() + 1 - shape->size < rules_.fewest_pieces) return false;
    look_up(watch);
    filler_.shapes.push_back(shape);
    use_dominoes(0);
    const bool solves = targets_.watched_are_tiled();
    filler_.shapes.pop_back();
    return solves;
  }

  // The allowed shapes that can join those chosen, the smallest first.
  std::vector<Shape*> fitting_shapes(int max_size, Watch& watch) {
    std::vector<Shape*> fitting{tree_.monomino()};
    for (std::size_t next = 0; next < fitting.size() && fitting[next]->size < max_size && has_steps(); ++next)
      for (Shape* child : tree_.children(*fitting[next]))
        if (child->size < 3 || can_join(child, watch)) fitting.push_back(child);
    std::erase_if(fitting, [](const Shape* shape) { return shape->size < 3 || !shape->allowed; });
    return fitting;
  }

  // Those of the shapes that can join, in the same order. A shape is not tried if its parent could not.
  std::vector<Shape*> joining(const std::vector<Shape*>& shapes, Watch& watch) {
    std::vector<Shape*> able;
    ++round_;
    for (Shape* shape : shapes)
      if (shape->parent->failed_in_round != round_ && can_join(shape, watch)) able.push_back(shape);
      else shape->failed_in_round = round_;
    return able;
  }

  bool is_barred(const Shape* shape) const {
    return rules_.distinct && (std::ranges::count(filler_.shapes, shape) ||
                               std::ranges::count(pair_, Wide::from(shape->placements[0])));
  }

  // Scores the chosen shapes with each choice from `shapes`. No more than `most_dominoes` go with the chosen ones.
  // Large shapes make the tightest sets, so they come first: the steps may run out, and few later sets will beat them.
  void extend(std::vector<Shape*> shapes, int most_dominoes, Watch& watch) {
    look_up(watch);
    if ((most_dominoes = dominoes_for_watched(most_dominoes)) < 0) return;
    for (; !shapes.empty() && has_steps(); shapes.pop_back()) {
      if (is_barred(shapes.back())) continue;
      filler_.shapes.push_back(shapes.back());
      extend(joining(shapes, watch), most_dominoes - shapes.back()->dominoes, watch);
      filler_.shapes.pop_back();
    }
    if (has_steps() || found_.empty()) score(most_dominoes);
  }

  // The most dominoes, up to `most`, with which the chosen shapes tile the watched targets; or -1.
  int dominoes_for_watched(int most) {
    for (int dominoes = std::min(most, spare_cells() / 2); dominoes >= 0; --dominoes) {
      use_dominoes(dominoes);
      if (targets_.watched_are_tiled()) return dominoes;
    }
    return -1;
  }

  // Scores the chosen shapes beside as many dominoes as the rules and the required targets allow.
  void score(int most_dominoes) {
    int dominoes = std::min({most_dominoes, rules_.most_dominoes, most_pieces() - rules_.fewest_pieces});
    for (; dominoes >= 0; dominoes = dominoes_for_watched(dominoes - 1)) {
      ++sets_scored;
      use_dominoes(dominoes);
      Completion set{{}, most_pieces() - dominoes, excess(), {}, 0};
      for (int place = 0; place < targets_.forbidden(); ++place)
        if (targets_.is_refused(place)) set.refused.push_back(place);
      if (!is_worth_reporting(set)) return;
      if (targets_.watched_are_tiled() && targets_.unwatched_are_tiled()) {
        if (filler_.steps_left >= 0) report(std::move(set));
        return;
      }
    }
  }

  int excess() const {
    int tiny = filler_.monominoes + (rules_.tiny_size >= 2 ? filler_.dominoes : 0);
    for (const Wide& piece : pair_) tiny += piece.count() <= rules_.tiny_size;
    for (const Shape* shape : filler_.shapes) tiny += shape->size <= rules_.tiny_size;
    return std::max(0, most_pieces() - filler_.dominoes - rules_.most_pieces) +
           std::max(0, filler_.monominoes - rules_.most_monominoes) + std::max(0, tiny - rules_.most_tiny);
  }

  // Works out the energy on the way, as far as that is needed.
  bool is_worth_reporting(Completion& set) {
    const int tiled = targets_.forbidden() - static_cast<int>(set.refused.size());
    const auto fewest = fewest_pieces_.find(set.refused);
    const auto least = least_energy_.find(set.refused);
    double limit = least == least_energy_.end() ? limit_ : std::min(limit_, least->second);
    if (!set.excess && (!tiled || fewest == fewest_pieces_.end() || set.pieces < fewest->second)) limit = HUGE_VAL;
    set.energy = tiled + costs_.per_piece * set.pieces + costs_.per_excess * set.excess;
    for (int place = 0; place < targets_.forbidden() && set.energy < limit; ++place)
      if (!std::ranges::binary_search(set.refused, place)) {
        const double enough = std::exp2((limit - set.energy) / costs_.per_doubling);
        set.energy += costs_.per_doubling * std::log2(targets_.ways(place, enough));
      }
    return set.energy < limit;
  }

  void report(Completion set) {
    set.shapes = {pair_[0], pair_[1]};
    for (const Shape* shape : filler_.shapes) set.shapes.push_back(Wide::from(shape->placements[0]));
    if (!set.excess) {
      int& fewest = fewest_pieces_.try_emplace(set.refused, set.pieces).first->second;
      fewest = std::min(fewest, set.pieces);
    }
    double& least = least_energy_.try_emplace(set.refused, set.energy).first->second;
    least = std::min(least, set.energy);
    found_.push_back(std::move(set));
  }

  const Board& board_;
  SetRules rules_;
  ClimbCosts costs_;
  DominoFitter<Words> fitter_;
  SmallShapes<Words> tree_;
  Filler<Words> filler_;
  PairTargets<Words> targets_;
  std::int64_t round_ = 0;
  // For each pattern of refusals, over all pairs so far.
  std::map<std::vector<int>, int> fewest_pieces_;

  // The pair in hand, and what it has given so far.
  std::array<Wide, 2> pair_;
  double limit_ = 0;
  std::int64_t reserve_ = 0;
  std::map<std::vector<int>, double> least_energy_;
  std::vector<Completion> found_;
};

}  // namespace calsynth
