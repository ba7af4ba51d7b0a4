#include "src/data/series.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/common/text.h"
#include "src/data/file_name.h"
#include "src/product/kernel_table.h"

namespace data {

std::string Series::operator[](const std::string& key) const {
  const auto found = header.find(key);
  return found == header.end() ? "unknown" : found->second;
}

bool Series::known(const std::string& key) const {
  const std::string value = (*this)[key];
  return !value.empty() && value != "unknown" && value != "none";
}

int Series::block() const { return whole_number((*this)["block"]).value_or(AUTO_BLOCK); }
int Series::pad() const { return whole_number((*this)["pad"]).value_or(1); }
int Series::multiprocessors() const { return whole_number((*this)["multiprocessors"]).value_or(0); }

std::string Series::name() const {
  const std::string word =
      replaced(replaced(capitalised(kernel()), "Cublaslt", "cuBLASLt"), "Cublas", "cuBLAS");
  return block() == AUTO_BLOCK ? word : word + "/" + std::to_string(block());
}

const Point* Series::at(int n) const {
  const auto found = std::partition_point(points.begin(), points.end(),
                                          [n](const Point& point) { return point.n < n; });
  return found != points.end() && found->n == n ? &*found : nullptr;
}

bool Series::spans_its_range() const {
  std::vector<long long> range;
  for (const std::string& part : split((*this)["range"], ':'))
    range.push_back(whole_number(part).value_or(0));
  if (range.size() < 2 || range[0] == 0) return true;  // it is somebody's remark
  const long long step = range.size() > 2 ? std::max(range[2], 1LL) : 1;
  return points.front().n <= range[0] && range[1] - points.back().n < step;
}

double Series::median_gflops() const {
  const bool takes_all = !has_steady_points();
  std::vector<double> values;
  for (const Point& point : points) {
    if (takes_all || !point.noisy) values.push_back(point.gflops());
  }
  return median(values);
}

bool Series::has_steady_points() const {
  return std::any_of(points.begin(), points.end(), [](const Point& point) { return !point.noisy; });
}

bool Series::is_lab_kernel() const {
  return !is_one_of(kernel(), "uncoalesced naive registers warps tuned tensor cublas cublaslt");
}

bool Series::operator<(const Series& other) const {
  const auto rank = [](const Series& series) {
    // The student's kernel stands beside the two that it is held against.
    const bool is_yours = series.kernel() == "yours";
    const Kernel* row = find_kernel(is_yours ? "shared" : series.kernel());
    const size_t place = row != nullptr ? row - kernel_table().data() : kernel_table().size();
    return std::tuple(place, series.kernel(), series.block());
  };
  return rank(*this) < rank(other);
}

double speed_ratio(const Series& series, const Series& other) {
  double sum = 0;
  int count = 0;
  for (const Point& point : series.points) {
    const Point* rival = other.at(point.n);
    if (rival == nullptr || rival->noisy || point.noisy) continue;
    sum += std::log(rival->seconds / point.seconds);
    count++;
  }
  return count > 0 ? std::exp(sum / count) : 0;
}

Gap judge_gap(const Point& a, const Point& b, bool emulated) {
  if (a.noisy || b.noisy) return Gap::noisy;
  const double gap = std::max(a.seconds, b.seconds) / std::min(a.seconds, b.seconds) - 1;
  const std::optional<double> spread = ratio_spread(a, b, emulated);
  if (!spread) return gap > LEAST_GAP_OF_SINGLE_TIMINGS ? Gap::beyond_noise : Gap::noise_unknown;
  return gap > LEAST_GAP && gap > LEAST_GAP_IN_SPREADS * *spread ? Gap::beyond_noise
                                                                 : Gap::within_noise;
}

const char* name_of(Gap gap) {
  constexpr const char* NAMES[] = {"beyond-noise", "within-noise", "noisy", "noise-unknown"};
  return NAMES[static_cast<int>(gap)];
}

std::optional<double> ratio_spread(const Point& a, const Point& b, bool emulated) {
  if (emulated || !a.spread || !b.spread) return {};
  return std::hypot(*a.spread, *b.spread);
}

PointState point_state(const Series& series, size_t index) {
  constexpr size_t REACH = 20;
  const std::vector<Point>& points = series.points;
  const Point& point = points[index];
  if (!point.noisy) return PointState::steady;
  double from_above = 0;
  double from_below = 0;
  for (size_t step = REACH; step > 0; step--) {  // the nearest steady point has the last word
    if (index + step < points.size() && !points[index + step].noisy) {
      from_above = points[index + step].seconds;
    }
    if (step <= index && !points[index - step].noisy) {
      const Point& below = points[index - step];
      from_below = below.seconds * std::pow(1.0 * point.n / below.n, 3);
    }
  }
  const double allowed = std::max(from_above, from_below);
  return allowed > 0 && point.seconds > 2 * allowed ? PointState::off_scale : PointState::noisy;
}

std::string rounded(double value) {
  if (value < 999.5) return format("%.3g", value);
  std::string text = format("%.0f", std::stod(format("%.3g", value)));
  for (int at = static_cast<int>(text.size()) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

std::string percent(double fraction) {
  const double size = std::abs(fraction);
  return format("%.*f%%", size < 0.001 ? 2 : size < 0.0995 ? 1 : 0, 100 * size);
}

}  // namespace data
