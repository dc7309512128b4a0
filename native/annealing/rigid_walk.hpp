// Annealing over a few rigid pieces. The area and the number of pieces then fix how many dominoes and monominoes
// complete the set.
#pragma once

#include <utility>

#include "annealing/rigid_scorer.hpp"
#include "core/random.hpp"

namespace calsynth {

struct RigidRules {
  bool flip;
  int area, fewest_pieces, most_pieces, most_rigid, max_size;
  // A set that takes more steps to score is passed over.
  std::int64_t most_steps;
};

struct RigidSet {
  // Those with the fewest placements first.
  Parts rigid;
  int pieces = 0;
  double energy = INFINITY;
  // As from `RigidScorer`.
  std::vector<int> faults;
};

struct Descent {
  // The set of the lowest energy, and the one where the walk ended. They are empty if none could be scored.
  RigidSet best, last;
  // For each number of pieces, as from `Records`.
  std::vector<RigidSet> news;
  std::int64_t scored = 0;
};

template <int Words>
class RigidWalk {
 public:
  using Mask = Bits<Words>;

  RigidWalk(const Board& board, const std::vector<Wide>& groups, const RigidRules& rules, Word seed)
      : groups_(groups), rules_(rules), plane_(board, rules.flip), board_(plane_.spread(board.cells())), random_(seed),
        shapes_(plane_), scorer_(plane_, rules.most_steps), records_(rules.most_pieces + 1) {}

  void aim(const Aim& aim) {
    aim.check();
    scorer_.aim(aim, groups_);
    energies_.forget();
  }

  // Cools from the given set or, if it has no rigid piece, from a random one.
  Descent descend(const Parts& start, int pieces, std::int64_t moves, double hot, double cold, Watch& watch) {
    descent_ = {};
    now_ = next_ = {{}, pieces};
    for (const Wide& part : start) next_.shapes.push_back(shapes_.of(plane_.spread(part)));
    consider(0, watch);
    for (std::int64_t move = 0; move < moves; ++move) {
      watch.tick(20);
      if (now_.shapes.empty() ? draw() : change()) consider(hot * std::pow(cold / hot, 1.0 * move / moves), watch);
    }
    return std::move(descent_);
  }

 private:
  using Shape = typename RigidShapes<Words>::Shape;
  struct State {
    std::vector<Shape> shapes;
    int pieces = 0;
    Word key = 0;
  };
  static constexpr int kLeastSize = 3;
  // Each rigid piece slows the scoring severalfold, so it has to earn its place.
  static constexpr double kCostPerPiece = 0.25;

  void consider(double temperature, Watch& watch) {
    const int rigid = static_cast<int>(next_.shapes.size()), small = next_.pieces - rigid;
    int dominoes = rules_.area - small;
    next_.key = next_.pieces * 0x9e3779b97f4a7c15;
    for (const Shape& shape : next_.shapes) {
      if (shape->size < kLeastSize || shape->size > rules_.max_size) return;
      dominoes -= shape->size;
      next_.key += shape->key;
    }
    if (!rigid || rigid > rules_.most_rigid || dominoes < 0 || dominoes > small || next_.key == now_.key) return;
    if (next_.pieces < rules_.fewest_pieces || next_.pieces > rules_.most_pieces) return;
    const double toll = kCostPerPiece * (rigid - std::ssize(now_.shapes));
    const double limit = descent_.last.energy + temperature * random_.slack() - toll;
    if (energies_.above(next_.key, limit)) return;
    RigidShapes<Words>::sort(next_.shapes);
    const auto score = scorer_.score(next_.shapes, dominoes, limit, watch);
    ++descent_.scored;
    energies_.remember(next_.key, score.energy);
    if (!score.complete) return;
    now_ = next_;
    descent_.last = {{}, now_.pieces, score.energy, scorer_.faults()};
    for (const Shape& shape : now_.shapes) descent_.last.rigid.push_back(plane_.gather(shape->placements[0]));
    if (records_[now_.pieces].is_news(score.unsolved, score.forbidden_tiled, now_.key))
      descent_.news.push_back(descent_.last);
    if (score.energy < descent_.best.energy) descent_.best = descent_.last;
  }

  bool draw() {
    next_ = {{}, rules_.fewest_pieces + random_.below(rules_.most_pieces - rules_.fewest_pieces + 1)};
    const int rigid = std::min({rules_.most_rigid, next_.pieces, 1 + random_.below(rules_.most_rigid + 1)});
    while (std::ssize(next_.shapes) < rigid) next_.shapes.push_back(shapes_.of(random_.cell_of(board_)));
    for (int cells = rules_.area - next_.pieces - random_.below(next_.pieces - rigid + 1); cells > 0; --cells)
      reshape(next_.shapes[random_.below(rigid + 1) % rigid], 1, 0);
    return true;
  }

  bool change() {
    next_ = now_;
    std::vector<Shape>& shapes = next_.shapes;
    Shape &one = shapes[random_.below(shapes.size())], &other = shapes[random_.below(shapes.size())];
    // Where the number of pieces is free, a cell that a piece gains may be a whole monomino or half a domino.
    const int leeway = rules_.fewest_pieces < rules_.most_pieces ? random_.below(2) : 0, move = random_.below(100);
    if (move < 30) {
      const bool grows = move < 16;
      next_.pieces += grows ? -leeway : leeway;
      return reshape(one, grows, !grows);
    }
    if (move < 36 && leeway) {
      next_.pieces += 2 * random_.below(2) - 1;
      return random_.below(2) || reshape(one, 1, 1);
    }
    if (move < 66) return reshape(one, 1, 1);
    if (move < 72) return reshape(one, 2, 2);
    if (move < 94) return reshape(one, 0, 1) && reshape(other, 1, 0);
    if (move < 97) {
      next_.pieces -= leeway * (1 + random_.below(2));
      Shape& fresh = shapes.emplace_back(shapes_.of(random_.cell_of(board_)));
      return reshape(fresh, 2 + random_.below(4), 0);
    }
    next_.pieces += leeway * (1 + random_.below(2));
    one = shapes.back();
    shapes.pop_back();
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
  std::vector<Records> records_;
  State now_, next_;
  Descent descent_;
};

}  // namespace calsynth
