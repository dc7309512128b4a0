// Exact cover, depth first, until so few pieces are left that the batch search takes over.
//
// The items are the cells and the kinds, and an option is a placement with the bit of its kind. A cell may also be left
// uncovered, for a monomino or for a target, so one search serves all targets.
#include "tiling/search.hpp"

#include <cmath>

#include "tiling/batch_search.hpp"

namespace calsynth {
namespace {

// For each item, how many of the options have it. Eight counters share a word, a byte each.
template <int Words>
std::array<int, 64 * Words> count_items(std::span<const Bits<Words>> options) {
  constexpr std::size_t kMostInByte = 255;
  std::array<int, 64 * Words> counts{};
  for (std::size_t first = 0; first < options.size(); first += kMostInByte) {
    Word bytes[Words][8]{};
    for (const Bits<Words>& option : options.subspan(first, std::min(kMostInByte, options.size() - first)))
      for (int w = 0; w < Words; ++w)
        for (int bit = 0; bit < 8; ++bit) bytes[w][bit] += option.word[w] >> bit & 0x0101010101010101;
    for (int item = 0; item < 64 * Words; ++item) counts[item] += bytes[item / 64][item % 8] >> (item & 56) & 255;
  }
  return counts;
}

template <int Words>
class ExactCover final : public TilingSearch {
 public:
  using Mask = Bits<Words>;

  ExactCover(const TilingBoard& on, const Targets& targets)
      : lattice_(on.lattice), targets_(targets), phantom_(on.board.size()), board_(Mask::from(on.board.cells())),
        batch_(on.lattice), options_(phantom_ + 3) {}

  void load(std::span<const ShapeKind> given, bool optional) override {
    kinds_.clear();
    optional_ = optional;
    monominoes_ = {};
    left_ = {};
    slack_ = optional ? 0 : phantom_ - targets_.open_count();
    int slot = 0;
    for (const auto& [shape, copies] : given) {
      const Kind kind{shape, copies, std::exchange(slot, slot + copies), copies};
      if (shape->size == 1 && !optional && !monominoes_.copies) monominoes_ = kind;
      else kinds_.push_back(kind);
    }
    if (phantom_ + 1 + std::ssize(kinds_) > 64 * Words) throw std::invalid_argument("too many different pieces");
    layout_.resize(slot);
    std::ranges::stable_sort(kinds_, [](const Kind& a, const Kind& b) { return more_awkward(*a.shape, *b.shape); });
    kind_items_ = repeated_ = {};
    for (int item = phantom_ + 1; const Kind& kind : kinds_) {
      if (!optional) slack_ -= kind.shape->size * kind.copies;
      left_ = left_.plus(kind, kind.copies);
      if (kind.copies > 1 || optional) repeated_.set(item);
      kind_items_.set(item++);
    }
    options_[0].clear();
  }

  bool search(std::span<const int> targets, const Visit& visit, Watch& watch) override {
    if (targets.empty() || slack_ < monominoes_.copies) return true;
    visit_ = &visit;
    watch_ = &watch;
    stopped_ = false;
    ++searches_;
    path_.clear();
    for (Kind& kind : kinds_) kind.left = kind.copies;
    targets_.slice(targets, slices_);
    spare_ = slack_ + std::max(1, targets_.open_count());
    const Mask bare = targets_.open_count() ? Mask{} : Mask::single(phantom_);
    labelled_ = openable(board_, bare);
    expand(0, {board_ | kind_items_, bare, left_});
    return !stopped_;
  }

  const Layout& layout() override {
    std::ranges::fill(layout_, Wide{});
    Mask rest = board_ - Mask::from(targets_.open(visited_));
    for (Kind& kind : kinds_) kind.laid = 0;
    const auto lay = [&](Kind& kind, const Mask& cells) {
      layout_[kind.first_slot + kind.laid++] = Wide::from(cells);
      rest -= cells;
    };
    for (const Mask& option : path_) lay(kind_of(option), option & board_);
    if (in_batch_) {
      Word placements[BatchSearch::kMostPieces];
      batch_.trace(placements);
      const Word* next = placements;
      for (Kind& kind : kinds_)
        while (kind.laid < kind.copies) lay(kind, {{lattice_.gather(*next++)}});
    }
    for (monominoes_.laid = 0; monominoes_.laid < monominoes_.copies;) lay(monominoes_, rest.lowest());
    for (const Kind& kind : kinds_)
      if (kind.laid > 1) std::ranges::sort(std::span(layout_).subspan(kind.first_slot, kind.laid), {}, &Wide::first);
    return layout_;
  }

  void stop() override {
    stopped_ = true;
    batch_.stop();
  }

 private:
  struct Kind {
    const Shape* shape;
    int copies, first_slot, left, laid = 0;
  };

