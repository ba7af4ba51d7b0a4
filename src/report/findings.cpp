#include "src/report/findings.h"

#include <algorithm>
#include <cmath>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/model/model.h"

namespace {

void add_padding_findings(const Device& padded, const Device& twin, Findings& findings) {
  for (const Series& series : padded.series) {
    const Series* plain = twin.find(series.name());
    const double ratio = plain != nullptr ? speed_ratio(*plain, series) : 0;
    if (ratio == 0 || ripple_of(series) == 0 || ripple_of(*plain) == 0) continue;
    findings.push_back(
        {"padding",
         "Padding takes " + series.name() + "'s ripple from " + percent(ripple_of(*plain)) +
             " to " + percent(ripple_of(series)) + " between neighbouring sizes, and " +
             (std::abs(ratio - 1) < 0.01 ? "leaves its mean time within 1%."
                                         : "its mean time " + rises_or_falls(ratio - 1) + ".")});
  }
}

void add_noise_findings(const Device& device, Findings& findings) {
  std::vector<std::string> places;
  for (const Series& series : device.series) {
    std::vector<int> sizes;
    for (const Point& point : series.points) {
      if (point.noisy) sizes.push_back(point.n);
    }
    if (!sizes.empty()) places.push_back(series.name() + " at " + some_of(sizes));
  }
  if (!places.empty())
    findings.push_back({"noise", "Noise, not tile effects: " + joined(places, "; ") + "."});
  if (device.series[0].points[0].spread) return;
  findings.push_back({"noise",
                      "These files record no spread. A time from one launch can be 20% off, so "
                      "read little into any one point."});
}

std::string speed_text(const Series& series) {
  return rounded(series.median_gflops()) +
         (series["type"] == "int" ? " billion operations a second" : " GFLOP/s");
}

std::string relative_text(const Series& series, const Series* other) {
  const double ratio = other != nullptr && other != &series ? speed_ratio(series, *other) : 0;
  return ratio > 0 ? ", " + rounded(ratio) + "× " + other->name() + "'s speed" : "";
}

void add_speed_findings(const Device& device, Findings& findings) {
  std::vector<std::string> gains;
  for (const Series& series : device.series) {
    const Series* global =
        series.kernel() == "shared" ? device.find("Global/" + series["block"]) : nullptr;
    const double ratio = global != nullptr ? speed_ratio(series, *global) : 0;
    if (ratio > 0) gains.push_back(format("%.2f× at block %d", ratio, series.block()));
  }
  if (!gains.empty())
    findings.push_back({"speed", "Shared's speed over Global's is " + joined(gains, ", ") + "."});
  const Series* best = device.fastest_lab_series();
  if (best != nullptr) {
    findings.push_back(
        {"speed", "The fastest lab kernel is " + best->name() + ", at " + speed_text(*best) + "."});
  }
  for (const Series& series : device.series) {
    if (series.is_lab_kernel()) continue;
    findings.push_back({"speed", series.name() + " runs at " + speed_text(series) +
                                     relative_text(series, best) +
                                     relative_text(series, device.find("cuBLAS")) + "."});
  }
}

void add_model_finding(const Device& device, Findings& findings) {
  std::vector<std::string> poor;
  double worst = -1;
  for (const Series& series : device.series) {
    if (!why_not_modelled(series).empty() || !why_not_explored(series).empty()) continue;
    const Errors errors = Model(series).errors;
    worst = std::max(worst, errors.worst);
    if (!errors.good())
      poor.push_back(series.name() + " (worst error " + percent(errors.worst) + ")");
  }
  if (!poor.empty()) {
    findings.push_back({"noise", "The model fits poorly here: " + joined(poor, ", ") +
                                     ". Do not trust its causes for those curves."});
  } else if (worst >= 0) {
    findings.push_back({"speed", "Fitted to each curve, the model is within " + percent(worst) +
                                     " of every steady point."});
  }
}

}  // namespace

std::string rises_or_falls(double fraction) {
  return (fraction < 0 ? "falls " : "rises ") + percent(fraction);
}

std::string some_of(const std::vector<int>& sizes) {
  constexpr std::size_t MOST = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(sizes.size(), MOST); ++i)
    text += format(i > 0 ? ", %d" : "%d", sizes[i]);
  return sizes.size() > MOST ? text + format(" and %zu more", sizes.size() - MOST) : text;
}

Findings findings_of(const Device& device, const Devices& all) {
  if (device.emulated()) {
    return {
        {"noise",
         "These kernels were emulated on a CPU, one launch a point. Their products were checked, "
         "but their times say nothing about any GPU. The explorer's counts do hold for a GPU."}};
  }
  Findings findings;
  const Device* twin = unpadded_twin(device, all);
  if (twin != nullptr) add_padding_findings(device, *twin, findings);
  const int first = findings.size();
  for (const Series& series : device.series) add_curve_findings(series, findings);
  std::stable_sort(
      findings.begin() + first, findings.end(),
      [](const Finding& a, const Finding& b) { return std::abs(a.effect) > std::abs(b.effect); });
  add_noise_findings(device, findings);
  add_speed_findings(device, findings);
  if (twin == nullptr) add_model_finding(device, findings);
  return findings;
}
