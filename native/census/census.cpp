// The exhaustive search, for Python.
#include "census/census.hpp"

#include "core/python.hpp"
#include "core/simd.hpp"

namespace calsynth {
namespace {

class AnyCensus {
 public:
  AnyCensus(const Board& board, bool flip, const std::vector<Wide>& targets, int pieces, int min_size, int max_size,
            int misses, [[maybe_unused]] int most_lanes) {
    const CensusTask task{flip, targets, pieces, min_size, max_size, misses};
    const Box box(board);
    if (box.bits > kMaxCells) throw std::invalid_argument("the board's padded box is too large");
    [[maybe_unused]] const bool fits_a_lane = box.bits <= 64 && box.steps.size() == 2;
#if defined(CALSYNTH_X86_VECTORS)
    if (fits_a_lane && most_lanes >= 4 && has_avx2() && __builtin_cpu_supports("bmi2")) {
      const bool has_avx512 = __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vpopcntdq");
      search_ = (most_lanes >= 8 && has_avx512 ? avx512_census : avx2_census)(board, task);
    }
#elif defined(CALSYNTH_ARM_VECTORS)
    if (fits_a_lane && most_lanes >= 2) search_ = neon_census(board, task);
#endif
    if (search_) return;
    with_width(box.bits, [&](auto words) {
      using Search = Census<PortableLanes<words>>;
      search_ = std::bind_front(&Search::search, std::make_shared<Search>(board, task));
    });
  }

  std::pair<std::vector<std::vector<Wide>>, std::vector<std::int64_t>> search(const std::vector<Wide>& leaders,
                                                                      std::int64_t patience, const Check& check) const {
    CensusResult result = watched(check, [&](Watch& watch) { return search_(leaders, patience, watch); });
    return {std::move(result.sets), std::move(result.branches)};
  }

 private:
  CensusSearch search_;
};

}  // namespace

void bind_census(nb::module_& module) {
  nb::class_<AnyCensus>(module, "Census")
      .def(nb::init<const Board&, bool, const std::vector<Wide>&, int, int, int, int, int>(), "board"_a, "flip"_a,
           "targets"_a, "pieces"_a, "min_size"_a, "max_size"_a, "misses"_a, "most_lanes"_a, nb::keep_alive<1, 2>())
      .def("search", &AnyCensus::search, "leaders"_a, "patience"_a, "check"_a);
}

}  // namespace calsynth
