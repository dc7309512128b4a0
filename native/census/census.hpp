// Exhaustive search for the sets that tile every target. docs/census.md says why it loses none.
//
// Pieces are chosen from the largest down. A level keeps, for each target, the remainders that the pieces so far can
// leave, and the size profiles of the pieces to come that every target tried allows. With no profile left, a
// branch ends.
#pragma once

#include <numeric>

#include "census/batch.hpp"
#include "census/growth_tree.hpp"

namespace calsynth {

struct CensusTask {
  bool flip;
  std::vector<Wide> targets;
  int pieces, min_size, max_size;
};

struct CensusResult {
  // Each set as one placement of each piece.
  std::vector<std::vector<Wide>> sets;
  // How many choices of one piece, of two, and so on were not ruled out at once.
  std::vector<long> branches;
};

template <int Words, class Sieve>
class Census {
 public:
  using Mask = Bits<Words>;

  Census(const Board& board, const CensusTask& task)
      : task_(task), plane_(board, task.flip), board_(plane_.spread(board.cells())), batch_(plane_), tree_(plane_),
        levels_(task.pieces + 1),
        profiles_(family_, board.size() - task.targets.at(0).count(), task.pieces, task.min_size, task.max_size) {
    for (const Wide& open : task.targets) regions_.push_back(plane_.spread(board.cells() - open));
    for (Level& level : levels_) level.lists.resize(regions_.size());
    levels_[0].space = &profiles_;
  }

  // The sets whose first piece, in the order of size and then key, is one of these. It depends on no earlier call.
  // It gives up, and may miss sets, once the watch has seen `patience` units of work.
  CensusResult search(const std::vector<Wide>& first_pieces, long patience, Watch& watch) {
    watch_ = &watch;
    patience_ = patience;
    result_ = {{}, std::vector<long>(task_.pieces)};
    levels_[0].order.resize(regions_.size());
    std::iota(levels_[0].order.begin(), levels_[0].order.end(), 0);
    try {
      for (const Wide& piece : first_pieces) try_first(piece);
    } catch (const GivingUp&) {
    }
    return std::move(result_);
  }

 private:
  using Regions = std::span<const Mask>;
  using Spots = typename Lookout<Words>::Spots;
  struct GivingUp {};

  // How many targets get what attention when so many pieces are placed. Any figures give the same sets.
  struct Effort {
    // The next piece is tried on `tried` targets, and on the first `searched` of them without a short cut.
    std::size_t watched, tried, searched, listed;
  };
  static constexpr std::size_t kAll = 1 << 30, kMostRoomy = 256;
  static Effort effort(int depth) {
    constexpr Effort efforts[] = {{0, 400, kAll, 64}, {64, 160, 6, 12}, {64, 20, 2, 2}, {4, 16, 2, 0}, {4, 8, 2, 0}};
    return efforts[std::min(depth, 4)];
  }

  // The state after some pieces.
  struct Level {
    int shape = 0;
    Mask key;
    const Stencil<Words>* stencil = nullptr;
    ProfileSpace* space = nullptr;
    ProfileSet allowed = 0;
    // The targets, most likely to end a branch first.
    std::vector<int> order;
    Lookout<Words> lookout;

    // Remainders are worked out when first needed. A list is current if it has the level's stamp.
    struct List {
      long stamp = -1;
      std::size_t begin = 0, end = 0;
    };
    long stamp = 0;
    std::vector<List> lists;
    std::vector<Mask> pool;
    std::vector<ProfileSet> pool_profiles;
  };

  Regions remainders(int depth, int target) {
    if (!depth) return {&regions_[target], 1};
    Level& level = levels_[depth];
    const auto& list = level.lists[target];
    if (list.stamp != level.stamp) list_remainders(depth, target);
    return {level.pool.data() + list.begin, level.pool.data() + list.end};
  }

