#include "src/model/judge.h"

#include <algorithm>
#include <cmath>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/model/counts.h"
#include "src/model/model.h"

namespace model {
namespace {

// Relative errors.
struct Misses {
  std::vector<double> by_model, by_cube;
};

// The a that gives a * n^3 the least squared relative error.
double cubic_cost(const data::Series& series) {
  double sum = 0;
  double squares = 0;
  for (const data::Point& point : series.points) {
    const double rate = point.noisy ? 0 : std::pow(point.n, 3) / point.seconds;
    sum += rate;
    squares += rate * rate;
  }
  return sum / squares;
}

// ncu prints a row for each launch and metric, with the value last and its thousands marked.
std::vector<double> metric_of(const std::string& profile, const std::string& kernel,
                              const char* metric) {
  std::vector<double> values;
  for (const std::string& row : lines_of(profile)) {
    if (!contains(row, "multiply_" + kernel + "<") || !contains(row, metric)) continue;
    values.push_back(std::atof(replaced(row.substr(row.rfind(",\"") + 2), ",", "").c_str()));
  }
  return values;
}

}  // namespace

void judge_model(ModelTrial& trial, const data::Series& fitted,
                 const std::vector<data::Series>& windows) {
  const Model model(fitted);
  const double cubic = cubic_cost(fitted);
  const auto add_row = [&](const std::string& sizes, const Misses& misses) {
    const Errors ours = summary_of(misses.by_model);
    const Errors cube = summary_of(misses.by_cube);
    trial.text +=
        format("%-28s %-10s %6.1f%% %6.1f%% %6.1f%% %6.1f%%%s\n", base_name(fitted.path).c_str(),
               sizes.c_str(), 100 * ours.median, 100 * ours.worst, 100 * cube.median,
               100 * cube.worst, ours.good() ? "" : "  poor");
    trial.passed &= ours.good();
    ++trial.rows;
  };
  const int rows_before = trial.rows;
  Misses all;
  for (const data::Series& window : windows) {
    const int slice = window.known("slice") ? window.multiprocessors() : 0;
    const double share = slice > 0 ? 1.0 * slice / fitted.multiprocessors() : 1;
    Misses own;
    std::vector<int> sizes;
    for (const auto& point : window.points) {
      if (point.noisy) continue;
      sizes.push_back(point.n);
      for (Misses* misses : {&own, &all}) {
        misses->by_model.push_back(model.at(point.n, slice).seconds / point.seconds - 1);
        misses->by_cube.push_back(cubic * std::pow(point.n, 3) / share / point.seconds - 1);
      }
    }
    if (sizes.empty()) continue;
    add_row(slice > 0 ? format("slice%d", slice) : format("%d:%d", sizes.front(), sizes.back()),
            own);
  }
  if (trial.rows > rows_before + 1) add_row("all", all);
}

void judge_sectors(ModelTrial& trial, const data::Series& run, const std::string& profile) {
  const std::vector<double> sectors = metric_of(profile, run.kernel(), "t_sectors");
  const std::vector<double> requests = metric_of(profile, run.kernel(), "t_requests");
  const std::size_t launches = sectors.size() / run.points.size();  // a size's check has several
  for (std::size_t i = 0; i < run.points.size(); ++i) {
    const int n = run.points[i].n;
    const std::string name = format("%-12s %5s %6d", run.kernel().c_str(), run["block"].c_str(), n);
    const std::size_t last = (i + 1) * launches - 1;
    if (launches * run.points.size() != sectors.size() || last >= requests.size() ||
        requests[last] == 0) {
      throw RunError("ncu gave no count for " + name);
    }
    const explain::Tally loads = counts_at(run, n).traffic.global_loads;
    const double traced = loads.per_request(loads.sectors);
    const double profiled = sectors[last] / requests[last];
    const double difference = traced / profiled - 1;
    trial.text +=
        format("%s %9.4f %9.4f %+9.3f%%\n", name.c_str(), traced, profiled, 100 * difference);
    trial.worst = std::max(trial.worst, std::abs(difference));
    trial.passed = trial.worst <= SECTOR_TOLERANCE;
    ++trial.rows;
  }
}

}  // namespace model
