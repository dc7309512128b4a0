// Annealing over a few rigid pieces. The area and the number of pieces then fix how many dominoes and monominoes
// complete the set.
#pragma once

#include <utility>

#include "core/random.hpp"
#include "annealing/rigid_scorer.hpp"

namespace calsynth {

struct RigidRules {
  bool flip;
  int area, pieces, most_rigid, max_size;
};

struct Descent {
  // The rigid pieces of the lowest energy met, those with the fewest placements first. Empty if none could be scored.
  Parts best;
  double energy = INFINITY;
  // As from `Records`.
  std::vector<Parts> news;
  long scored = 0;
};

template <int Words>
class RigidWalk {
 public:
  using Mask = Bits<Words>;

  RigidWalk(const Board& board, const std::vector<Wide>& groups, const RigidRules& rules, Word seed)
      : groups_(groups), rules_(rules), plane_(board, rules.flip), board_(plane_.spread(board.cells())), random_(seed),
        shapes_(plane_), scorer_(plane_) {}

  void aim(const Aim& aim) {
    aim.check();
    scorer_.aim(aim, groups_);
    energies_.forget();
  }

  // Cools from the given rigid pieces or, with none, from random ones.
  Descent descend(const Parts& start, long moves, double hot, double cold, Watch& watch) {
    descent_ = {};
    energy_ = INFINITY;
    next_.clear();
    for (const Wide& part : start) next_.push_back(shapes_.of(plane_.spread(part)));
    consider(0, watch);
    for (long move = 0; move < moves; ++move) {
      watch.tick(20);
      if (std::isinf(energy_) ? draw() : change()) consider(hot * std::pow(cold / hot, 1.0 * move / moves), watch);
    }
    return std::move(descent_);
  }

 private:
  using Shape = typename RigidShapes<Words>::Shape;
  static constexpr int kLeastSize = 3;
  // Each rigid piece slows the scoring severalfold, so it has to earn its place.
  static constexpr double kCostPerPiece = 0.5;

  void consider(double temperature, Watch& watch) {
    const int rigid = static_cast<int>(next_.size()), small = rules_.pieces - rigid;
    int dominoes = rules_.area - small;
    Word key = 0;
    for (const Shape& shape : next_) {
      if (shape->size < kLeastSize || shape->size > rules_.max_size) return;
      dominoes -= shape->size;
      key += shape->key;
    }
    if (!rigid || rigid > rules_.most_rigid || dominoes < 0 || dominoes > small || key == key_now()) return;
    const double limit = energy_ + temperature * random_.slack() - kCostPerPiece * (rigid - std::ssize(now_));
    if (energies_.above(key, limit)) return;
    std::ranges::sort(next_, {}, [](const Shape& shape) { return std::pair(shape->placements.size(), shape->key); });
    const auto score = scorer_.score(next_, dominoes, limit, watch);
    ++descent_.scored;
    energies_.remember(key, score.energy);
    if (!score.complete) return;
    if (records_.is_news(score.unsolved, score.forbidden_tiled, key)) descent_.news.push_back(parts());
    if (score.energy < descent_.energy) descent_.best = parts(), descent_.energy = score.energy;
    if (score.energy <= limit) now_ = next_, energy_ = score.energy;
  }

  Word key_now() const {
    Word key = 0;
    for (const Shape& shape : now_) key += shape->key;
    return std::isinf(energy_) ? 0 : key;
  }

  Parts parts() const {
    Parts result;
    for (const Shape& shape : next_) result.push_back(plane_.gather(shape->placements[0]));
    return result;
  }

  bool draw() {
    const int rigid = std::min(rules_.most_rigid, 1 + random_.below(rules_.most_rigid + 1));
    const int small = rules_.pieces - rigid;
    next_.clear();
    while (std::ssize(next_) < rigid) next_.push_back(shapes_.of(random_.cell_of(board_)));
    for (int cells = rules_.area - rules_.pieces - random_.below(small + 1); cells > 0; --cells)
      reshape(next_[random_.below(rigid + 1) % rigid], 1, 0);
    return true;
  }

  bool change() {
    next_ = now_;
    Shape &one = next_[random_.below(next_.size())], &other = next_[random_.below(next_.size())];
    const int move = random_.below(100);
    if (move < 16) return reshape(one, 1, 0);
    if (move < 30) return reshape(one, 0, 1);
    if (move < 66) return reshape(one, 1, 1);
    if (move < 72) return reshape(one, 2, 2);
    if (move < 94) return reshape(one, 0, 1) && reshape(other, 1, 0);
    if (move < 97) return reshape(next_.emplace_back(shapes_.of(random_.cell_of(board_))), 2 + random_.below(4), 0);
    one = next_.back();
    next_.pop_back();
    return true;
  }

  // Adds and then removes so many cells. False if this attempt failed.
  bool reshape(Shape& shape, int added, int removed) {
    Mask cells = shape->placements[random_.below(shape->placements.size())];
    for (; added; --added) {
      const Mask fringe = (plane_.around(cells) & board_) - cells;
      if (!fringe) return false;
      cells |= random_.cell_of(fringe);
    }
    for (int tries = 4 * removed; removed; --tries) {
      if (!tries) return false;
      const Mask rest = cells - random_.cell_of(cells);
      if (rest && plane_.component(rest) == rest) cells = rest, --removed;
    }
    shape = shapes_.of(cells);
    return true;
  }

  std::vector<Wide> groups_;
  RigidRules rules_;
  Plane<Words> plane_;
  Mask board_;
  Random random_;
  RigidShapes<Words> shapes_;
  RigidScorer<Words> scorer_;
  Energies energies_;
  Records records_;
  std::vector<Shape> now_, next_;
  double energy_ = INFINITY;
  Descent descent_;
};

}  // namespace calsynth
