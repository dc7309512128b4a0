// The packings of every magnified polyomino, for Python.
#include <stdexcept>

#include "packing/packer.hpp"
#include "packing/polyominoes.hpp"
#include "core/python.hpp"

namespace calsynth {
namespace {

void magnify(std::span<const std::uint32_t> shape, int factor, Rows& rows) {
  rows.clear();
  for (const std::uint32_t row : shape) {
    Word wide = 0;
    for (std::uint32_t rest = row; rest; rest &= rest - 1)
      wide |= ((Word{1} << factor) - 1) << factor * std::countr_zero(rest);
    rows.insert(rows.end(), factor, wide);
  }
}

// How many polyominoes the shard has, and the rows and count of each one that has a packing.
auto sweep_shard(const std::vector<std::pair<std::vector<Pose>, int>>& inventory, int size, int factor, bool flip,
                 int shard, int shards, const Check& check) {
  std::vector<FlatPiece> pieces;
  std::int64_t area = 0;
  for (const auto& [poses, copies] : inventory) {
    area += copies * std::ssize(poses.at(0));
    pieces.push_back({poses, copies});
  }
  if (size < 1 || size > Polyominoes::kMaxSize || factor < 1 || area > kMaxCells ||
      area != std::int64_t{size} * factor * factor)
    throw std::invalid_argument("the magnified shapes must have the area of the pieces");
  if (shard < 0 || shard >= shards) throw std::invalid_argument("there is no such shard");

  return watched(check, [&](Watch& watch) {
    std::pair<Word, std::vector<std::pair<Rows, Word>>> result;
    with_width(area, [&](auto words) {
      Packer<words> packer(pieces);
      Rows rows;
      Polyominoes(size, flip, shard, shards).for_each(watch, [&](std::span<const std::uint32_t> shape) {
        ++result.first;
        magnify(shape, factor, rows);
        if (const Word packings = packer.count(rows, watch))
          result.second.emplace_back(Rows(shape.begin(), shape.end()), packings);
      });
    });
    return result;
  });
}

}  // namespace

void bind_magnified(nb::module_& module) {
  module.def("sweep_shard", &sweep_shard, "inventory"_a, "size"_a, "factor"_a, "flip"_a, "shard"_a, "shards"_a, "check"_a);
}

}  // namespace calsynth
