#include "src/emulator/runtime/grid.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "src/common/process.h"
#include "src/emulator/access.h"
#include "src/emulator/runtime/calls.h"
#include "src/emulator/runtime/store_checks.h"
#include "src/emulator/scheduler.h"

namespace emulator::runtime {
namespace {

constexpr double ACCESSES_TO_START_A_THREAD = 4;
constexpr std::uint64_t THREADS_WORTH_SHARING = 2048;

// The CPU threads beside the one that launches. They last, since their fibers cannot move.
class Helpers {
 public:
  Helpers() : count_(std::min<int>(static_cast<int>(core_count()), MOST_WORKERS) - 1) {
    for (int worker = 1; worker <= count_; ++worker)
      std::thread([this, worker] { serve(worker); }).detach();
  }

  // Calls it on every worker, the calling thread being worker 0. It must not throw.
  void run(const std::function<void(int worker)>& task) {
    std::unique_lock lock(mutex_);
    task_ = &task;
    busy_ = count_;
    ++round_;
    lock.unlock();
    changed_.notify_all();
    task(0);
    lock.lock();
    changed_.wait(lock, [&] { return busy_ == 0; });
  }

 private:
  [[noreturn]] void serve(int worker) {
    in_call = true;
    std::unique_lock lock(mutex_);
    for (std::uint64_t done = 0;; ++done) {
      changed_.wait(lock, [&] { return round_ > done; });
      lock.unlock();
      (*task_)(worker);
      lock.lock();
      if (--busy_ == 0) changed_.notify_all();
    }
  }

  int count_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void(int)>* task_ = nullptr;
  int busy_ = 0;
  std::uint64_t round_ = 0;
};

struct FootprintTaker : Observer {
  explicit FootprintTaker(Footprint* footprint) : footprint(footprint) {}

  void access(const Access& access) override {
    if (access.array.space != Space::global) return;
    const Use use = access.kind == AccessKind::atomic ? Use::atomic
                    : access.is_store                 ? Use::write
                                                      : Use::read;
    footprint->add(access.array.start + access.offset, access.width, use);
  }

  Footprint* footprint;
};

// Blocks start in their order, so that one may wait for an earlier one.
class GridRun {
 public:
  explicit GridRun(const GridJob& job)
      : job_(job), launch_(job.plan), count_(block_count(job.plan.grid)) {}

  GridOutcome run() {
    while (next_ < count_ && job_.sample > 0 &&
           (next_ == 0 || cost_of_a_block() * static_cast<double>(count_) <= job_.allowance))
      check_next();
    if (next_ < count_ && job_.sample > 0) {
      const double least = cost_of_a_block() > job_.allowance ? 2 : 4;
      const double wanted = std::max(least, job_.sample / cost_of_a_block());
      for (const std::uint64_t chosen :
           blocks_to_check(job_.plan.grid, static_cast<std::uint64_t>(wanted))) {
        if (chosen < next_) continue;
        run_unchecked_until(chosen);
        check_next();
      }
    }
    run_unchecked_until(count_);
    launch_.finish();
    return {checked_, checked_ > 0 ? cost_of_a_block() * static_cast<double>(checked_) : 0};
  }

 private:
  double cost_of_a_block() const {
    return static_cast<double>(launch_.accesses()) / static_cast<double>(checked_) +
           ACCESSES_TO_START_A_THREAD * static_cast<double>(block_count(job_.plan.block));
  }

  void tell_progress(std::uint64_t done) const {
    job_.on_progress(static_cast<double>(done) / static_cast<double>(count_));
  }

  void check_next() {
    launch_.check_block(block_numbered(next_++, job_.plan.grid), job_.traced);
    ++checked_;
    tell_progress(next_);
  }

  void run_unchecked_until(std::uint64_t end) {
    if (next_ == end) return;
    const std::uint64_t first = std::exchange(next_, end);
    std::atomic<std::uint64_t> unclaimed = first + 1;
    std::mutex mutex;
    std::exception_ptr failure;
    const auto work = [&](int worker) {
      Footprint own;
      std::exception_ptr thrown;
      try {
        const StoreChecks checks(job_.footprint != nullptr ? &own : nullptr);
        run_share(worker, worker == 0 ? first : unclaimed++, end, unclaimed);
      } catch (...) {
        thrown = std::current_exception();
        unclaimed = end;
      }
      const std::lock_guard lock(mutex);
      if (!failure) failure = thrown;
      if (job_.footprint != nullptr) job_.footprint->add(own);
    };
    if (end - first > 1 && (end - first) * block_count(job_.plan.block) >= THREADS_WORTH_SHARING) {
      lasting<Helpers>().run(work);
    } else {
      work(0);
    }
    if (failure) std::rethrow_exception(failure);
  }

  void run_share(int worker, std::uint64_t block, std::uint64_t end,
                 std::atomic<std::uint64_t>& unclaimed) {
    std::optional<Scheduler> own;
    for (; block < end; block = unclaimed++) {
      if (worker == 0) {
        launch_.run_unchecked(block_numbered(block, job_.plan.grid), job_.quick);
        tell_progress(block);
        continue;
      }
      if (!own) own.emplace(job_.plan, worker);
      own->run_block(block_numbered(block, job_.plan.grid), job_.quick, nullptr);
    }
  }

  const GridJob& job_;
  Launch launch_;
  std::uint64_t count_, next_ = 0, checked_ = 0;
};

}  // namespace

GridOutcome run_grid(GridJob job) {
  FootprintTaker taker(job.footprint);
  if (job.footprint != nullptr) job.plan.observer = &taker;
  return GridRun(job).run();
}

}  // namespace emulator::runtime
