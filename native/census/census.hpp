// Exhaustive search for the sets that tile every target, or all but a few. docs/census.md says why it loses none.
//
// Pieces are chosen from the largest down. A level keeps, for each target, the remainders that the pieces so far can
// leave, and the size profiles of the pieces to come that the targets allow. With no profile left, a branch ends.
#pragma once

#include "census/forecast.hpp"
#include "census/shape_walk.hpp"
#include "census/trial.hpp"

namespace calsynth {

template <class Lanes>
class Census {
 public:
  using Mask = typename Lanes::Mask;

  Census(const Board& board, const CensusTask& task)
      : task_(task), plane_(board, task.flip), carver_(plane_), tree_(plane_), leader_stencils_(plane_),
        forecast_(plane_), levels_(task.pieces + 1),
        profiles_(family_, board.size() - task.targets.at(0).count(), task.pieces, task.min_size, task.max_size) {
    for (Level& level : levels_) level.lists.resize(task.targets.size());
    for (int cell = 0; cell < board.size(); ++cell)
      for (int turn = 0; turn < padded_turns(plane_); ++turn)
        cell_offsets_.push_back(turn < plane_.turns() ? plane_.offset(turn, board.point(cell)) : 0);
    Level& start = levels_[0];
    start.piece.space = &profiles_;
    for (const Wide& open : task.targets) {
      plane_.spread(open).for_each([&](int bit) { open_bits_.push_back(static_cast<std::uint8_t>(bit)); });
      start.lists[start.cells.size()] = {.stamp = start.stamp, .begin = start.cells.size(), .size = 1, .share = 1};
      start.cells.push_back(plane_.spread(board.cells() - open));
    }
    start.cells.resize(start.cells.size() + kMostLanes);
    start.profiles.assign(start.cells.size(), profiles_.all());
  }

  // The sets whose first piece, in the order of size and then key, is a leader. It depends on no earlier call.
  // It gives up, and may miss sets, once the watch has seen `patience` units of work.
  CensusResult search(const std::vector<Wide>& leaders, std::int64_t patience, Watch& watch) {
    watch_ = &watch;
    patience_ = patience;
    result_ = {{}, std::vector<std::int64_t>(task_.pieces)};
    carver_.clear();
    // Neighbouring targets tend to fail the same shapes, so they are scattered.
    std::vector<int>& order = levels_[0].order;
    order.resize(task_.targets.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [](int target) { return target * 0x9e3779b9u; });
    levels_[0].tallies.assign(order.size(), {});
    try {
      // The first batches are small, since they teach the order of the targets.
      for (std::size_t done = 0; done < leaders.size(); done += leaders_.size()) {
        leaders_ = std::span(leaders).subspan(done, std::min({leaders.size() - done, done + 16, kFirstBatch}));
        try_leaders();
      }
    } catch (const GivingUp&) {
    }
    return std::move(result_);
  }

 private:
  using Walk = ShapeWalk<Lanes>;
  struct GivingUp {};
  static constexpr std::size_t kFirstBatch = 256, kLargestBatch = 4096;
  // A list that need not be whole grows from at most so many remainders of the level above at first.
  static constexpr std::size_t kFirstStep = 32, kAll = SIZE_MAX;
  static constexpr std::size_t kMostForecast = 512;

  // How hard to look at the next piece, when so many are placed. Any figures give the same sets.
  struct Effort {
    // How many targets have their remainders listed, and how many of those remainders the walk may use.
    std::size_t listed, walked;
    // On how many targets a shape is tried: first some of its own choice, and then those of the level.
    int rounds;
    std::size_t tried;
  };
  Effort effort(int depth) const {
    constexpr std::size_t many = Holders<Lanes>::kCapacity, few = PlacementMaps<Lanes>::kMost;
    // With few pieces most pairs fail some target, and to find it is cheaper than a forecast.
    const std::size_t tried_for_second = task_.pieces > 5 ? 32 : 128;
    const std::size_t listed_for_third = task_.pieces > 6 ? 24 : 12;
    const Effort efforts[] = {{0, 0, 0, 400},
                              {128, many, 3, tried_for_second},
                              {listed_for_third, few < 64 ? many : few, 3, 20},
                              {2, few, 0, 8},
                              {1, few, 0, 6},
                              {1, few, 0, 4}};
    const auto [listed, walked, rounds, tried] = efforts[std::min(depth, 5)];
    const std::size_t all = task_.targets.size(), scale = task_.misses + 1;
    return {std::min(all, listed * scale), task_.misses ? many : walked, rounds,
            depth + 1 == task_.pieces ? all : std::min(all, tried * scale)};
  }

