#include "src/model/model.h"

#include <algorithm>
#include <cmath>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/model/counts.h"
#include "src/model/terms.h"

namespace model {
namespace {

constexpr int LEAST_STEADY = 12;  // with few more points than terms, any curve would fit

Terms terms_at(const data::Series& series, int n, int multiprocessors = 0) {
  return terms_of(counts_at(series, n, Tags::counted),
                  multiprocessors > 0 ? multiprocessors : series.multiprocessors(),
                  capability_of(series));
}

Costs costs_of(const data::Series& series) {
  if (const std::string reason = why_not_modelled(series); !reason.empty()) throw RunError(reason);
  std::vector<Observation> observations;
  try {
    for (const data::Point& point : series.points) {
      const Terms terms = terms_at(series, point.n);
      if (!point.noisy) observations.push_back({terms.factors, point.seconds / terms.work});
    }
  } catch (const RunError& error) {
    throw RunError(series.path + " cannot be modelled: " + error.what());
  }
  return fit_costs(observations);
}

}  // namespace

Errors summary_of(std::vector<double> errors) {
  for (double& error : errors) error = std::abs(error);
  return {median(errors), *std::max_element(errors.begin(), errors.end())};
}

std::string why_not_modelled(const data::Series& series) {
  const std::string& path = series.path;
  if (series.emulated()) return path + " holds emulated times, and the model is of a GPU.";
  const std::string reason = why_not_traced(series);
  if (!reason.empty()) return path + " cannot be modelled: " + reason;
  if (series.multiprocessors() == 0) {
    return path + " does not say how many multiprocessors the card has. Give --sms N.";
  }
  const auto steady = std::count_if(series.points.begin(), series.points.end(),
                                    [](const data::Point& point) { return !point.noisy; });
  if (steady >= LEAST_STEADY) return "";
  return path +
         format(" has too few steady sizes to fit a model to. Sweep %d or more.", LEAST_STEADY);
}

Model::Model(const data::Series& series)
    : cause_count(CAUSE_NAMES.size() - 1), series_(series), costs_(costs_of(series)) {
  std::vector<double> residuals;
  for (const data::Point& point : series.points) {
    fitted.push_back(at(point.n));
    if (!point.noisy) residuals.push_back(fitted.back().seconds / point.seconds - 1);
    if (fitted.back().causes.back() > 0) cause_count = CAUSE_NAMES.size();
  }
  errors = summary_of(residuals);
}

Prediction Model::at(int n, int multiprocessors) const {
  const Terms t = terms_at(series_, n, multiprocessors);
  const double base = costs_.base;
  const auto extra = [&](int factor) { return t.work * costs_.extra(t.factors, factor); };
  Prediction prediction{
      n,
      0,
      {base * t.useful, base * (t.tiled - t.useful), base * (t.work - t.tiled - t.spilled),
       extra(0), extra(1), extra(2) + extra(3), base * t.spilled}};
  for (double& cause : prediction.causes) {
    prediction.seconds += cause;
    cause = std::max(0.0, cause);  // a size can be better aligned than any that was fitted
  }
  return prediction;
}

std::string Model::details() const {
  std::string text = format("# median_error: %.5f\n# worst_error: %.5f\n# verdict: %s\n",
                            errors.median, errors.worst, errors.good() ? "good" : "poor");
  text += "# columns: n measured predicted residual";
  for (std::size_t i = 0; i < cause_count; ++i) text += format(" %s", CAUSE_NAMES[i]);
  for (const auto& [n, seconds, causes] : fitted) {
    const double measured = series_.at(n)->seconds;
    text += format("\n%d %.6e %.6e %.5f", n, measured, seconds, seconds / measured - 1);
    for (std::size_t i = 0; i < cause_count; ++i) text += format(" %.6e", causes[i]);
  }
  return text + '\n';
}

}  // namespace model
