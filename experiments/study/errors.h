// What the study's two comparisons share.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/common/text.h"

using Row = std::vector<std::string>;

// Without the heading.
inline std::vector<Row> rows_of(const std::string& path) {
  std::vector<Row> rows;
  for (const std::string& line : lines_of(read_file(path))) {
    if (!line.empty()) rows.push_back(words_of(line, ","));
  }
  return {rows.begin() + 1, rows.end()};
}

// Relative, with their signs.
struct Errors {
  std::vector<double> values;

  void add(double ours, double measured) { values.push_back(ours / measured - 1); }
  void add(const Errors& more) {
    values.insert(values.end(), more.values.begin(), more.values.end());
  }

  double worst() const {
    double worst = 0;
    for (const double value : values) worst = std::abs(value) > std::abs(worst) ? value : worst;
    return worst;
  }

  std::string median_and_worst() const {
    if (values.empty()) return "-";
    std::vector<double> sizes;
    for (const double value : values) sizes.push_back(std::abs(value));
    return format("%5.1f%% %+6.1f%%", 100 * median(sizes), 100 * worst());
  }
};
