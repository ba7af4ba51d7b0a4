#include "src/data/compare.h"

#include <algorithm>
#include <cmath>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace data {
namespace {

std::vector<int> shared_sizes(const std::vector<Series>& all) {
  std::vector<int> sizes;
  for (const Point& point : all[0].points) {
    const auto has_size = [&](const Series& series) { return series.at(point.n) != nullptr; };
    if (std::all_of(all.begin(), all.end(), has_size)) sizes.push_back(point.n);
  }
  if (!sizes.empty()) return sizes;
  std::string message = "no size is in every file. Collect them with the same --range.";
  for (const Series& series : all) {
    message += format("\n%s has %d to %d", series.path.c_str(), series.points.front().n,
                      series.points.back().n);
  }
  throw RunError(message);
}

}  // namespace

std::string comparison_table(const std::vector<Series>& all) {
  const Series& first = all[0];
  for (const Series& series : all) {
    if (series.emulated() == first.emulated()) continue;
    throw UsageError((series.emulated() ? series : first).path +
                     " was emulated on a CPU, so its times cannot be compared with a GPU's.");
  }
  const std::vector<int> sizes = shared_sizes(all);
  std::string files, summaries;
  std::vector<std::string> rows = {format("%-6s %12s", "# n", "seconds-1")};
  for (const int n : sizes) rows.push_back(format("%-6d %12.6e", n, first.at(n)->seconds));

  for (size_t number = 1; number <= all.size(); number++) {
    const Series& series = all[number - 1];
    const size_t left_out = series.points.size() - sizes.size();
    files +=
        format("# %zu: %s%s", number, series.path.c_str(), series.emulated() ? " (emulated)" : "");
    files += left_out > 0 ? format(" (left out: %zu of its sizes)\n", left_out) : "\n";
    if (number == 1) continue;

    const auto numbered = [number](const char* word) { return format("%s-%zu", word, number); };
    rows[0] += format("  %12s %8s %-13s", numbered("seconds").c_str(), numbered("ratio").c_str(),
                      numbered("gap").c_str());
    int steady = 0;
    int beyond = 0;
    double log_sum = 0;
    for (size_t i = 0; i < sizes.size(); i++) {
      const Point& base = *first.at(sizes[i]);
      const Point& point = *series.at(sizes[i]);
      const Gap gap = judge_gap(base, point, first.emulated());
      rows[i + 1] += format("  %12.6e %#8.4g %-13s", point.seconds, point.seconds / base.seconds,
                            name_of(gap));
      if (gap == Gap::noisy) continue;
      steady++;
      beyond += gap == Gap::beyond_noise;
      log_sum += std::log(point.seconds / base.seconds);
    }
    summaries += steady == 0 ? format("# %zu: no size is steady in both it and 1.\n", number)
                             : format(
                                   "# %zu takes %#.4g times as long as 1 (geometric mean of %d "
                                   "steady sizes; %d differ by more than noise).\n",
                                   number, std::exp(log_sum / steady), steady, beyond);
  }
  for (std::string& row : rows) row = trimmed(row);
  return files + joined(rows, "\n") + "\n" + summaries;
}

}  // namespace data
