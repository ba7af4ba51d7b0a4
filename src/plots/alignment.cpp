#include "src/plots/alignment.h"

#include <algorithm>
#include <cmath>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/statistics.h"
#include "src/common/text.h"
#include "src/model/timed_kernel.h"
#include "src/plots/plan.h"

namespace plots {
namespace {

constexpr size_t LEAST_SIZES = 64;
constexpr int LEAST_SPAN = 128;
constexpr size_t LEAST_COMPARED = 3;

using Panels = std::vector<const data::Series*>;

const Alignment& alignment_of(int n) {
  return *std::find_if(ALIGNMENTS.begin(), ALIGNMENTS.end(),
                       [n](const Alignment& alignment) { return n % alignment.multiple == 0; });
}

// The nearest steady odd size in one direction, if that is within two points.
const data::Point* odd_beside(const std::vector<data::Point>& points, size_t i, int direction) {
  for (const int distance : {1, 2}) {
    const size_t place = i + static_cast<size_t>(direction * distance);
    if (place < points.size() && points[place].n % 2 == 1 && !points[place].noisy)
      return &points[place];
  }
  return nullptr;
}

void add_if_wide(data::Device device, data::Devices& wide) {
  std::vector<data::Series>& all = device.series;
  all.erase(std::remove_if(all.begin(), all.end(), [](const auto& one) { return !is_wide(one); }),
            all.end());
  const auto has_its_id = [&](const data::Device& other) { return other.id == device.id; };
  while (std::any_of(wide.begin(), wide.end(), has_its_id)) {
    device.id += "-wide";
    device.title += ", in wide/";
  }
  if (!all.empty()) wide.push_back(std::move(device));
}

// The smallest block's warps span the most rows, which is what Global's loads pay for. Any other
// kernel has its deepest teeth with the largest tile.
Panels one_for_each_kernel(const data::Device& device) {
  Panels panels;
  for (const data::Series& series : device.series) {
    if (panels.empty() || panels.back()->kernel() != series.kernel()) {
      panels.push_back(&series);
    } else if (series.kernel() != "global") {
      panels.back() = &series;
    }
  }
  return panels;
}

Picture picture_of(const data::Device& device, const Panels& panels) {
  Picture picture;
  picture.name = "alignment-" + device.id;
  picture.kind = picture.view = "alignment";
  picture.device = device.id;
  picture.heading = "Speed and the alignment of n: " + device.title;
  picture.remark = description_of(device);
  picture.texts["y_label"] = speed_unit(device.series[0]);
  picture.footnote = "Each point is one size.  ";
  for (const data::Series* series : panels) {
    picture.curves.push_back(curve_of(*series, Quantity::gflops));
    picture.curves.back().title = model::title_of(*series, device);
  }
  if (contains(marks_explained(picture.curves), "noisy")) picture.footnote += "Crosses: noisy.  ";
  picture.footnote += credit_for(device.series[0]);
  for (const auto& [multiple, title, colour] : ALIGNMENTS) {
    picture.lists["multiple"].push_back(std::to_string(multiple));
    picture.lists["alignment_title"].emplace_back(title);
    picture.lists["alignment_colour"].emplace_back(colour);
  }
  return picture;
}

}  // namespace

bool is_wide(const data::Series& series) {
  return series.points.size() >= LEAST_SIZES &&
         series.points.back().n - series.points.front().n >= LEAST_SPAN;
}

data::Devices read_wide_sweeps(data::Chosen& chosen, const data::Request& request) {
  data::Devices wide;
  for (const data::Device& device : chosen.devices) {
    if (device.has_own_views) add_if_wide(device, wide);
  }
  const auto is_chosen = [&](const data::Device& device) {
    return std::any_of(chosen.devices.begin(), chosen.devices.end(),
                       [&](const data::Device& other) { return other.id == device.id; });
  };
  const std::vector<data::Series> own =
      data::read_folder(request.folder + "/wide", chosen.some_unreadable);
  for (const data::Device& device : data::choose_devices(own, {}, {})) {
    if (request.names.empty() || is_chosen(device)) add_if_wide(device, wide);
  }

  const std::string reference = project_root() + "/data/reference";
  if (is_same_file(request.folder, reference)) return wide;
  const std::vector<data::Series> shipped =
      data::read_folder(reference + "/wide", chosen.some_unreadable);
  if (shipped.empty()) return wide;
  for (data::Device& device : data::choose_devices({}, shipped, {"reference"})) {
    device.has_own_views = is_chosen(device);
    add_if_wide(device, wide);
  }
  return wide;
}

// Between the two odd sizes the speed is taken to be a straight line, so a slope is no gain.
std::optional<double> speed_over_odd(const data::Series& series, const Alignment& alignment) {
  std::vector<double> ratios;
  for (size_t i = 0; i < series.points.size(); i++) {
    const data::Point& point = series.points[i];
    const data::Point* below = odd_beside(series.points, i, -1);
    const data::Point* above = odd_beside(series.points, i, 1);
    if (point.noisy || alignment_of(point.n).multiple != alignment.multiple) continue;
    if (below == nullptr || above == nullptr) continue;
    const double along = 1.0 * (point.n - below->n) / (above->n - below->n);
    ratios.push_back(point.gflops() / ((1 - along) * below->gflops() + along * above->gflops()));
  }
  if (ratios.size() < LEAST_COMPARED) return {};
  return median(ratios);
}

std::string alignment_gains(const data::Series& series) {
  std::vector<std::string> gains;
  size_t compared = 0;
  for (const Alignment& alignment : ALIGNMENTS) {
    const std::optional<double> ratio = speed_over_odd(series, alignment);
    if (!ratio || alignment.multiple == 1) continue;
    compared++;
    const long percent = std::lround(100 * (*ratio - 1));
    if (percent == 0) continue;
    const std::string sizes = alignment.multiple == 2
                                  ? "other even sizes"
                                  : format("multiples of %d", alignment.multiple);
    gains.push_back(sizes +
                    format(" are %ld%% %s", std::abs(percent), percent < 0 ? "slower" : "faster"));
  }
  if (compared == 0 || series.emulated()) return "";
  if (gains.size() < compared)
    gains.emplace_back(gains.empty() ? "even sizes are as fast" : "the rest are as fast");
  return "Against the odd sizes beside them, at the median: " + joined(gains, ", ") + ".";
}

Pictures plan_alignment(const data::Devices& wide, const data::Request& request) {
  Pictures pictures;
  for (const data::Device& device : wide) {
    if (!device.has_own_views) continue;
    const Panels firsts = one_for_each_kernel(device);
    pictures.push_back(picture_of(device, firsts));
    if (request.few) {
      pictures.back().formats = "png";
      break;
    }
    for (const data::Series* first : firsts) {
      Panels blocks;
      for (const data::Series& series : device.series) {
        if (series.kernel() == first->kernel()) blocks.push_back(&series);
      }
      if (blocks.size() < 2) continue;
      pictures.push_back(picture_of(device, blocks));
      pictures.back().name += "-" + first->kernel();
    }
  }
  for (Picture& picture : pictures) picture.numbers["rows"] = 10.0 * picture.curves.size();
  return pictures;
}

}  // namespace plots
