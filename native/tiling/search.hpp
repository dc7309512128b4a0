// Depth-first search for the tilings of many targets at once.
#pragma once

#include "core/watch.hpp"
#include "tiling/moves.hpp"
#include "tiling/options.hpp"
#include "tiling/targets.hpp"

namespace calsynth {

template <int Words>
class TilingSearch {
 public:
  using Mask = Bits<Words>;
  using Slice = TargetSlice<Words>;
  using Options = PortableOptions<Words>;

  explicit TilingSearch(int cells) : cells_(cells), levels_(cells + 3) {
    for (int cell = 0; cell < cells; ++cell) board_.set(cell);
  }

  // Larger kinds come first. Monominoes are left out: `slack` of them fill whatever else stays uncovered.
  void load(const std::vector<Kind<Words>>& kinds, int slack) {
    slack_ = slack;
    kinds_ = {};
    pieces_ = 0;
    levels_[0].clear();
    for (int item = cells_ + 1; const auto& [placements, copies] : kinds) {
      for (const Mask& placement : *placements) levels_[0].push_back(placement | Mask::single(item));
      kinds_.set(item);
      copies_[item++] = copies;
      pieces_ += copies;
    }
    options_ = static_cast<int>(levels_[0].size());
  }

  // Takes from the slices the targets that have a tiling.
  void decide(std::span<Slice> slices, Watch& watch) {
    slices_ = slices;
    watch_ = &watch;
    Mask shared = board_;
    for (const Slice& slice : slices) shared &= slice.shared | (slice.holes.count() == 1 ? slice.holes : Mask{});
    if (slices[0].holes.has(cells_)) shared.set(cells_);
    spare_ = slack_ + slices[0].shared.count() + 1;
    if (pieces_) expand(0, options_, (board_ - shared) | kinds_, shared, pieces_);
    else reach(board_ | shared);
  }

 private:
  Mask openable(const Mask& free, const Mask& left) const {
    Mask result;
    for (const Slice& slice : slices_) {
      const Mask rest = left - slice.shared;
      const int over = rest.count() - slack_;
      const Mask holes = slice.holes & (over > 0 ? rest : free | left);
      if (over <= 1 && holes && slice.shared.within(free | left)) result |= holes | slice.shared;
    }
    return result;
  }

  void reach(const Mask& uncovered) {
    for (Slice& slice : slices_)
      if (slice.shared.within(uncovered) && slice.holes & uncovered) slice.holes -= uncovered, ++reached_;
  }

  void expand(int depth, int count, Mask free, Mask left, int pieces) {
    watch_->tick(1 + count / 16);
    const Mask stranded = free - Options::cover(levels_[depth].data(), count, free);
    left |= stranded;
    free -= stranded;
    if (stranded & kinds_ || left.count() > spare_) return;
    const Mask open = openable(free, left);
    if (!open) return;
    std::vector<Mask>& own = levels_[depth + 1];
    if (std::ssize(own) < count + kOptionPadding) own.resize(count + kOptionPadding);
    count = Options::keep(levels_[depth].data(), count, free, own.data());
    if (pieces == 1) {
      for (int i = 0; i < count; ++i) reach((free | left) - own[i]);
      return;
    }
    Mask once, twice;
    for (int i = 0; i < count; ++i) twice |= once & own[i], once |= own[i];
    const Mask leavable = left.count() == spare_ ? Mask{} : slack_ ? board_ : open;
    const Mask forced = free - twice - leavable;
    const int largest = (free & kinds_).first();
    const bool by_piece = copies_[largest] == 1 && (slack_ || own[0].count() > 7);
    const int item = forced ? forced.first() : by_piece ? largest : free.first();
    long reached = reached_;
    for (int i = 0; i < count; ++i) {
      if (!own[i].has(item)) continue;
      const int kind = (own[i] & kinds_).first();
      const Mask rest = --copies_[kind] ? (free - own[i]) | Mask::single(kind) : free - own[i];
      expand(depth + 1, count, rest, left, pieces - 1);
      ++copies_[kind];
      if (reached != reached_ && (reached = reached_, !openable(free, left))) return;
    }
    if (leavable.has(item)) expand(depth + 1, count, free - Mask::single(item), left | Mask::single(item), pieces);
  }

  int cells_, slack_ = 0, spare_ = 0, pieces_ = 0, options_ = 0;
  Mask board_, kinds_;
  std::array<int, 64 * Words> copies_{};
  std::vector<std::vector<Mask>> levels_;
  std::span<Slice> slices_;
  long reached_ = 0;
  Watch* watch_ = nullptr;
};

}  // namespace calsynth
