#include "counting/semirings.hpp"

#include <utility>

namespace calsynth {

// Numbers that wait their turn, highest first.
class Agenda {
 public:
  explicit Agenda(std::size_t end) : words_(end / 64 + 1) {}

  void add(std::size_t number) { words_[number / 64] |= Word{1} << number % 64; }

  // Takes them all, from `highest` down. A visit may add lower numbers.
  template <class Visit>
  void drain(std::size_t highest, Visit&& visit) {
    for (std::size_t index = highest / 64 + 1; index-- > 0;)
      while (words_[index]) {
        const int bit = std::bit_width(words_[index]) - 1;
        words_[index] ^= Word{1} << bit;
        visit(64 * index + bit);
      }
  }

 private:
  std::vector<Word> words_;
};

// Pushes counts from one node down to the start, once for each choice of the open cells passed on the way.
class Circuit::Expansion {
 public:
  Expansion(Circuit& circuit, Tag top, Watch& watch)
      : circuit_(circuit), watch_(watch), nodes_(below(top)), ways_(nodes_.size()), has_open_(nodes_.size()),
        agenda_(nodes_.size()) {
    // Nodes without an open cell below them are never pushed through: they hold their own number of ways.
    ways_[0] = 1;
    for (std::size_t index = 1; index < nodes_.size(); ++index) {
      const Node& node = nodes_[index];
      has_open_[index] = node.opens() || has_open_[node.first];
      if (!has_open_[index]) ways_[index] = plus(ways_[node.first], ways_[node.second]);
    }
  }

  void run() { push({{static_cast<Tag>(nodes_.size() - 1), 1}}, 0); }

 private:
  using Shares = std::vector<std::pair<Tag, Count>>;

  // The nodes that `top` depends on, numbered afresh in the same order.
  std::vector<Node> below(Tag top) const {
    std::vector<Word> needed(top / 64 + 1);
    std::vector<Node> found;
    Agenda agenda(top);
    agenda.add(top);
    agenda.drain(top, [&](std::size_t index) {
      watch_.tick();
      needed[index / 64] |= Word{1} << index % 64;
      const Node& node = found.emplace_back(circuit_.nodes_[index]);
      if (!index) return;
      agenda.add(node.first);
      agenda.add(node.opens() ? node.first : node.second);
    });
    std::reverse(found.begin(), found.end());
    std::vector<Tag> before(needed.size());
    for (std::size_t i = 1; i < needed.size(); ++i) before[i] = before[i - 1] + std::popcount(needed[i - 1]);
    const auto renumber = [&](Tag& tag) {
      tag = before[tag / 64] + std::popcount(needed[tag / 64] & ((Word{1} << tag % 64) - 1));
    };
    for (Node& node : found) {
      renumber(node.first);
      if (!node.opens()) renumber(node.second);
    }
    return found;
  }

  void push(const Shares& shares, int target) {
    const auto give = [&](Tag index, Count ways) {
      ways_[index] = plus(ways_[index], ways);
      agenda_.add(index);
    };
    Tag highest = 0;
    for (const auto& [index, ways] : shares) {
      give(index, ways);
      highest = std::max(highest, index);
    }
    std::vector<Shares> opened;
    watch_.tick(highest / 64);
    agenda_.drain(highest, [&](std::size_t index) {
      watch_.tick();
      const Node& node = nodes_[index];
      const Count ways = std::exchange(ways_[index], 0);
      if (!node.opens()) {
        give(node.first, ways);
        give(node.second, ways);
      } else if (has_open_[node.first]) {
        opened.resize(circuit_.worth_.size());
        opened[node.second - kOpen].emplace_back(node.first, ways);
      } else {
        Count& total = circuit_.totals_[target + circuit_.worth_[node.second - kOpen]];
        total = plus(total, times(ways, ways_[node.first]));
      }
    });
    for (std::size_t cell = 0; cell < opened.size(); ++cell)
      if (!opened[cell].empty()) push(opened[cell], target + circuit_.worth_[cell]);
  }

  Circuit& circuit_;
  Watch& watch_;
  std::vector<Node> nodes_;
  std::vector<Count> ways_;
  std::vector<char> has_open_;
  Agenda agenda_;
};

void Circuit::harvest(Tag tag, Watch& watch) { Expansion(*this, tag, watch).run(); }

}  // namespace calsynth