  [[gnu::noinline]] void list_remainders(int depth, int target) {
    Level& level = levels_[depth];
    const Regions before = remainders(depth - 1, target);
    batch_.clear();
    for (std::size_t done = 0; done < before.size(); batch_.sift(*level.space, level.allowed)) {
      mind_patience();
      done += batch_.carve(*level.stencil, before.subspan(done), *watch_);
    }
    const std::size_t begin = level.pool.size();
    std::size_t end = begin;
    level.pool.resize(begin + batch_.size());
    level.pool_profiles.resize(begin + batch_.size());
    batch_.measure(*level.space, [&](const Mask& remainder, ProfileSet profiles) {
      level.pool[end] = remainder;
      level.pool_profiles[end] = profiles & level.allowed;
      end += (profiles & level.allowed) != 0;
      return true;
    });
    level.pool.resize(end);
    level.lists[target] = {level.stamp, begin, end};
  }

  void mind_patience() const {
    if (watch_->work() > patience_) throw GivingUp{};
  }

  void try_first(const Wide& piece) {
    first_piece_ = piece;
    const std::vector<Mask> poses = plane_.poses(plane_.board().points(piece));
    const Stencil<Words> stencil(poses, piece.count());
    if (stencil.size > task_.max_size) return;
    levels_[1].key = shape_key(poses);
    if (const ProfileSet rests = profiles_.rests(profiles_.all(), stencil.size)) try_piece(0, stencil, rests, 0);
  }

  // Offers each descendant of a shape, and the shape itself, as the next piece.
  void walk(int depth, int shape, int size, Spots spots, ProfileSet alive) {
    Level& level = levels_[depth];
    watch_->tick(10);
    mind_patience();
    if (const ProfileSet rests = level.space->rests(alive, size))
      if (size < level.stencil->size || tree_.node(shape).key <= level.key) try_shape(depth, shape, size, spots, rests);
    if (!(alive &= level.space->largest_above(size))) return;
    const auto [first, end] = tree_.children(shape);
    for (int child = first; child < end; ++child) {
      Word held;
      const Spots grown = level.lookout.grow(spots, tree_.offsets(child), held);
      if (const ProfileSet left = level.lookout.supported(alive, held)) walk(depth, child, size + 1, grown, left);
    }
  }

  // Tries a shape on the watched targets, where its placements are at hand.
  void try_shape(int depth, int shape, int size, Spots spots, ProfileSet allowed) {
    Level& level = levels_[depth];
    ProfileSpace& space = level.space->after(size);
    std::vector<Word>& runs = level.lookout.runs();
    for (std::size_t place = 0; place < runs.size(); ++place) {
      batch_.clear();
      batch_.carve(level.lookout, spots, tree_.node(shape).distinct_turns, runs[place]);
      if ((allowed &= ~batch_.unmet(space, allowed & ~batch_.sift(space, allowed)))) continue;
      if (place) std::swap(runs[place], runs[place - 1]);
      return;
    }
    levels_[depth + 1].shape = shape;
    levels_[depth + 1].key = tree_.node(shape).key;
    try_piece(depth, tree_.stencil(shape), allowed, runs.size());
  }

  // Tries a piece on the targets from place `first` on. The last piece must pass them all.
  void try_piece(int depth, const Stencil<Words>& stencil, ProfileSet allowed, std::size_t first) {
    Level& level = levels_[depth];
    ProfileSpace& space = level.space->after(stencil.size);
    const std::size_t tried = std::min(level.order.size(), space.pieces() ? effort(depth).tried : kAll);
    rooms_.clear();
    roomy_count_ = 0;
    for (std::size_t place = first; place < tried; ++place) {
      const int target = level.order[place];
      if (place - first >= effort(depth).searched && passes_by_reuse(target, space, allowed)) {
        rooms_.emplace_back(kAll + place, target);
      } else if (!(allowed = search_target(remainders(depth, target), target, stencil, space, allowed))) {
        const auto at = level.order.begin();
        return void(std::rotate(at + (first + place) / 2, at + place, at + place + 1));
      }
    }
    ++result_.branches[depth];
    if (!space.pieces()) return record();
    Level& next = levels_[depth + 1];
    next.stencil = &stencil;
    next.space = &space;
    next.allowed = allowed;
    next.order = level.order;
    put_tightest_first(next.order, first);
    descend(depth + 1, first + effort(depth).listed);
  }

