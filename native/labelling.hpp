// Which label lies on which cell, and what that makes of a set's counts.
//
// A label is known by its home cell, and a target by its place in the list of open cells that the scorer has.
#pragma once

#include <cmath>
#include <numeric>
#include <unordered_map>

#include "bits.hpp"
#include "dice.hpp"

namespace calsynth {

enum class Role { kRequired, kForbidden, kFree };

// What the energy of a set is made of. An unsolved required target costs one.
struct Penalties {
  // A forbidden target with n > 0 tilings costs tiled + per_doubling × log2(n).
  double tiled = 1, per_doubling = 0;
  double per_moved_label = 0;

  bool operator==(const Penalties&) const = default;
  double of(Role role, int count) const {
    if (role == Role::kRequired) return !count;
    return role == Role::kForbidden && count ? tiled + per_doubling * std::log2(count) : 0;
  }
};

template <int Words>
class Labeller {
 public:
  using Mask = Bits<Words>;
  // The cell of each label.
  using Layout = std::vector<int>;

  // With `most_moved` above zero, the targets must be all that the groups make.
  Labeller(int cells, const std::vector<Mask>& groups, const std::vector<Mask>& targets, const std::vector<Role>& roles,
           int most_moved)
      : home_(cells), roles_(roles), most_moved_(most_moved) {
    std::iota(home_.begin(), home_.end(), 0);
    if (!most_moved) return;
    Mask special_labels;
    for (std::size_t target = 0; target < targets.size(); ++target) {
      target_at_[targets[target]] = static_cast<int>(target);
      if (roles[target] == Role::kRequired) continue;
      specials_.emplace_back(targets[target], roles[target]);
      special_labels |= targets[target];
    }
    for (const Mask& group : groups)
      (group & special_labels).for_each([&](int label) {
        group.for_each([&](int other) {
          if (other < label || !special_labels.has(other)) swaps_.emplace_back(label, other);
        });
      });
  }

  bool fixed() const { return swaps_.empty(); }
  const Layout& home() const { return home_; }

  int moved(const Layout& layout) const {
    int total = 0;
    for (std::size_t label = 0; label < layout.size(); ++label) total += layout[label] != home_[label];
    return total;
  }

  // The role of each list entry under a layout.
  std::vector<Role> roles(const Layout& layout) const {
    if (fixed()) return roles_;
    std::vector<Role> result(roles_.size(), Role::kRequired);
    for (const auto& [labels, role] : specials_) result[entry(labels, layout)] = role;
    return result;
  }

  // Makes a random swap, then swaps labels for as long as that helps. Keeps the layout if all that gains nothing.
  // Returns the energy, less what it would be if every target were required.
  double improve(Layout& layout, const std::vector<int>& counts, const Penalties& penalties, Dice& dice) const {
    Layout shaken = layout;
    const auto& [one, other] = swaps_[dice.below(swaps_.size())];
    std::swap(shaken[one], shaken[other]);
    const double plain = descend(layout, counts, penalties), after_shake = descend(shaken, counts, penalties);
    if (after_shake < plain) layout = shaken;
    return std::min(plain, after_shake);
  }

 private:
  int entry(const Mask& labels, const Layout& layout) const {
    Mask open;
    labels.for_each([&](int label) { open.set(layout[label]); });
    return target_at_.at(open);
  }

  double energy(const Layout& layout, int moved, const std::vector<int>& counts, const Penalties& penalties) const {
    if (moved > most_moved_) return INFINITY;
    double total = penalties.per_moved_label * moved;
    for (const auto& [labels, role] : specials_) {
      const int count = counts[entry(labels, layout)];
      total += penalties.of(role, count) - !count;
    }
    return total;
  }

  double descend(Layout& layout, const std::vector<int>& counts, const Penalties& penalties) const {
    int away = moved(layout);
    double best = energy(layout, away, counts, penalties);
    for (bool improved = true; improved;) {
      improved = false;
      for (const auto& [one, other] : swaps_) {
        const int after = away + (layout[one] == one) + (layout[other] == other) - (layout[one] == other) - (layout[other] == one);
        std::swap(layout[one], layout[other]);
        if (const double tried = energy(layout, after, counts, penalties); tried < best - 1e-9) {
          best = tried, away = after, improved = true;
        } else {
          std::swap(layout[one], layout[other]);
        }
      }
    }
    return best;
  }

  Layout home_;
  std::vector<Role> roles_;
  int most_moved_;
  std::unordered_map<Mask, int, BitsHash> target_at_;
  std::vector<std::pair<Mask, Role>> specials_;
  std::vector<std::pair<int, int>> swaps_;
};

}  // namespace calsynth