  // The remainders of a target, as far as they have been worked out. A loose target is passed on its first few.
  struct List {
    // It is current if this is its level's stamp.
    std::int64_t stamp = -1;
    // Where it lies among the level's remainders, and how many of the level above it has used.
    std::size_t begin = 0, size = 0, used = 0;
    // A guess at what part of the whole that is. It is one for a finished list alone.
    float share = 0;
  };

  // The state after some pieces.
  struct Level {
    // The last of them.
    Candidate piece{};
    // The targets, most likely to end a branch first.
    std::vector<int> order;
    struct Tally {
      float tried = 0, failed = 0;
    };
    std::vector<Tally> tallies;
    // The remainders of the tightest targets, and the walk through the shapes that fit in them.
    Holders<Lanes> tightest;
    Walk walk;
    Trial<Lanes> trial;
    // For each candidate, the remainders of the walk that hold it.
    std::vector<typename Walk::Row> holders;

    std::int64_t stamp = 0;
    std::vector<List> lists;
    std::vector<Mask> cells;
    std::vector<ProfileSet> profiles;
    std::size_t listed = 0;

    void make_room(std::size_t count) {
      if (count + kMostLanes < cells.size()) [[likely]]
        return;
      cells.resize(2 * (count + kMostLanes));
      profiles.resize(cells.size());
    }
  };

  // At least `wanted` of a target's remainders, or all that there are. They move when the level lists more.
  Remainders<Mask> remainders(int depth, int target, std::size_t wanted = kAll) {
    Level& level = levels_[depth];
    List& list = level.lists[target];
    if (list.stamp != level.stamp) list = {.stamp = level.stamp};
    while (list.size < wanted && list.share < 1) lengthen(depth, target, wanted == kAll);
    return {level.cells.data() + list.begin, level.profiles.data() + list.begin, list.size, list.share};
  }

  // Lays the level's piece in some more remainders of the level above.
  CALSYNTH_NOINLINE void lengthen(int depth, int target, bool to_the_end) {
    mind_patience();
    Level& level = levels_[depth];
    const Candidate piece = level.piece;
    List& list = level.lists[target];
    if (list.begin + list.size != level.listed) {
      level.make_room(level.listed + list.size);
      std::copy_n(level.cells.data() + list.begin, list.size, level.cells.data() + level.listed);
      std::copy_n(level.profiles.data() + list.begin, list.size, level.profiles.data() + level.listed);
      list.begin = level.listed;
    }
    std::size_t end = list.begin + list.size;
    const auto keep = [&](Number, const Mask& remainder, Pockets pockets) {
      level.make_room(end);
      level.cells[end] = remainder;
      const ProfileSet profiles = level.profiles[end] = piece.space->filling(pockets) & piece.allowed;
      end += profiles != 0;
    };
    // To ask the level above for more than it has at hand would set off work on every level.
    const Remainders<Mask> before = remainders(depth - 1, target, to_the_end ? kAll : list.used + 1);
    const Remainders<Mask> part = before.part(list.used, to_the_end || list.used ? kMostAtOnce : kFirstStep);
    const ProfileSet wanted = levels_[depth - 1].piece.space->origins(piece.allowed, piece.size);
    carver_.add(stencil(depth), part, wanted, 0, piece.space->most_ones(piece.allowed));
    carver_.drain(piece.space->pieces(), *watch_, keep, [](Number) { return true; });
    level.listed = end;
    list.size = end - list.begin;
    list.used += part.size;
    list.share = before.share_of(list.used);
  }

  void mind_patience() const {
    if (watch_->work() > patience_) throw GivingUp{};
  }

  void try_leaders() {
    leader_stencils_.clear();
    levels_[0].trial.clear();
    for (int index = 0; index < std::ssize(leaders_); ++index) {
      const int size = leaders_[index].count();
      Mask poses[Lanes::kMostTurns + 2 * kMostLanes];
      write_poses(leaders_[index], poses);
      leader_stencils_.add(std::span(poses, plane_.turns()), size);
      if (const ProfileSet rests = size <= task_.max_size ? profiles_.rests(profiles_.all(), size) : 0)
        levels_[0].trial.add({index, size, &profiles_.after(size), rests});
    }
    try_candidates(0);
  }

