// The run itself: for each size, check every kernel and then time those that are right.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/checking/checking.h"
#include "src/harness/lab.h"
#include "src/harness/plan.h"
#include "src/harness/sampling.h"

namespace harness {

// One kernel at one size.
struct Result {
  std::size_t kernel;  // its place in the plan
  Shape shape;
  checking::Verdict verdict;
  std::optional<Timing> timing;   // none for a wrong product, or with --check-only
  std::optional<TripTimes> trip;  // through matmul.cu, in a report of one size on a GPU
};

// Receives results as they come.
class Printer {
 public:
  virtual ~Printer() = default;
  virtual void start() = 0;
  // Every kernel at one size.
  virtual void size_done(const std::vector<Result>& results) = 0;
  // A result given earlier has been measured again, or marked noisy.
  virtual void revised(const Result& result) = 0;
  virtual void finish(const std::vector<Result>& results, checking::Matrices& matrices) = 0;
};

// Gives whether every product was right.
bool run_sweep(const Plan& plan, checking::Device& device, Printer& printer);

}  // namespace harness
