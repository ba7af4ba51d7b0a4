#include "homework/grader/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace homework {

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 std::size_t at_once) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min(count, at_once));
  for (auto& worker : workers) worker = std::async(std::launch::async, take_turns);
  for (auto& worker : workers) worker.get();
}

}  // namespace homework
