// Reads DRAT, as text or in binary. The clauses of a DIMACS file read as a text proof that only adds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace calsynth {

struct BadProof : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ProofStep {
  bool deletes = false;
  std::vector<int> literals;
};

class ProofSteps {
 public:
  // Every binary step ends with a zero byte, and text has none.
  explicit ProofSteps(std::string_view data) : rest_(data), binary_(data.find('\0') != data.npos) {}

  bool next(ProofStep& step) {
    if (!binary_) skip_blanks_and_comments();
    if (rest_.empty()) return false;
    step.deletes = rest_[0] == 'd';
    if (binary_ && !step.deletes && rest_[0] != 'a') throw BadProof("it neither adds nor deletes");
    if (binary_ || step.deletes) take();
    step.literals.clear();
    while (int literal = binary_ ? binary_literal() : text_literal()) step.literals.push_back(literal);
    return true;
  }

 private:
  static constexpr std::int64_t kLargestVariable = INT32_MAX;

  bool at_blank() const { return !rest_.empty() && (rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r')); }

  unsigned char take() {
    if (rest_.empty()) throw BadProof("the proof breaks off");
    unsigned char byte = rest_[0];
    rest_.remove_prefix(1);
    return byte;
  }

  void skip_blanks_and_comments() {
    while (at_blank() || rest_.starts_with('c'))
      if (take() == 'c') rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
  }

  int text_literal() {
    while (at_blank()) take();
    bool negative = rest_.starts_with('-');
    if (negative) take();
    std::int64_t variable = 0;
    do {
      unsigned digit = take() - '0';
      variable = variable * 10 + digit;
      if (digit > 9 || variable > kLargestVariable) throw BadProof("it has a malformed literal");
    } while (!rest_.empty() && !at_blank());
    return negative ? -variable : variable;
  }

  int binary_literal() {
    std::int64_t code = 0;
    for (int shift = 0, more = 1; more; shift += 7) {
      unsigned char byte = take();
      code |= std::int64_t{byte & 127} << shift;
      more = byte & 128;
      if ((more && shift == 28) || code / 2 > kLargestVariable) throw BadProof("it has a malformed literal");
    }
    return code & 1 ? -(code / 2) : code / 2;
  }

  std::string_view rest_;
  bool binary_;
};

}  // namespace calsynth
