#include "src/model/fit.h"

#include <algorithm>

#include "src/common/statistics.h"

namespace model {
namespace {

// Pulls each cost gently to 0, which settles a factor that never varies, or that mirrors another.
constexpr double PULL = 0.01;

constexpr int UNKNOWNS = FACTORS + 1;  // the last is the base
using Row = std::array<double, UNKNOWNS>;

// The x that brings each row's product with it nearest to 1, by the normal equations.
Row least_squares(const std::vector<Row>& rows) {
  std::array<Row, UNKNOWNS> left{};
  Row x{};
  for (int i = 0; i < UNKNOWNS; ++i) {
    if (i < FACTORS) left[i][i] = PULL * PULL;
    for (const Row& row : rows) {
      for (int j = 0; j < UNKNOWNS; ++j) left[i][j] += row[i] * row[j];
      x[i] += row[i];
    }
  }
  for (int pivot = 0; pivot < UNKNOWNS; ++pivot) {
    for (int i = 0; i < UNKNOWNS; ++i) {
      const double times = i == pivot ? 0 : left[i][pivot] / left[pivot][pivot];
      for (int j = 0; j < UNKNOWNS; ++j) left[i][j] -= times * left[pivot][j];
      x[i] -= times * x[pivot];
    }
  }
  for (int i = 0; i < UNKNOWNS; ++i) x[i] /= left[i][i];
  return x;
}

}  // namespace

Costs fit_costs(const std::vector<Observation>& observations) {
  Costs costs{0, {}, observations.front().factors};
  std::vector<double> observed;
  for (const auto& [factors, cost] : observations) {
    for (int i = 0; i < FACTORS; ++i) costs.least[i] = std::min(costs.least[i], factors[i]);
    observed.push_back(cost);
  }
  const double unit = median(observed);  // so that the pull is the same on a card of any speed
  std::vector<Row> rows;
  for (const auto& [factors, cost] : observations) {
    Row& row = rows.emplace_back();
    for (int i = 0; i < FACTORS; ++i) row[i] = (factors[i] - costs.least[i]) * unit / cost;
    row[FACTORS] = unit / cost;
  }

  // The most negative factor is dropped until none is left.
  Row x = least_squares(rows);
  const auto lowest = [&] { return std::min_element(x.begin(), x.begin() + FACTORS) - x.begin(); };
  for (auto i = lowest(); x[i] < 0; i = lowest()) {
    for (Row& row : rows) row[i] = 0;
    x = least_squares(rows);
  }
  for (int i = 0; i < FACTORS; ++i) costs.each[i] = x[i] * unit;
  costs.base = x[FACTORS] * unit;
  return costs;
}

}  // namespace model
