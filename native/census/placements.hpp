// Two ways to keep track of where a shape can lie in some remainders, as it grows a cell at a time.
//
// Both keep a stack, on which a shape has a `Stretch`. `offsets` says, for each turn, how many bits the new cell lies
// above the shape's oldest. `holders` gives the remainders that hold the grown shape, and `grow` pushes its stretch.
#pragma once

#include "census/holders.hpp"

namespace calsynth {

struct Stretch {
  std::size_t begin, end;
};

// For many remainders: a list of placements, each with the remainders that hold it.
template <class Lanes>
class PlacementList : BitRows<Lanes> {
 public:
  using Flags = typename Lanes::Flags;

  // The stretch of the monomino.
  Stretch start(const Holders<Lanes>& remainders, int turns, int greatest_size) {
    turns_ = turns;
    if (const std::size_t most = std::size_t(kBits) * turns * (greatest_size + 1); places_.size() < most) {
      places_.resize(most);
      held_.resize(most);
    }
    std::size_t count = 0;
    for (int cell = kBits; cell < 2 * kBits; ++cell)
      if (Lanes::any(load(by_cell_[cell] = remainders.of_cell(cell - kBits))))
        for (int turn = 0; turn < turns; ++turn) {
          places_[count] = {static_cast<std::uint16_t>(cell * sizeof(Row)), static_cast<std::uint16_t>(turn)};
          held_[count++] = by_cell_[cell];
        }
    return {0, count};
  }

  CALSYNTH_INLINE Flags holders(Stretch shape, const std::int16_t* offsets) const {
    Flags all{};
    for_each(shape, offsets, [&](Place, Flags still) { all |= still; });
    return all;
  }

  CALSYNTH_INLINE Stretch grow(Stretch shape, const std::int16_t* offsets) {
    Place* const places = places_.data();
    Row* const held = held_.data();
    std::size_t end = shape.end;
    for_each(shape, offsets, [&](Place place, Flags still) {
      places[end] = place;
      store(held[end], still);
      end += Lanes::any(still);
    });
    return {shape.end, end};
  }

 private:
  using Rows = BitRows<Lanes>;
  using Row = typename Rows::Row;
  using Rows::load, Rows::store;
  static constexpr int kBits = 64 * Lanes::kWords;
  // Where a shape's oldest cell lies, as a distance in bytes into `by_cell_`, and how the shape is turned.
  struct Place {
    std::uint16_t cell, turn;
  };

  template <class Visit>
  CALSYNTH_INLINE void for_each(Stretch shape, const std::int16_t* offsets, Visit&& visit) const {
    const char* shifted[Lanes::kMostTurns];
    for (int turn = 0; turn < turns_to_visit<Lanes>(turns_); ++turn)
      shifted[turn] = reinterpret_cast<const char*>(by_cell_.data()) + offsets[turn] * std::int64_t{sizeof(Row)};
    const Place* const places = places_.data();
    const Row* const held = held_.data();
    CALSYNTH_UNROLL_TWICE
    for (std::size_t i = shape.begin; i < shape.end; ++i)
      visit(places[i], load(held[i]) & load(*reinterpret_cast<const Row*>(shifted[places[i].turn] + places[i].cell)));
  }

  // The remainders that have each cell. A new cell touches the board, so it lies less than a mask beyond either end.
  std::array<Row, 3 * kBits> by_cell_{};
  std::vector<Place> places_;
  std::vector<Row> held_;
  int turns_ = 0;
};

// For a few remainders: for each of them and each turn, the cells where the shape's oldest can lie.
template <class Lanes>
class PlacementMaps {
 public:
  using Mask = typename Lanes::Mask;
  using Flags = typename Lanes::Flags;
  // With more remainders, a list is quicker.
  static constexpr std::size_t kMost = 8 * Lanes::kWidth;

  Stretch start(std::span<const Mask> regions, int turns, int greatest_size) {
    regions_ = regions;
    turns_ = turns_to_visit<Lanes>(turns);
    const std::size_t most = kMost / Lanes::kWidth * turns_ * (greatest_size + 1);
    if (maps_.size() < most) maps_.resize(most);
    std::size_t end = 0;
    for (std::size_t i = 0; i < regions.size(); i += Lanes::kWidth)
      for (int turn = 0; turn < turns_; ++turn) {
        const Choice present = turn < turns ? Lanes::first_lanes(regions.size() - i) : 0;
        Lanes::store(maps_[end++].cells, Lanes::only(present, Lanes::load(&regions[i])));
      }
    return {0, end};
  }

  CALSYNTH_INLINE Flags holders(Stretch shape, const std::int16_t* offsets) const {
    Word bits = 0;
    Cells any{};
    const auto end_of_group = [&](std::size_t first) {
      bits |= Word{Lanes::nonempty(any)} << first;
      any = Cells{};
    };
    for_each(shape, offsets, [&](const Cells& still) { any |= still; }, end_of_group);
    return Flags{bits};
  }

  CALSYNTH_INLINE Stretch grow(Stretch shape, const std::int16_t* offsets) {
    Register* next = &maps_[shape.end];
    for_each(shape, offsets, [&](const Cells& still) { Lanes::store(next++->cells, still); }, [](std::size_t) {});
    return {shape.end, 2 * shape.end - shape.begin};
  }

 private:
  using Cells = typename Lanes::Cells;
  struct alignas(sizeof(Word) * Lanes::kWidth) Register {
    Mask cells[Lanes::kWidth];
  };

  template <class Visit, class EndOfGroup>
  CALSYNTH_INLINE void for_each(Stretch shape, const std::int16_t* offsets, Visit&& visit,
                                EndOfGroup&& end_of_group) const {
    const int turns = turns_to_visit<Lanes>(turns_);
    typename Lanes::Numbers by[Lanes::kMostTurns];
    for (int turn = 0; turn < turns; ++turn) by[turn] = Lanes::all(Number{offsets[turn]});
    const std::span<const Mask> regions = regions_;
    const Register* map = &maps_[shape.begin];
    for (std::size_t i = 0; i < regions.size(); i += Lanes::kWidth) {
      const Cells region = Lanes::load(&regions[i]);
      for (int turn = 0; turn < turns; ++turn) visit(Lanes::load(map++->cells) & Lanes::moved(region, by[turn]));
      end_of_group(i);
    }
  }

  std::span<const Mask> regions_;
  std::vector<Register> maps_;
  int turns_ = 0;
};

}  // namespace calsynth
