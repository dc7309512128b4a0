// The exhaustive search, for Python.
#include "census/census.hpp"

#include "core/python.hpp"
#include "census/sieve_avx2.hpp"

namespace calsynth {
namespace {

class AnyCensus {
 public:
  AnyCensus(const Board& board, bool flip, const std::vector<Wide>& targets, int pieces, int min_size, int max_size,
            [[maybe_unused]] bool portable) {
    const CensusTask task{flip, targets, pieces, min_size, max_size};
    const Box box(board);
    if (box.bits > kMaxCells) throw std::invalid_argument("the board's padded box is too large");
#ifdef __x86_64__
    if (!portable && box.bits <= 64 && box.steps.size() == 2 && Avx2Sieve::runs_here()) {
      use<Census<1, Avx2Sieve>>(board, task);
      return;
    }
#endif
    with_width(box.bits, [&](auto words) { use<Census<words, PortableSieve<words>>>(board, task); });
  }

  std::pair<std::vector<std::vector<Wide>>, std::vector<long>> search(const std::vector<Wide>& first_pieces,
                                                                      long patience, const Check& check) const {
    CensusResult result = watched(check, [&](Watch& watch) { return search_(first_pieces, patience, watch); });
    return {std::move(result.sets), std::move(result.branches)};
  }

 private:
  template <class Search>
  void use(const Board& board, const CensusTask& task) {
    search_ = std::bind_front(&Search::search, std::make_shared<Search>(board, task));
  }

  std::function<CensusResult(const std::vector<Wide>&, long, Watch&)> search_;
};

}  // namespace

void bind_census(nb::module_& module) {
  nb::class_<AnyCensus>(module, "Census")
      .def(nb::init<const Board&, bool, const std::vector<Wide>&, int, int, int, bool>(), "board"_a, "flip"_a,
           "targets"_a, "pieces"_a, "min_size"_a, "max_size"_a, "portable"_a, nb::keep_alive<1, 2>())
      .def("search", &AnyCensus::search, "first_pieces"_a, "patience"_a, "check"_a);
}

}  // namespace calsynth
