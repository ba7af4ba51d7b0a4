// The pictures of one device.

#include <algorithm>
#include <set>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/text.h"
#include "src/data/kinds.h"
#include "src/model/model.h"
#include "src/model/timed_kernel.h"
#include "src/plots/plan.h"
#include "src/plots/style.h"

namespace plots {
namespace {

Picture start(const std::string& kind, const data::Device& device, const std::string& heading) {
  Picture picture;
  picture.name = kind + "-" + device.id;
  picture.kind = kind;
  picture.device = device.id;
  picture.heading = heading + ": " + device.title;
  picture.remark = description_of(device);
  picture.footnote = credit_for(device.series[0]);
  return picture;
}

Curve titled_curve(const data::Series& series, const data::Device& device, Quantity quantity) {
  Curve curve = curve_of(series, quantity);
  curve.title = model::title_of(series, device);
  return curve;
}

// The fast rungs that pick their own tiles would squash the others, so they are left to the
// picture of all kernels, where there is one.
Picture curves_picture(const std::string& kind, const data::Device& device,
                       const std::string& heading, Quantity quantity) {
  Picture picture = start(kind, device, heading);
  for (const data::Series& series : device.series) {
    if (series.block() == data::AUTO_BLOCK && !series.is_lab_kernel() &&
        device.fastest_lab_series() != nullptr) {
      picture.footnote = "The \"kernels\" picture adds the faster rungs.  " + credit_for(series);
    } else {
      picture.curves.push_back(titled_curve(series, device, quantity));
    }
  }
  return picture;
}

void plan_speedup(const data::Device& device, Pictures& pictures) {
  Picture picture = start("speedup", device, "Speed-up of Shared over Global");
  for (const data::Series& shared : device.series) {
    const data::Series* global = device.find("Global/" + shared["block"]);
    if (shared.kernel() != "shared" || global == nullptr) continue;
    Curve curve = ratio_curve(*global, shared);
    const bool is_stale = model::is_stale(shared, device) || model::is_stale(*global, device);
    curve.title = "block " + shared["block"] + (is_stale ? " (stale)" : "");
    if (!curve.marks.empty()) picture.curves.push_back(curve);
  }
  if (picture.curves.empty()) return;
  picture.numbers["level"] = 1;
  picture.texts["level_label"] = "no gain";
  finish_curves(picture, "Global time / Shared time");
  pictures.push_back(picture);
}

void plan_kernels(const data::Device& device, Pictures& pictures) {
  const data::Series* best = device.fastest_lab_series();
  const auto is_lab_kernel = [](const data::Series& series) { return series.is_lab_kernel(); };
  if (best == nullptr || std::all_of(device.series.begin(), device.series.end(), is_lab_kernel))
    return;
  Picture picture = start("kernels", device, "All kernels");
  std::vector<std::string> gains;
  for (const data::Series& series : device.series) {
    picture.curves.push_back(titled_curve(series, device, Quantity::gflops));
    const double ratio = data::speed_ratio(series, *best);
    if (!series.is_lab_kernel() && ratio > 0)
      gains.push_back(series.name() + " " + data::rounded(ratio) + "x");
  }
  if (!gains.empty() && !device.emulated()) {
    picture.remark = "Against " + best->name() + ", the fastest lab kernel: " + joined(gains, ", ");
  }
  finish_curves(picture, speed_unit(*best), true);
  pictures.push_back(picture);
}

// The control experiment: a panel for each series, with and without padding.
void plan_padding(const data::Device& padded, const data::Device& twin, Pictures& pictures) {
  Picture picture = start("padding", padded, "");
  picture.heading = "Control experiment: " + twin.title;
  picture.remark =
      "In colour: rows of n elements. In black: the same work on rows padded to a multiple of " +
      padded.series[0]["pad"] + ".";
  picture.view = "padding";
  for (const data::Series& series : padded.series) {
    const data::Series* plain = twin.find(series.name());
    if (!series.is_lab_kernel() || plain == nullptr || data::differ_in_source(series, *plain))
      continue;
    picture.curves.push_back(titled_curve(*plain, twin, Quantity::seconds));
    picture.curves.push_back({"padded", "#000000", 0, curve_of(series, Quantity::seconds).marks});
  }
  picture.footnote = marks_explained(picture.curves);
  if (!picture.curves.empty()) pictures.push_back(picture);
}

Picture model_picture(const data::Device& device, const data::Series& series) {
  const model::Model model(series);
  Picture picture = start("model", device, "Model of " + model::title_of(series, device));
  picture.name += "-" + file_word(series);
  picture.subject = series.name();
  picture.view = "model";
  picture.remark = model.errors.good() ? "Fitted to this sweep"
                                       : "POOR FIT: do not trust these causes on this card";
  picture.remark += ". Median error " + data::percent(model.errors.median) + ", worst " +
                    data::percent(model.errors.worst) + ".";
  picture.numbers["warning"] = !model.errors.good();
  picture.curves = {curve_of(series, Quantity::seconds)};
  for (size_t cause = 0; cause < model.cause_count; cause++) {
    picture.lists["cause_title"].push_back(replaced(model::CAUSE_NAMES[cause], "_", " "));
  }
  for (size_t i = 0; i < series.points.size(); i++) {
    const model::Prediction& fitted = model.fitted[i];
    picture.table += format("%d %e %e %d", fitted.n, series.points[i].seconds, fitted.seconds,
                            static_cast<int>(data::point_state(series, i)));
    for (const double seconds : fitted.causes) picture.table += format(" %e", seconds);
    picture.table += "\n";
  }
  return picture;
}

}  // namespace

std::string description_of(const data::Device& device) {
  const data::Series& series = device.series[0];
  if (series.emulated()) return "Emulated on a CPU. These times say nothing about any GPU.";
  std::string text = series["gpu"].substr(0, series["gpu"].find(", slice of"));
  if (device.slice() > 0) {
    text += format(", on a slice of %d of its multiprocessors", device.slice());
  } else if (series.known("multiprocessors")) {
    text += ", " + series["multiprocessors"] + " multiprocessors";
  }
  text += ", " + series["type"];
  if (series.pad() > 1) text += ", rows padded to a multiple of " + series["pad"];
  return series["cold"] == "yes" ? text + ", cold cache" : text;
}

void plan_device(const data::Device& device, const data::Devices& all, Pictures& pictures) {
  pictures.push_back(curves_picture("times", device, "Kernel time", Quantity::seconds));
  pictures.back().view = "times";
  finish_curves(pictures.back(), "milliseconds");
  pictures.push_back(curves_picture("gflops", device, "Speed", Quantity::gflops));
  finish_curves(pictures.back(), speed_unit(device.series[0]));
  plan_speedup(device, pictures);
  plan_kernels(device, pictures);
  if (const data::Device* twin = data::unpadded_twin(device, all))
    plan_padding(device, *twin, pictures);
}

void plan_fits(const data::Device& device, Pictures& pictures) {
  std::set<std::string> reasons;
  for (const data::Series& series : device.series) {
    if (series.block() == data::AUTO_BLOCK) continue;
    stop_if_interrupted();
    try {
      pictures.push_back(model_picture(device, series));
    } catch (const std::runtime_error& error) {
      reasons.insert(replaced(error.what(), series.path, "a file"));
    }
  }
  for (const std::string& reason : reasons) notice("some curves have no model plot: " + reason);
}

}  // namespace plots