  // Much quicker than `Plane::poses`, for most leaders fail at once. It keeps repeats, and poses that overhang the box,
  // which fit nowhere.
  void write_poses(const Wide& leader, Mask* out) const {
    const int turns = padded_turns(plane_);
    constexpr Number last_bit = 64 * Lanes::kWords - 1;
    std::uint8_t numbers[kMaxCells];
    Number size = 0;
    leader.for_each([&](int cell) { numbers[size++] = static_cast<std::uint8_t>(cell); });
    const std::span cells(numbers, size);
    for (int turn = 0; turn < plane_.turns(); turn += Lanes::kWidth) {
      const auto offsets = [&](int cell) { return Lanes::load(&cell_offsets_[cell * turns + turn]); };
      auto first = offsets(leader.first());
      for (const int cell : cells) first = offsets(cell) < first ? offsets(cell) : first;
      typename Lanes::Cells pose{};
      for (const int cell : cells) {
        const auto bit = offsets(cell) - first;
        const auto single = Lanes::up(Lanes::all(Mask::single(0)), bit & last_bit);
        pose |= Lanes::only(Lanes::at_most(bit, Lanes::all(last_bit)), single);
      }
      const Choice whole =
          Lanes::at_most(Lanes::all(size), Lanes::count(pose)) & Lanes::first_lanes(plane_.turns() - turn);
      Lanes::pack(out, pose, whole);
      out += std::popcount(whole);
      std::fill_n(out, Lanes::kWidth, Mask{});
    }
  }

  // The shapes that a level's candidates are numbered among, and the last piece placed on it.
  const Stencils<Lanes::kWords>& shapes(int depth) const { return depth ? tree_.stencils() : leader_stencils_; }
  Stencil<Lanes::kWords> stencil(int depth) const {
    return shapes(depth - 1).get(levels_[depth].piece.shape, levels_[depth].piece.size);
  }

  // Tries the level's batch on its first targets, follows those that pass, and empties it.
  CALSYNTH_NOINLINE void try_candidates(int depth) {
    Level &level = levels_[depth], &next = levels_[depth + 1];
    Trial<Lanes>& trial = level.trial;
    const std::size_t most = effort(depth).tried;
    trial.start(task_.misses, most);
    // Where a shape barely fits, it is cheapest to try and most likely to fail.
    for (int round = 0; !task_.misses && round < effort(depth).rounds && !trial.survivors().empty(); ++round)
      trial.template try_each<Holders<Lanes>::kFew>(
          [&](int index, Mask* out) { return level.tightest.take_fewest(level.holders[index], out); }, shapes(depth),
          carver_, *watch_);
    level.holders.clear();
    std::size_t tried = 0;
    for (; tried < most && !trial.survivors().empty(); ++tried) {
      mind_patience();
      const int target = level.order[tried];
      level.tallies[target].tried += trial.survivors().size();
      const auto list = [&](std::size_t wanted) { return remainders(depth, target, wanted); };
      level.tallies[target].failed += trial.try_on(list, *level.piece.space, shapes(depth), carver_, *watch_);
    }
    if (depth + 1 == task_.pieces && tried && trial.survivors().empty()) promote(level.order[tried - 1], depth);
    for (const int index : trial.survivors()) {
      ++result_.branches[depth];
      next.piece = trial[index];
      if (depth + 1 == task_.pieces) {
        record();
        continue;
      }
      next.order = level.order;
      trial.put_tightest_first(index, level.order, next.order);
      descend(depth + 1);
    }
    trial.clear();
    // The constants stand in for trials not yet made, so that one chance failure does not upset the order.
    sort_targets(std::span(level.order).first(tried), [&, place = 1.f](int target) mutable {
      return -(level.tallies[target].failed + 1 / ++place) / (level.tallies[target].tried + 20);
    });
  }

  // A target that refuted a whole set is tried early on the sets that share its first two pieces. The targets that
  // a level's batch was tried on must keep their places.
  void promote(int target, int depth) {
    for (int above = 2; above < depth; ++above) {
      std::vector<int>& order = levels_[above].order;
      const auto front = order.begin() + effort(above).tried, place = std::find(front, order.end(), target);
      if (place != order.end()) std::rotate(front, place, place + 1);
    }
  }

