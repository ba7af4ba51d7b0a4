// Runs built programs on fresh matrices, and judges each run from outside its process.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "homework/driver/matrix.h"
#include "homework/grader/builder.h"
#include "homework/grader/run.h"

namespace homework {

class Session;

class Runner {
 public:
  // With `keeps_all` the matrices of each size are made once, and stay in memory.
  Runner(const Sandbox& sandbox, std::uint64_t seed, bool keeps_all)
      : sandbox_(sandbox), seed_(seed), keeps_all_(keeps_all) {}

  // These throw Mishap if the machine kills the run twice.
  Run run(const Built& built, int n, double time_limit);

  // One process for all the sizes, for as long as `go_on` says so and the runs are right.
  std::vector<Run> run_each(const Built& built, const std::vector<int>& sizes, double time_limit,
                            bool (*go_on)(int n, const Run& run) = nullptr);

  // On the emulator: only the host code runs, and its calls are tested against CUDA's limits.
  Run test_limits(const Built& built, int n);

  // The program's GPU, without a call of its solution.
  Gpu find_gpu(const Built& built) const;

  void prepare(int n) { problem(n); }
  std::uint64_t seed() const { return seed_; }

 private:
  std::shared_ptr<const Problem> problem(int n);
  Job job_for(const Built& built, int largest, double time_limit) const;
  bool multiply(Session& session, const Built& built, int n, Run& run);

  const Sandbox& sandbox_;
  std::uint64_t seed_;
  bool keeps_all_;
  std::mutex mutex_;
  std::map<int, std::shared_ptr<const Problem>> problems_;
};

}  // namespace homework
