#include "src/emulator/emulator.h"

#include "src/emulator/checker.h"
#include "src/emulator/launch_limits.h"
#include "src/emulator/scheduler.h"

namespace emulator {

Launch::Launch(const LaunchPlan& plan)
    : plan_(plan),
      checker_(std::make_unique<Checker>(plan)),
      scheduler_(std::make_unique<Scheduler>(plan, /*worker=*/0)) {}

Launch::~Launch() = default;

void Launch::check_block(Index block, const ThreadBody& body) {
  try {
    scheduler_->run_block(block, body, checker_.get());
  } catch (const RunError& fault) {
    checker_->throw_earlier_faults(fault.what());
    throw;
  }
}

void Launch::run_unchecked(Index block, const ThreadBody& body) {
  checker_->ordering().skip_block();
  scheduler_->run_block(block, body, nullptr);
}

void Launch::finish() {
  checker_->throw_earlier_faults("");
  if (!plan_.bounds_only) checker_->throw_doubt();
}

std::uint64_t Launch::accesses() const { return checker_->accesses(); }

std::uint64_t block_count(Extent grid) { return std::uint64_t{grid.x} * grid.y * grid.z; }

Index block_numbered(std::uint64_t number, Extent grid) {
  return {static_cast<unsigned>(number % grid.x), static_cast<unsigned>(number / grid.x % grid.y),
          static_cast<unsigned>(number / grid.x / grid.y)};
}

void emulate(const LaunchPlan& plan, const ThreadBody& body) {
  check_limits(plan);
  Launch launch(plan);
  if (plan.only_block) launch.check_block(*plan.only_block, body);
  for (std::uint64_t number = 0; !plan.only_block && number < block_count(plan.grid); ++number) {
    launch.check_block(block_numbered(number, plan.grid), body);
  }
  launch.finish();
}

void emulate(Extent grid, Extent block, const ThreadBody& body) {
  emulate(LaunchPlan{grid, block}, body);
}

}  // namespace emulator