  // The placements that suited one target often leave another's cells open too, and then spare it a search.
  bool passes_by_reuse(int target, ProfileSpace& space, ProfileSet allowed) {
    batch_.clear();
    batch_.punch({roomy_.data(), roomy_count_}, board_ - regions_[target]);
    return !(allowed & ~batch_.sift(space, allowed));
  }

  // Those of the profiles that some placement of the piece, in one of the regions, allows.
  ProfileSet search_target(Regions regions, int target, const Stencil<Words>& stencil, ProfileSpace& space,
                           ProfileSet allowed) {
    batch_.clear();
    ProfileSet missing = allowed;
    std::size_t done = 0;
    while (missing && done < regions.size()) {
      done += batch_.carve(stencil, regions.subspan(done), *watch_);
      missing &= ~batch_.sift(space, missing);
    }
    // A target that passed early is seldom tight, so its estimate is doubled.
    rooms_.emplace_back(missing ? batch_.size() : 2 * (batch_.size() + 1) * regions.size() / done, target);
    if ((allowed &= ~batch_.unmet(space, missing)))
      batch_.for_each_whole([&](const Mask& remainder) {
        if (roomy_count_ < kMostRoomy) roomy_[roomy_count_++] = remainder | (board_ - regions_[target]);
      });
    return allowed;
  }

  void put_tightest_first(std::vector<int>& order, std::size_t first) {
    std::sort(rooms_.begin(), rooms_.end());
    for (const auto& [room, target] : rooms_) order[first++] = target;
  }

  // Watches the tightest of the first few targets, and offers every shape as the next piece.
  void descend(int depth, std::size_t candidates) {
    Level& level = levels_[depth];
    ++level.stamp;
    level.pool.clear();
    level.pool_profiles.clear();
    rooms_.clear();
    for (int target : std::span(level.order).first(std::min(candidates, level.order.size())))
      rooms_.emplace_back(remainders(depth, target).size(), target);
    put_tightest_first(level.order, 0);
    level.lookout.clear();
    for (int target : std::span(level.order).first(std::min(effort(depth).watched, level.order.size()))) {
      const Regions regions = remainders(depth, target);
      if (regions.empty()) return;
      if (!level.lookout.add(regions, &level.pool_profiles[level.lists[target].begin])) break;
    }
    const Spots spots = level.lookout.start(board_, plane_.turns(), level.stencil->size);
    walk(depth, GrowthTree<Words>::kMonomino, 1, spots, level.allowed);
  }

  void record() {
    std::vector<Wide>& set = result_.sets.emplace_back(1, first_piece_);
    for (const Level& level : std::span(levels_).subspan(2))
      set.push_back(plane_.board().placements(tree_.points(level.shape), task_.flip).at(0));
  }

  CensusTask task_;
  Plane<Words> plane_;
  Mask board_;
  Batch<Words, Sieve> batch_;
  GrowthTree<Words> tree_;
  std::vector<Level> levels_;
  ProfileSpace::Family family_;
  ProfileSpace profiles_;
  std::vector<Mask> regions_;
  Wide first_piece_;
  CensusResult result_;
  Watch* watch_ = nullptr;
  long patience_ = 0;
  // For the piece being tried: how much room each target left it, and what its best placements leave of the board.
  std::vector<std::pair<std::size_t, int>> rooms_;
  std::array<Mask, kMostRoomy + kLanes> roomy_;
  std::size_t roomy_count_ = 0;
};

}  // namespace calsynth
