// Which targets the filler's set tiles, beside the pair.
//
// Only a few *watched* targets among the required ones are tested at each step of a search. The rest are tested when a
// set is worth reporting, and one that fails is watched from then on.
#pragma once

#include "climb/filler.hpp"

namespace calsynth {

template <int Words>
class PairTargets {
 public:
  using Mask = Bits<Words>;

  explicit PairTargets(Filler<Words>& filler) : filler_(filler) {}

  // Targets are given as their open cells.
  void aim(const std::vector<Wide>& required, const std::vector<Wide>& forbidden) {
    targets_.clear();
    for (const Wide& open : required) targets_.push_back({Mask::from(open), {}});
    for (const Wide& open : forbidden) targets_.push_back({Mask::from(open), {}});
    required_.clear();
    for (std::size_t place = 0; place < required.size(); ++place) required_.push_back(&targets_[place]);
    forbidden_ = std::span(targets_).subspan(required.size());
  }
  int forbidden() const { return static_cast<int>(forbidden_.size()); }

  // Whether each required target stays open in some of the layouts, which are given as their free cells.
  bool stay_open(const std::vector<Mask>& layouts) {
    for (std::size_t place = 0; place < required_.size(); ++place)
      if (std::ranges::none_of(layouts, [&](const Mask& free) { return required_[place]->open.within(free); })) {
        bring_forward(place);
        return false;
      }
    return true;
  }

  // To be called when the filler has another pair's layouts.
  void start_pair() {
    watched_ = std::min(kFirstWatched, required_.size());
    for (std::size_t place = 0; place < watched_; ++place) list_layouts(*required_[place]);
    for (Target& target : forbidden_) list_layouts(target);
  }

  bool watched_are_tiled() {
    for (std::size_t place = 0; place < watched_; ++place)
      if (!is_tiled(*required_[place])) {
        bring_forward(place);
        return false;
      }
    return true;
  }

  // A tiling of one target leaves some cells to the small pieces, and so settles other targets among those cells.
  bool unwatched_are_tiled() {
    std::vector<Target*> pending(required_.rbegin(), required_.rend() - static_cast<std::ptrdiff_t>(watched_));
    while (!pending.empty()) {
      Target& target = *pending.back();
      pending.pop_back();
      list_layouts(target);
      if (!is_tiled(target)) {
        bring_forward(std::ranges::find(required_, &target) - required_.begin());
        ++watched_;
        return false;
      }
      const Mask free = filler_.rest() | target.open;
      filler_.steps_left -= 2 * std::ssize(pending);
      std::erase_if(pending, [&](const Target* other) {
        return other->open.within(free) && filler_.holds_dominoes(free - other->open);
      });
    }
    return true;
  }

  bool is_refused(int place) { return !is_tiled(forbidden_[place]); }

  // For a forbidden target that was just found tiled: beside how many of the layouts. The count ends above `enough`.
  int ways(int place, double enough) {
    const Target& target = forbidden_[place];
    int ways = 1;
    for (std::size_t next = target.layouts_tried; next < target.layouts.size() && ways <= enough; ++next)
      if (filler_.fills(target.layouts[next], target.open)) ++ways;
    return ways;
  }

 private:
  struct Target {
    Mask open;
    // The numbers of the layouts that leave it open. Up to date only for the forbidden and the watched targets.
    std::vector<std::size_t> layouts;
    // How many of them the last search for a tiling went through.
    std::size_t layouts_tried = 0;
  };
  // Similar pairs fail on the same targets, so those that failed last are watched from the start. On the calendar,
  // anything from 3 to 12 is equally quick.
  static constexpr std::size_t kFirstWatched = 6;

  void list_layouts(Target& target) {
    const std::vector<Mask>& layouts = filler_.layouts();
    target.layouts.resize(layouts.size());
    std::size_t count = 0;
    for (std::size_t layout = 0; layout < layouts.size(); ++layout) {
      target.layouts[count] = layout;
      count += target.open.within(layouts[layout]);
    }
    target.layouts.resize(count);
    filler_.steps_left -= 2 * std::ssize(layouts);
  }

  // The layout that serves moves to the front, since it will probably serve the next set too.
  bool is_tiled(Target& target) {
    const auto serves = [&](std::size_t layout) { return filler_.fills(layout, target.open); };
    const auto found = std::ranges::find_if(target.layouts, serves);
    if (found == target.layouts.end()) return false;
    target.layouts_tried = found - target.layouts.begin() + 1;
    std::rotate(target.layouts.begin(), found, found + 1);
    return true;
  }

  void bring_forward(std::size_t place) {
    const auto target = required_.begin() + static_cast<std::ptrdiff_t>(place);
    std::rotate(required_.begin(), target, target + 1);
  }

  Filler<Words>& filler_;
  std::vector<Target> targets_;
  std::span<Target> forbidden_;
  // Those that failed last come first, and the first `watched_` are watched.
  std::vector<Target*> required_;
  std::size_t watched_ = 0;
};

}  // namespace calsynth
