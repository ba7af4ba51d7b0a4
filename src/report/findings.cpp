#include "src/report/findings.h"

#include <algorithm>
#include <cmath>

#include "src/common/format.h"
#include "src/common/sorting.h"
#include "src/common/text.h"
#include "src/model/counts.h"
#include "src/model/timed_kernel.h"
#include "src/profile/causes.h"
#include "src/report/curve_findings.h"
#include "src/report/wording.h"

namespace report {
namespace {

void add_noise_findings(const data::Device& device, Findings& findings) {
  std::vector<std::string> places;
  for (const data::Series& series : device.series) {
    std::vector<int> sizes;
    for (const data::Point& point : series.points) {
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

std::string speed_text(const data::Series& series) {
  return data::rounded(series.median_gflops()) +
         (series["type"] == "int" ? " billion operations a second" : " GFLOP/s");
}

std::string relative_text(const data::Series& series, const data::Series* other) {
  const double ratio = other != nullptr && other != &series ? data::speed_ratio(series, *other) : 0;
  return ratio > 0 ? ", " + data::rounded(ratio) + "× " + other->name() + "'s speed" : "";
}

// The fastest of the series that `counts` accepts, or null.
template <typename Test>
const data::Series* fastest_of(const data::Device& device, const Test& counts) {
  const data::Series* best = nullptr;
  for (const data::Series& series : device.series) {
    if (!counts(series) || !series.has_steady_points()) continue;
    if (best == nullptr || series.median_gflops() > best->median_gflops()) best = &series;
  }
  return best;
}

void add_speed_findings(const data::Device& device, Findings& findings) {
  std::vector<std::string> gains;
  for (const data::Series& series : device.series) {
    const data::Series* global =
        series.kernel() == "shared" ? device.find("Global/" + series["block"]) : nullptr;
    const double ratio = global != nullptr ? data::speed_ratio(series, *global) : 0;
    if (ratio > 0) gains.push_back(format("%.2f× at block %d", ratio, series.block()));
  }
  if (!gains.empty())
    findings.push_back({"speed", "Shared's speed over Global's is " + listed(gains) + "."});
  for (const data::Series& series : device.series) {
    if (series.is_lab_kernel() || !series.has_steady_points()) continue;
    findings.push_back({"speed", series.name() + " runs at " + speed_text(series) +
                                     relative_text(series, device.fastest_lab_series()) +
                                     relative_text(series, device.find("cuBLAS")) + "."});
  }
}

void add_model_finding(const data::Device& device, const data::Devices& all, Findings& findings) {
  std::vector<std::string> poor;
  double worst = -1;
  for (const data::Series& series : device.series) {
    if (!gets_model(series, device, all)) continue;
    const model::Errors errors = model::Model(series).errors;
    worst = std::max(worst, errors.worst);
    if (!errors.good())
      poor.push_back(series.name() + " (worst error " + data::percent(errors.worst) + ")");
  }
  if (!poor.empty()) {
    findings.push_back({"noise", "The model fits poorly here: " + listed(poor) +
                                     ". Do not trust its causes for those curves."});
  } else if (worst >= 0) {
    findings.push_back({"speed", "Fitted to each curve, the model is within " +
                                     data::percent(worst) + " of every steady point."});
  }
}

// The ladder's rungs that cannot be traced choose their own tiles, so no step of theirs is known.
bool is_searched(const data::Series& series) {
  return series.is_lab_kernel() || why_not_explored(series).empty();
}

Finding no_surprise(const data::Device& device) {
  std::vector<std::string> left_out;
  for (const data::Series& series : device.series) {
    if (!is_searched(series)) left_out.push_back(series.name());
  }
  const std::string note = "Steps, spikes and dips are not looked for in " + listed(left_out) + ".";
  if (left_out.size() == device.series.size()) return {"speed", note};
  return {"speed",
          "No step, spike or dip between neighbouring sizes stands clear of the noise. Only sizes "
          "under 0.7% apart can show one." +
              (left_out.empty() ? "" : " " + note)};
}

Finding answer(const std::string& heading, Finding finding) {
  finding.heading = heading;
  return finding;
}

// A sweep checks what it times, and nothing that was written later.
Finding emulated_answer(const data::Device& device) {
  std::vector<std::string> unchecked;
  for (const data::Series& series : device.series) {
    if (model::timed_kernel(series).version != model::Version::current)
      unchecked.push_back(series.name());
  }
  std::string text =
      "These kernels were emulated on a CPU, one launch a point, so their times say nothing about "
      "any GPU. The explorer's counts do hold for a GPU. ";
  if (unchecked.empty()) {
    text += "Their products were checked.";
  } else {
    text +=
        "This sweep does not show that the present source of " + listed(unchecked) + " is right.";
  }
  return answer("These times are not a GPU's", {"noise", text});
}

Finding fastest_answer(const data::Device& device) {
  const data::Series* fastest = fastest_of(device, [](const data::Series&) { return true; });
  if (fastest == nullptr) {
    return answer("No kernel can be called fastest",
                  {"noise", "Every time is noisy. Collect again when the GPU is idle."});
  }
  const data::Series& overall = *fastest;
  const data::Series* lab = device.fastest_lab_series();
  const data::Series& best = lab != nullptr ? *lab : overall;
  const std::string how = best.kernel() == "shared"   ? "works from shared memory, and "
                          : best.kernel() == "global" ? "reads global memory directly, and "
                                                      : "";
  std::string text = "It " + how +
                     (best.block() == data::AUTO_BLOCK
                          ? ""
                          : format("with %d×%d blocks ", best.block(), best.block())) +
                     "runs at " + speed_text(best) +
                     relative_text(best, fastest_of(device,
                                                    [&](const data::Series& other) {
                                                      return other.is_lab_kernel() &&
                                                             other.kernel() != best.kernel();
                                                    })) +
                     ".";
  if (&overall != &best)
    text += " Fastest of all is " + overall.name() + relative_text(overall, &best) + ".";
  return answer((&overall == &best ? "Fastest kernel: " : "Fastest lab kernel: ") + best.name(),
                {"speed", text});
}

}  // namespace

bool gets_model(const data::Series& series, const data::Device& device, const data::Devices& all) {
  return model::why_not_modelled(series).empty() && why_not_explored(series).empty() &&
         data::unpadded_twin(device, all) == nullptr;
}

std::string verdict_on(const model::Model& model) {
  return (model.errors.good() ? "Fitted to this sweep."
                              : "A poor fit: do not trust these causes on this card.") +
         (" Median error " + data::percent(model.errors.median)) + ", worst " +
         data::percent(model.errors.worst) + ".";
}

Findings findings_of(const data::Device& device, const data::Devices& all) {
  if (device.emulated()) return {};
  Findings findings;
  for (const data::Series& series : device.series) {
    if (is_searched(series)) add_curve_findings(SweepShape(series), findings);
  }
  sort_stably(findings, [](const Finding& a, const Finding& b) {
    return std::abs(a.effect) > std::abs(b.effect);
  });
  add_noise_findings(device, findings);
  add_speed_findings(device, findings);
  add_model_finding(device, all, findings);
  if (device.is_published()) {
    findings.push_back({"speed", "These are others' times, of their own kernels. Source: " +
                                     device.series[0]["credit"] + "."});
  } else if (const int capability = model::capability_of(device.series[0]); capability > 0) {
    const profile::Causes causes = profile::causes_of(capability);
    findings.push_back({"speed", causes.global_loads + " " + causes.checked});
  }
  return findings;
}

Findings answers_of(const data::Device& device, const Findings& findings) {
  if (device.emulated()) return {emulated_answer(device)};
  const auto surprise = std::find_if(findings.begin(), findings.end(),
                                     [](const Finding& finding) { return finding.is_sure; });
  if (surprise == findings.end()) {
    return {fastest_answer(device), answer("No surprise", no_surprise(device))};
  }
  const std::string what = surprise->kind == "noise" ? "jump" : surprise->kind;
  return {fastest_answer(device),
          answer(format("Biggest surprise: a %s at n = %d", what.c_str(), surprise->n), *surprise)};
}

}  // namespace report
