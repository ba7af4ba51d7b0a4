// The pictures that set GPUs against each other.

#include <algorithm>
#include <set>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/data/kinds.h"
#include "src/model/timed_kernel.h"
#include "src/plots/plan.h"
#include "src/plots/style.h"

namespace plots {
namespace {

// What has a curve, or a row of the ranking: one machine, or a kind of card.
struct Rival {
  std::string title, colour;
  int marker = 0;
  std::vector<const data::Device*> devices;
  const data::CardKind* kind = nullptr;  // if it is drawn as a band

  const data::Series* find(const std::string& name) const {
    if (kind == nullptr) return devices[0]->find(name);
    return kind->find(name) != nullptr ? &kind->find(name)->median : nullptr;
  }
};

struct Field {
  std::vector<const data::Device*> devices;
  std::vector<Rival> rivals;
};

std::string title_of(const data::Machine& machine) {
  std::vector<std::string> notes;
  if (machine.device->is_picked) notes.emplace_back("picked");
  if (machine.is_slow) notes.push_back("slow: " + data::rounded(machine.slowdown) + "x");
  return machine.device->title + (notes.empty() ? "" : " (" + joined(notes, ", ") + ")");
}

// A few machines have a curve each. Of many, only the slow and the picked stand apart from their
// kind.
Field field_of(const std::vector<data::CardKind>& kinds) {
  Field field;
  for (const data::CardKind& kind : kinds) {
    for (const data::Machine& machine : kind.machines) field.devices.push_back(machine.device);
  }
  const auto add = [&](const std::string& title, const std::vector<const data::Device*>& devices,
                       const data::CardKind* kind) {
    const size_t place = field.rivals.size();
    const bool is_picked = kind == nullptr && devices[0]->is_picked;
    field.rivals.push_back(
        {title, is_picked ? "#000000" : device_colour(place), device_marker(place), devices, kind});
  };
  for (const data::CardKind& kind : kinds) {
    const bool is_band = field.devices.size() > MOST_CURVES && kind.machines.size() > 1;
    std::vector<const data::Device*> usual;
    for (const data::Machine& machine : kind.machines) {
      if (!machine.is_slow) usual.push_back(machine.device);
    }
    if (is_band)
      add(format("%s (%zu machines)", kind.name.c_str(), kind.machines.size()), usual, &kind);
    for (const data::Machine& machine : kind.machines) {
      if (!is_band || machine.is_slow || machine.device->is_picked)
        add(title_of(machine), {machine.device}, nullptr);
    }
  }
  return field;
}

// "3 devices and 2 slices": those that have a series of this name, or all.
std::string census(const Field& field, const std::string& name = "") {
  int whole = 0;
  int slices = 0;
  for (const data::Device* device : field.devices) {
    if (name.empty() || device->find(name) != nullptr) (device->slice() > 0 ? slices : whole)++;
  }
  std::vector<std::string> parts;
  if (whole > 0) parts.push_back(format("%d device%s", whole, whole > 1 ? "s" : ""));
  if (slices > 0) parts.push_back(format("%d slice%s", slices, slices > 1 ? "s" : ""));
  return joined(parts, " and ");
}

std::string credits(const std::vector<const data::Device*>& devices) {
  std::set<std::string> all;
  for (const data::Device* device : devices) all.insert(credit_for(device->series[0]));
  return trimmed(joined({all.begin(), all.end()}, " "));
}

// One of each kernel and block that a device with views of its own has, in the ladder's order.
std::vector<const data::Series*> examples_in(const Field& field) {
  const auto before = [](const data::Series* a, const data::Series* b) { return *a < *b; };
  std::set<const data::Series*, decltype(before)> examples(before);
  for (const data::Device* device : field.devices) {
    for (const data::Series& series : device->series) {
      if (device->has_own_views) examples.insert(&series);
    }
  }
  return {examples.begin(), examples.end()};
}

Picture start(const std::string& kind, const data::Series& example, const Field& field,
              Quantity quantity) {
  Picture picture;
  picture.name = kind + "-" + file_word(example);
  picture.kind = kind;
  picture.subject = example.name();
  picture.footnote = credits(field.devices);
  for (const Rival& rival : field.rivals) {
    const data::Series* series = rival.find(example.name());
    if (series == nullptr) continue;
    std::vector<Mark> marks = curve_of(*series, quantity).marks;
    const data::Band* band = rival.kind != nullptr ? rival.kind->find(example.name()) : nullptr;
    for (size_t i = 0; band != nullptr && i < marks.size(); i++) {
      marks[i].spread = 0;  // the band says more
      if (quantity != Quantity::seconds) continue;
      marks[i].low = band->fastest[i];
      marks[i].high = band->slowest[i];
    }
    const bool is_stale = band == nullptr && model::is_stale(*series, *rival.devices[0]);
    picture.curves.push_back(
        {rival.title + (is_stale ? " (stale)" : ""), rival.colour, rival.marker, marks});
  }
  return picture;
}

bool has_bands(const Field& field) {
  return std::any_of(field.rivals.begin(), field.rivals.end(),
                     [](const Rival& rival) { return rival.kind != nullptr; });
}

Picture across(const data::Series& example, const Field& field) {
  Picture picture = start("across", example, field, Quantity::seconds);
  picture.view = "across";
  picture.heading = example.name() + " on " + census(field, example.name());
  picture.remark = has_bands(field) ? "A kind of card is its median machine, in a band from its "
                                      "fastest to its slowest. A slow machine is drawn apart."
                                    : "On a log scale, equal ratios are equal distances.";
  picture.numbers["crowded"] = picture.curves.size() > MOST_CURVES;
  finish_curves(picture, "milliseconds", true);
  return picture;
}

Picture shapes(const data::Series& example, const Field& field) {
  Picture picture = start("shapes", example, field, Quantity::shape);
  picture.heading =
      example.name() + ": the shapes of the curves of " + census(field, example.name());
  picture.remark =
      "Time for each multiply-add, over that device's own median: fast and slow cards on one "
      "scale.";
  if (picture.curves.size() <= MOST_CURVES) {
    picture.numbers["level"] = 1;
    finish_curves(picture, "relative time");
    return picture;
  }
  const std::vector<data::Point>& points = example.points;
  int step = points.size() > 1 ? points[1].n - points[0].n : 1;
  for (size_t i = 1; i < points.size(); i++) step = std::min(step, points[i].n - points[i - 1].n);
  picture.numbers["x_step"] = step;
  picture.footnote =
      "Orange is slower and blue is faster. A noisy point is ringed.  " + picture.footnote;
  picture.view = "stripes";
  return picture;
}

// 0 if it has no steady time.
double best_speed(const Rival& rival) {
  const data::Device& device = *rival.devices[0];
  const data::Series* best = device.fastest_lab_series();
  for (const data::Series& series : device.series) {
    if (best == nullptr && series.has_steady_points()) best = &series;
  }
  return best != nullptr ? rival.find(best->name())->median_gflops() : 0;
}

// A row for each rival, fastest on top, and a dot for each series of each of its machines.
Picture ranking(const std::vector<const data::Series*>& examples, const Field& field) {
  Picture picture;
  picture.name = picture.kind = picture.view = "ranking";
  picture.heading = census(field) + ", by their fastest lab kernel";
  picture.remark = "Each dot is the median over that sweep's sizes.";
  picture.footnote = credits(field.devices);
  std::multimap<double, const Rival*> by_speed;
  for (const Rival& rival : field.rivals) {
    if (const double speed = best_speed(rival); speed > 0) by_speed.emplace(speed, &rival);
  }
  for (const auto& [speed, rival] : by_speed) picture.lists["row_title"].push_back(rival->title);
  picture.numbers["rows"] = by_speed.size();
  for (const data::Series* example : examples) {
    Curve curve{example->name(), series_colour(*example), series_marker(*example), {}};
    double row = 0;
    for (const auto& [speed, rival] : by_speed) {
      row++;
      for (size_t i = 0; i < rival->devices.size(); i++) {
        const double height =
            row + 0.6 * ((i + 0.5) / rival->devices.size() - 0.5);  // so that none hides another
        const data::Series* series = rival->devices[i]->find(example->name());
        if (series != nullptr && series->has_steady_points())
          curve.marks.push_back({series->median_gflops(), height});
      }
    }
    if (!curve.marks.empty()) picture.curves.push_back(curve);
  }
  picture.numbers["many_dots"] = has_bands(field) || by_speed.size() > 20;
  return picture;
}

}  // namespace

void plan_across(const data::Devices& devices, Pictures& pictures) {
  const std::vector<data::CardKind> kinds = data::kinds_of(devices);
  const Field field = field_of(kinds);
  const std::vector<const data::Series*> examples = examples_in(field);
  if (field.devices.size() < 2 || examples.empty()) return;
  if (const Picture ranked = ranking(examples, field); !ranked.curves.empty())
    pictures.push_back(ranked);
  for (const data::Series* example : examples) {
    const auto has_it = [&](const data::Device* device) {
      return device->find(example->name()) != nullptr;
    };
    if (std::count_if(field.devices.begin(), field.devices.end(), has_it) < 2) continue;
    pictures.push_back(shapes(*example, field));
    pictures.push_back(across(*example, field));
  }
}

// Both kernels on each card: how far apart the cards are, and what shared memory gains on each.
void plan_public_cards(const data::Devices& cards, Pictures& pictures) {
  Picture picture;
  picture.name = picture.kind = "public-cards";
  picture.heading = "Old cards and new: both kernels with block " + middle_block();
  std::vector<const data::Device*> drawn;
  std::vector<std::string> gains;
  for (const data::Device& card : cards) {
    const data::Series* global = card.find("Global/" + middle_block());
    const data::Series* shared = card.find("Shared/" + middle_block());
    if (global == nullptr || shared == nullptr || !data::is_comparable(card, cards)) continue;
    const std::string name = replaced(card.title, " (published)", "");
    for (const data::Series* series : {shared, global}) {
      picture.curves.push_back({name + ", " + (series == shared ? "Shared" : "Global"),
                                device_colour(drawn.size()),
                                device_marker(drawn.size()) - (series == global),
                                curve_of(*series, Quantity::gflops).marks, series == global});
    }
    drawn.push_back(&card);
    if (const double gain = data::speed_ratio(*shared, *global); gain > 0)
      gains.push_back(format("%s %.1fx", name.c_str(), gain));
  }
  if (drawn.size() < 2 || drawn.size() > MOST_CURVES) return;
  picture.remark = "Shared over Global: " + joined(gains, ", ");
  finish_curves(picture, "GFLOP/s", true);
  picture.footnote =
      credits(drawn) + " Single launches of their own kernels; see data/public-cards.";
  pictures.push_back(picture);
}

}  // namespace plots
