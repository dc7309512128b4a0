// Goes through the shapes that fit within the remainders of the tightest targets, growing them a cell at a time.
#pragma once

#include "census/placements.hpp"

namespace calsynth {

template <class Lanes>
class ShapeWalk {
 public:
  using Mask = typename Lanes::Mask;
  using Tree = GrowthTree<Lanes::kWords>;
  using Row = typename Holders<Lanes>::Row;

  // Pieces go by size, and then by key.
  struct Limit {
    int size;
    Mask key;
  };

  // Calls `visit(shape, size, profiles, holders)` on each shape up to the limit that the targets leave some profiles.
  template <class Visit>
  void for_each(Tree& tree, const Holders<Lanes>& remainders, const ProfileSpace& space, ProfileSet profiles,
                Limit limit, Visit&& visit) {
    if (!(profiles = remainders.supported(profiles, ~Flags{}))) return;
    visit(Tree::kMonomino, 1, profiles, Row{});
    if (!(profiles &= space.largest_above(1))) return;
    const Trip<Visit> trip{tree, remainders, space, limit, visit};
    if (const auto few = remainders.in_one_word(); !few.empty() && few.size() <= PlacementMaps<Lanes>::kMost)
      walk(trip, maps_, Tree::kMonomino, 1, profiles, maps_.start(few, tree.turns(), limit.size));
    else
      walk(trip, list_, Tree::kMonomino, 1, profiles, list_.start(remainders, tree.turns(), limit.size));
  }

 private:
  using Flags = typename Lanes::Flags;

  // What stays the same throughout a walk.
  template <class Visit>
  struct Trip {
    Tree& tree;
    const Holders<Lanes>& remainders;
    const ProfileSpace& space;
    Limit limit;
    Visit& visit;
  };

  // Visits the descendants of a shape of `size` cells.
  template <class Visit, class Placements>
  static void walk(const Trip<Visit>& trip, Placements& placements, int shape, int size, ProfileSet profiles,
                   Stretch stretch) {
    Tree& tree = trip.tree;
    const auto [first_child, end_child] = tree.children(shape);
    const ProfileSet larger = profiles & trip.space.largest_above(size + 1);
    for (int child = first_child; child < end_child; ++child) {
      if (size + 1 == trip.limit.size && tree.key(child) > trip.limit.key) continue;
      const Flags holding = placements.holders(stretch, tree.offsets(child));
      const ProfileSet left = trip.remainders.supported(profiles, holding);
      Row holders;
      BitRows<Lanes>::store(holders, holding);
      if (left) trip.visit(child, size + 1, left, holders);
      // Most shapes end here, so it pays to keep the placements only in a second pass.
      if ((left & larger) && !tree.known_childless(child))
        walk(trip, placements, child, size + 1, left & larger, placements.grow(stretch, tree.offsets(child)));
    }
  }

  PlacementList<Lanes> list_;
  PlacementMaps<Lanes> maps_;
};

}  // namespace calsynth