  // The pieces that are left, and how many of them are large.
  struct Left {
    int pieces = 0, large = 0;

    // A fixed order visits several times as many states as branching does, and more so with each small piece.
    bool suit_batches() const { return pieces <= BatchSearch::kMostPieces && pieces - large <= 6; }
    Left plus(const Kind& kind, int copies) const {
      return {pieces + copies, large + copies * (kind.shape->size >= kLargePiece)};
    }
  };

  struct State {
    // The items that are yet to be settled, and the cells that stay uncovered.
    Mask free, bare;
    Left left;
  };

  // Many small pieces reach one state by countless routes, so costly states are remembered.
  struct Exhausted {
    Mask free, bare;
    Word copies;
    std::int64_t search = 0;
    bool operator==(const Exhausted&) const = default;
  };
  static constexpr std::int64_t kWorthRemembering = 1 << 10, kWorthATable = 1 << 21;
  static constexpr int kExhaustedBits = 17;

  // An item is the better to branch on, the fewer its options. A large piece rules out more, so it may have more; a cell
  // that can stay uncovered settles less.
  static constexpr double kPieceFactor = 4, kPerCellOfPiece = 0.8, kBareCellFactor = 1.5;

  Kind& kind_of(const Mask& option) { return kinds_[(option & kind_items_).first() - phantom_ - 1]; }

  // The holes of the slice's targets that the state can still reach.
  Mask reachable(const Slice<Words>& slice, const Mask& free, const Mask& bare) const {
    const Mask rest = bare - slice.shared;
    const int excess = rest.count() - slack_;
    return excess <= 1 && slice.shared.within(free | bare) ? slice.holes & (excess > 0 ? rest : free | bare) : Mask{};
  }

  // The cells that those targets leave open.
  Mask openable(const Mask& free, const Mask& bare) const {
    Mask result;
    for (const Slice<Words>& slice : slices_)
      if (const Mask holes = reachable(slice, free, bare)) result |= holes | slice.shared;
    return result;
  }

  bool report(Slice<Words>& slice, int hole) {
    const bool enough = (*visit_)(visited_ = targets_.at(slice.number, hole));
    if (enough) slice.holes -= Mask::single(hole);
    ++(enough ? satisfied_ : unsatisfied_);
    return enough;
  }

  // Takes from the free cells those that every reachable target leaves open. False if none is reachable.
  bool bare_certain_cells(State& state) const {
    Mask certain = state.free & board_;
    bool any = false;
    for (const Slice<Words>& slice : slices_)
      if (const Mask holes = reachable(slice, state.free, state.bare)) {
        certain &= holes.count() == 1 ? slice.shared | holes : slice.shared;
        any = true;
      }
    state.free -= certain;
    state.bare |= certain;
    return any;
  }

  void expand(int depth, State state) {
    if ((stopped_ |= watch_->work() > most_work) || !bare_certain_cells(state)) return;
    in_batch_ = false;
    if (optional_ ? !(state.free & board_) : !state.left.pieces) return finish(state.free | state.bare);
    if (lattice_.exists() && !optional_ && state.left.suit_batches())
      return finish_in_batches(state);

    Exhausted key{state.free, state.bare & labelled_, 0, searches_};
    for (const Kind& kind : kinds_) key.copies = key.copies << std::bit_width(Word(kind.copies - 1)) | (kind.left - !!kind.left);
    const std::size_t slot = (key.free.hash() + (key.bare.hash() + key.copies) * 0xd6e8feb86659fd93) >> (64 - kExhaustedBits);
    if (!exhausted_.empty() && exhausted_[slot] == key) return;
    const std::int64_t work = watch_->work(), unsatisfied = unsatisfied_;
    branch(depth, state);
    if (unsatisfied_ == unsatisfied && watch_->work() - work > (exhausted_.empty() ? kWorthATable : kWorthRemembering)) {
      exhausted_.resize(std::size_t{1} << kExhaustedBits);
      exhausted_[slot] = key;
    }
  }

  void branch(int depth, State state) {
    auto& [free, bare, left] = state;
    const std::span<const Mask> options = narrow_options(depth, free);
    Mask once, twice;
    for (const Mask& option : options) twice |= once & option, once |= option;
    if (!optional_ && (free - once) & kind_items_) return;
    bare |= (free - once) & board_;
    free &= once;
    const Mask open = bare.count() > spare_ ? Mask{} : openable(free, bare);
    if (!open) return;
    if (!(free & board_)) return finish(bare);

    const Mask may_stay_bare = bare.count() == spare_ ? Mask{} : slack_ ? board_ : open;
    const Mask forced = free - twice - may_stay_bare - repeated_;
    const int item = forced ? forced.first() : tightest(options, free - repeated_, may_stay_bare);
    for (std::int64_t satisfied = satisfied_; const Mask& option : options) {
      if (!option.has(item)) continue;
      Kind& kind = kind_of(option);
      path_.push_back(option);
      expand(depth + 1, {free - (--kind.left ? option & board_ : option), bare, left.plus(kind, -1)});
      ++kind.left;
      path_.pop_back();
      if (stopped_ || (std::exchange(satisfied, satisfied_) != satisfied_ && !openable(free, bare))) return;
    }
    if (may_stay_bare.has(item)) expand(depth + 1, {free - Mask::single(item), bare | Mask::single(item), left});
  }

