// Lets a long search be stopped from outside.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

#include "core/compiler.hpp"

namespace calsynth {

// Searches call `tick` once per unit of work. A few times a second that calls `poll`, which stops them by throwing.
class Watch {
 public:
  explicit Watch(std::function<void()> poll) : poll_(std::move(poll)) {}

  void tick(std::int64_t work = 1) {
    if ((until_clock_ -= work) < 0) [[unlikely]]
      look_at_clock();
  }
  std::int64_t work() const { return work_until_last_look_ + kWorkBetweenLooks - until_clock_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::int64_t kWorkBetweenLooks = 1 << 14;
  static constexpr std::chrono::milliseconds kPollInterval{50};

  CALSYNTH_NOINLINE void look_at_clock() {
    work_until_last_look_ = work();
    until_clock_ = kWorkBetweenLooks;
    if (Clock::now() - last_poll_ < kPollInterval) return;
    poll_();
    last_poll_ = Clock::now();
  }

  std::function<void()> poll_;
  std::int64_t until_clock_ = kWorkBetweenLooks, work_until_last_look_ = 0;
  Clock::time_point last_poll_ = Clock::now();
};

}  // namespace calsynth
