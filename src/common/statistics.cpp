#include "src/common/statistics.h"

#include <algorithm>
#include <cmath>

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double relative_spread(const std::vector<double>& values) {
  constexpr double DEVIATIONS_PER_MAD = 1.4826;  // for a normal distribution
  const double middle = median(values);
  std::vector<double> deviations = values;
  for (double& value : deviations) value = std::abs(value - middle);
  return DEVIATIONS_PER_MAD * median(deviations) / middle;
}
