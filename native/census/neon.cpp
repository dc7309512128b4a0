// The census with two sets of cells in a register.
#include "core/neon.hpp"

#ifdef CALSYNTH_ARM_VECTORS
#include "census/census.hpp"
#include "census/vector_lanes.hpp"

namespace calsynth {
namespace {

struct Neon {
  using Cells = neon::Pair;
  using Numbers = int64x2_t;
  using Flags = Word __attribute__((vector_size(16), may_alias));

  static Cells load(const void* from) { return neon::load(from); }
  static Numbers widened(const std::uint8_t* from) { return Numbers{from[0], from[1]}; }
  static void store(void* to, Cells lanes) { neon::store(to, lanes); }
  static Cells packed(Cells lanes, Choice chosen) { return neon::packed(lanes, chosen); }
  static Choice nonempty(Cells cells) { return neon::nonzero(cells); }
  static bool any(Flags flags) { return vmaxvq_u32(uint32x4_t(flags)) != 0; }
  static Choice at_most(Numbers a, Numbers b) { return neon::lanes_of(vcleq_s64(a, b)); }
  static Cells only(Choice chosen, Cells cells) { return cells & vtstq_u64(Cells{1, 2}, vdupq_n_u64(chosen)); }
  static Cells down(Cells cells, Numbers by) { return neon::down(cells, by); }
  static Cells up(Cells cells, Numbers by) { return neon::up(cells, by); }
  static Cells moved(Cells cells, Numbers by) { return down(cells, by) | up(cells, -by); }
  static Numbers count(Cells cells) { return Numbers(neon::count(cells)); }
};

}  // namespace

CensusSearch neon_census(const Board& board, const CensusTask& task) {
  using Search = Census<VectorLanes<Neon>>;
  return std::bind_front(&Search::search, std::make_shared<Search>(board, task));
}

}  // namespace calsynth
#endif
