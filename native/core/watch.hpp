// Lets a long search be stopped from outside.
#pragma once

#include <chrono>
#include <functional>

namespace calsynth {

// Searches call `tick` once per unit of work. A few times a second that calls `poll`, which stops them by throwing.
class Watch {
 public:
  explicit Watch(std::function<void()> poll) : poll_(std::move(poll)) {}

  void tick(long work = 1) {
    if ((until_clock_ -= work) < 0) [[unlikely]]
      look_at_clock();
  }
  long work() const { return work_until_last_look_ + kWorkBetweenLooks - until_clock_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr long kWorkBetweenLooks = 1 << 14;
  static constexpr std::chrono::milliseconds kPollInterval{50};

  [[gnu::noinline]] void look_at_clock() {
    work_until_last_look_ = work();
    until_clock_ = kWorkBetweenLooks;
    if (Clock::now() - last_poll_ < kPollInterval) return;
    poll_();
    last_poll_ = Clock::now();
  }

  std::function<void()> poll_;
  long until_clock_ = kWorkBetweenLooks, work_until_last_look_ = 0;
  Clock::time_point last_poll_ = Clock::now();
};

}  // namespace calsynth