  // The options of the level above that lie within `free`.
  std::span<const Mask> narrow_options(int depth, const Mask& free) {
    if (options_[0].empty()) {
      for (int item = phantom_ + 1; const Kind& kind : kinds_) {
        for (const Wide& cells : kind.shape->placements) options_[0].push_back(Mask::from(cells) | Mask::single(item));
        ++item;
      }
      counts_[0] = options_[0].size();
    }
    std::vector<Mask>& kept = options_[depth + 1];
    if (kept.size() < counts_[depth]) kept.resize(counts_[depth]);
    std::size_t count = 0;
    for (const Mask option : std::span(options_[depth]).first(counts_[depth])) {
      kept[count] = option;
      count += option.within(free);
    }
    watch_->tick(16 + counts_[depth] * Words / 4);
    return std::span(kept).first(counts_[depth + 1] = count);
  }

  int tightest(std::span<const Mask> options, const Mask& items, const Mask& may_stay_bare) const {
    const auto counts = count_items(options);
    std::pair best{double{INFINITY}, 0};
    items.for_each([&](int item) {
      double cost = counts[item];
      if (item > phantom_) cost *= kPieceFactor * std::pow(kPerCellOfPiece, kinds_[item - phantom_ - 1].shape->size);
      else if (may_stay_bare.has(item)) cost = cost * kBareCellFactor + 1;
      best = std::min(best, {cost, item});
    });
    return best.second;
  }

  void finish(const Mask& uncovered) {
    for (Slice<Words>& slice : slices_)
      reachable(slice, {}, uncovered - kind_items_).for_each([&](int hole) {
        if (!stopped_) report(slice, hole);
      });
  }

  void finish_in_batches(const State& state) {
    const auto spread = [&](const Mask& cells) { return Bits<1>{{lattice_.spread((cells - kind_items_).word[0])}}; };
    BatchSearch::Problem& problem = batch_.problem;
    problem.slices.clear();
    for (int place = 0; const Slice<Words>& slice : slices_) {
      if (const Mask holes = reachable(slice, state.free, state.bare))
        problem.slices.push_back({spread(slice.shared), spread(holes), place});
      ++place;
    }
    problem.pieces.clear();
    for (const Kind& kind : kinds_) problem.pieces.insert(problem.pieces.end(), kind.left, kind.shape);
    problem.usable = spread(state.free).word[0];
    problem.spare = spare_;
    problem.slack = slack_;
    const Word root = spread(state.free | state.bare).word[0];
    in_batch_ = true;
    const auto visit = [&](const Slice<1>& slice, int hole) { return report(slices_[slice.number], hole); };
    stopped_ |= !batch_.run({&root, 1}, visit, most_work, *watch_);
  }

  const Lattice& lattice_;
  const Targets& targets_;
  int phantom_;
  Mask board_;
  BatchSearch batch_;

  std::vector<Kind> kinds_;
  // Monominoes are not placed: they take whatever stays uncovered. That is `slack_` cells, and `spare_` with a target's.
  Kind monominoes_{};
  int slack_ = 0, spare_ = 0;
  bool optional_ = false;
  Left left_;
  // The kinds' items, and those among them that no single option must take.
  Mask kind_items_, repeated_;

  // For each depth, the options that still fit are the first `counts_` of `options_`.
  std::vector<std::vector<Mask>> options_;
  std::array<std::size_t, kMaxCells + 3> counts_{};
  std::vector<Slice<Words>> slices_;
  Mask labelled_;
  std::vector<Mask> path_;
  Layout layout_;
  std::vector<Exhausted> exhausted_;
  std::int64_t searches_ = 0, satisfied_ = 0, unsatisfied_ = 0;
  int visited_ = 0;
  bool in_batch_ = false, stopped_ = false;
  const Visit* visit_ = nullptr;
  Watch* watch_ = nullptr;
};

}  // namespace

std::unique_ptr<TilingSearch> TilingSearch::make(const TilingBoard& on, const Targets& targets, int most_kinds) {
  const int items = on.board.size() + 1 + most_kinds;
  if (items <= 64) return std::make_unique<ExactCover<1>>(on, targets);
  if (items <= 128) return std::make_unique<ExactCover<2>>(on, targets);
  return std::make_unique<ExactCover<6>>(on, targets);
}

}  // namespace calsynth
