// Reads DRAT and LRAT, as text or in binary, a chunk at a time. DIMACS clauses read as a text DRAT proof that only adds.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace calsynth {

struct BadProof : std::runtime_error {
  using std::runtime_error::runtime_error;
};

using ClauseId = std::int64_t;

struct ProofStep {
  bool deletes = false;
  std::vector<int> literals;
  ClauseId id = 0;            // In LRAT, of the clause added.
  std::vector<ClauseId> ids;  // In LRAT, the hints or the clauses deleted.
};

class ProofSteps {
 public:
  // `more` gives the next chunk, and an empty one at the end.
  ProofSteps(std::function<std::string()> more, bool binary, bool lrat)
      : more_(std::move(more)), binary_(binary), lrat_(lrat) {}

  bool next(ProofStep& step) {
    if (!binary_) skip_blanks_and_comments();
    if (peek() == kEnd) return false;
    if (lrat_ && !binary_) step.id = number(kLargestId), skip_blanks();
    step.deletes = peek() == 'd';
    if (binary_ && !step.deletes && peek() != 'a') throw BadProof("it neither adds nor deletes");
    if (binary_ || step.deletes) take();
    if (lrat_ && binary_ && !step.deletes) step.id = number(kLargestId);
    if (!lrat_ || !step.deletes) read_list(step.literals, INT32_MAX);
    if (lrat_) read_list(step.ids, kLargestId);
    return true;
  }

 private:
  static constexpr int kEnd = -1;
  static constexpr std::int64_t kLargestId = std::int64_t{1} << 53;

  int peek() {
    if (at_ == chunk_.size() && !ended_) chunk_ = more_(), at_ = 0, ended_ = chunk_.empty();
    return ended_ ? kEnd : static_cast<unsigned char>(chunk_[at_]);
  }

  int take() {
    int byte = peek();
    if (byte == kEnd) throw BadProof("the proof breaks off");
    ++at_;
    return byte;
  }

  bool at_blank() { return peek() == ' ' || (peek() >= '\t' && peek() <= '\r'); }

  void skip_blanks() {
    while (at_blank()) take();
  }

  void skip_blanks_and_comments() {
    for (skip_blanks(); peek() == 'c'; skip_blanks())
      while (peek() != kEnd && peek() != '\n') take();
  }

  template <class Number>
  void read_list(std::vector<Number>& list, std::int64_t largest) {
    list.clear();
    while (std::int64_t next = number(largest)) list.push_back(next);
  }

  std::int64_t number(std::int64_t largest) { return binary_ ? binary_number(largest) : text_number(largest); }

  std::int64_t text_number(std::int64_t largest) {
    skip_blanks();
    bool negative = peek() == '-';
    if (negative) take();
    std::int64_t size = 0;
    do {
      unsigned digit = take() - '0';
      size = size * 10 + digit;
      if (digit > 9 || size > largest) throw BadProof("it has a malformed number");
    } while (peek() != kEnd && !at_blank());
    return negative ? -size : size;
  }

  // Twice the size, plus one if negative, seven bits at a time from the lowest.
  std::int64_t binary_number(std::int64_t largest) {
    std::int64_t code = 0;
    for (int shift = 0, more = 1; more; shift += 7) {
      int byte = take();
      code |= std::int64_t{byte & 127} << shift;
      more = byte & 128;
      if ((more && shift == 49) || code / 2 > largest) throw BadProof("it has a malformed number");
    }
    return code & 1 ? -(code / 2) : code / 2;
  }

  std::function<std::string()> more_;
  bool binary_, lrat_, ended_ = false;
  std::string chunk_;
  std::size_t at_ = 0;
};

}  // namespace calsynth
