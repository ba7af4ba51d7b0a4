// Times launches with CUDA events.
#pragma once

#include <deque>
#include <vector>

#include "src/gpu/check.h"
#include "src/kernel.h"

namespace gpu {

// A mark in the GPU's queue, stamped with the time at which the GPU reaches it.
class Event {
 public:
  Event() { check(cudaEventCreate(&event_), "creating an event"); }
  ~Event() { cudaEventDestroy(event_); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  void record() { check(cudaEventRecord(event_), "recording an event"); }

  double seconds_after(const Event& earlier) const {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, earlier.event_, event_), "reading an event");
    return milliseconds / 1e3;
  }

 private:
  cudaEvent_t event_{};
};

// Times a run of queued steps, and reads the times only when all are done.
class Stopwatch {
 public:
  template <typename Step>
  void time(Step queue_step) {
    while (events_.size() < used_ + 2) events_.emplace_back();
    events_[used_++].record();
    queue_step();
    events_[used_++].record();
  }

  std::vector<double> finish() {
    wait_for_kernels();
    std::vector<double> seconds;
    for (std::size_t i = 0; i < used_; i += 2) {
      seconds.push_back(events_[i + 1].seconds_after(events_[i]));
    }
    used_ = 0;
    return seconds;
  }

 private:
  std::deque<Event> events_;
  std::size_t used_ = 0;
};

}  // namespace gpu