  template <class Figure>
  void sort_targets(std::span<int> targets, Figure&& figure) {
    ranking_.clear();
    for (const int target : targets) ranking_.emplace_back(figure(target), target);
    std::ranges::sort(ranking_);
    for (std::size_t place = 0; place < targets.size(); ++place) targets[place] = ranking_[place].second;
  }

  // A guess at how many shapes and profiles a target lets through. Thin remainders hold few shapes.
  double looseness(const Remainders<Mask>& target) const {
    double total = 0;
    for (std::size_t i = 0; i < target.size; ++i)
      total += std::popcount(target.profiles[i]) * double(Word{1} << std::min(plane_.edges(target.cells[i]), 63));
    return total;
  }

  // Puts the targets that look tightest for a pair first. A leader's own trial has measured its targets, and after
  // more pieces the layouts are too many.
  void forecast(int depth) {
    if (depth == 1) forecast_.lay_leader(stencil(depth), task_.pieces - depth, carver_, *watch_);
    if (depth != 2) return;
    forecast_.lay_second(stencil(depth), task_.pieces - depth, carver_, *watch_);
    std::vector<int>& order = levels_[depth].order;
    forecast_.rank(std::span(order).first(std::min(order.size(), kMostForecast)), open_bits_.data(),
                   task_.targets[0].count(), carver_.lanes(), *watch_);
  }

  // The greatest key that a next piece of the same size may have.
  Mask key_of_last_piece(int depth) const {
    const int shape = levels_[depth].piece.shape;
    return depth > 1 ? tree_.key(shape) : shape_key(plane_.poses(plane_.board().points(leaders_[shape])));
  }

  // Offers every shape that fits on the tightest targets as the next piece.
  void descend(int depth) {
    Level& level = levels_[depth];
    const Candidate& piece = level.piece;
    ++level.stamp;
    level.listed = 0;
    level.tallies.assign(task_.targets.size(), {});
    forecast(depth);
    const std::span listed = std::span(level.order).first(effort(depth).listed);
    for (const int target : task_.misses ? listed.first(0) : listed)
      if (!(level.piece.allowed &= remainders(depth, target).any_profile())) return;
    sort_targets(listed, [&](int target) { return looseness(remainders(depth, target)); });
    level.tightest.clear(task_.misses);
    for (const int target : listed)
      if (!level.tightest.add(remainders(depth, target), effort(depth).walked)) break;
    level.tightest.finish(piece.allowed);

    level.trial.clear();
    std::size_t batch = kFirstBatch;
    const Mask key = piece.space->largest_of(piece.size) & piece.allowed ? key_of_last_piece(depth) : Mask{};
    level.holders.clear();
    const auto offer = [&](int shape, int size, ProfileSet profiles, const typename Walk::Row& holders) {
      watch_->tick(10);
      mind_patience();
      const ProfileSet rests = piece.space->rests(profiles, size);
      if (!rests) return;
      CALSYNTH_PREFETCH(tree_.stencils().get(shape, size).poses);
      level.trial.add({shape, size, &piece.space->after(size), rests});
      level.holders.push_back(level.tightest.allowing(holders, profiles & piece.space->largest_of(size)));
      if (level.trial.size() < batch) return;
      try_candidates(depth);
      batch = std::min(2 * batch, kLargestBatch);
    };
    level.walk.for_each(tree_, level.tightest, *piece.space, piece.allowed, {piece.size, key}, offer);
    if (level.trial.size()) try_candidates(depth);
  }

  void record() {
    std::vector<Wide>& set = result_.sets.emplace_back(1, leaders_[levels_[1].piece.shape]);
    for (const Level& level : std::span(levels_).subspan(2))
      set.push_back(plane_.board().placements(tree_.points(level.piece.shape), task_.flip).at(0));
  }

  CensusTask task_;
  Plane<Lanes::kWords> plane_;
  Carver<Lanes> carver_;
  GrowthTree<Lanes::kWords> tree_;
  Stencils<Lanes::kWords> leader_stencils_;
  Forecast<Lanes> forecast_;
  std::vector<Level> levels_;
  ProfileSpace::Family family_;
  ProfileSpace profiles_;
  std::span<const Wide> leaders_;
  // The open cells of each target in turn.
  std::vector<std::uint8_t> open_bits_;
  // For each cell of the board and each turn, how many bits it lies above the origin.
  std::vector<Number> cell_offsets_;
  std::vector<std::pair<double, int>> ranking_;
  CensusResult result_;
  Watch* watch_ = nullptr;
  std::int64_t patience_ = 0;
};

}  // namespace calsynth
