#include "src/report/standings.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "src/common/format.h"
#include "src/common/sorting.h"
#include "src/common/text.h"
#include "src/data/file_name.h"
#include "src/report/wording.h"

namespace report {
namespace {

// "takes 4.2% more time than", before what it is held against.
std::string takes(double slowdown) {
  if (slowdown >= 1.5) return format("takes %.2f× as long as", slowdown);
  if (std::abs(slowdown - 1) < 0.0005) return "takes the same time as";
  return "takes " + data::percent(slowdown - 1) + (slowdown < 1 ? " less" : " more") + " time than";
}

// Null unless all the others are slow.
const data::Machine* only_sound_machine(const data::CardKind& kind) {
  std::vector<const data::Machine*> sound;
  for (const data::Machine& machine : kind.machines) {
    if (machine.is_compared() && !machine.is_slow) sound.push_back(&machine);
  }
  return sound.size() == 1 ? sound[0] : nullptr;
}

// A slice, or a sweep with other options, is the same machine again.
std::string machine_name(const data::Device& device) {
  data::Header settings = data::settings_in(device.name);
  if (device.slice() == 0) return settings["gpu"];
  return replaced(settings["gpu"], "-slice" + settings["slice"], "");
}

// On the sweep that most machines ran, since speeds at other sizes or types do not compare.
std::string slowest_of_all(const std::vector<const data::Device*>& devices) {
  using Entry = std::pair<const data::Device*, const data::Series*>;
  std::map<std::string, std::vector<Entry>> by_sweep;
  const std::vector<Entry>* most = nullptr;
  for (const data::Device* device : devices) {
    for (const data::Series& series : device->series) {
      if (device->slice() > 0 || !is_one_of(series.kernel(), "global shared")) continue;
      if (data::speed_ratio(series, series) == 0) continue;  // it has no steady point
      std::string sweep = series.name();
      for (const char* key : {"range", "type", "pad", "cold"}) sweep += " " + series[key];
      std::vector<Entry>& entries = by_sweep[sweep];
      entries.emplace_back(device, &series);
      if (most == nullptr || entries.size() >= most->size()) most = &entries;
    }
  }
  if (most == nullptr || most->size() < 2) return "";
  const auto [slowest, fastest] =
      std::minmax_element(most->begin(), most->end(), [](const Entry& a, const Entry& b) {
        return a.second->median_gflops() < b.second->median_gflops();
      });
  const double ratio = data::speed_ratio(*fastest->second, *slowest->second);
  if (ratio <= 1) return "";
  return " Of the " + amount(most->size()) + " with " + slowest->second->name() +
         ", the slowest is " + slowest->first->title + ": it " + takes(ratio) + " " +
         fastest->first->title + ".";
}

}  // namespace

std::vector<const data::Machine*> ranking_of(const data::CardKind& kind) {
  std::vector<const data::Machine*> ranking;
  for (const data::Machine& machine : kind.machines) ranking.push_back(&machine);
  sort_stably(ranking, [](const auto* a, const auto* b) {
    return std::pair(a->is_compared(), a->slowdown) > std::pair(b->is_compared(), b->slowdown);
  });
  return ranking;
}

std::string yardstick_of(const data::CardKind& kind) {
  const data::Machine* only = only_sound_machine(kind);
  return only != nullptr ? only->device->title : "the median " + kind.name;
}

std::string figure_of(const data::Machine& machine) {
  if (!machine.is_compared()) return "not compared";
  const double tenths = std::round(1000 * (machine.slowdown - 1));
  return tenths == 0 ? "0.0%" : format("%+.1f%%", tenths / 10);
}

std::string standing_of(const data::Machine& machine, const data::CardKind& kind) {
  if (kind.machines.size() < 2) return "";
  const std::string& title = machine.device->title;
  if (!machine.is_compared()) {
    return title + " cannot be compared: no other " + kind.name +
           " has timed the same kernel at any of its steady sizes.";
  }
  if (&machine == only_sound_machine(kind)) return title + " is the fastest of its kind.";
  return title +
         (machine.is_slow ? " is slow: over all its curves it " : ", over all its curves, ") +
         takes(machine.slowdown) + " " + yardstick_of(kind) + ".";
}

std::string standing_on(const std::string& curve, const data::Machine& machine,
                        const data::CardKind& kind) {
  if (!machine.is_compared() || &machine == only_sound_machine(kind)) return "";
  const std::string opening = "On " + curve + ", " + machine.device->title + " ";
  const auto found = machine.slowdown_by_curve.find(curve);
  if (found == machine.slowdown_by_curve.end()) return opening + "has no other to compare with.";
  return opening + takes(found->second) + " " + yardstick_of(kind) + ".";
}

ClassSummary summary_of(const std::vector<data::CardKind>& kinds) {
  std::vector<const data::Device*> devices;
  std::set<std::string> machines, cards, slow;
  const data::Machine* worst = nullptr;
  const data::CardKind* its_kind = nullptr;
  for (const data::CardKind& kind : kinds) {
    for (const data::Machine& machine : kind.machines) {
      const data::Device& device = *machine.device;
      if (device.shipped || device.is_published()) continue;
      devices.push_back(&device);
      machines.insert(machine_name(device));
      cards.insert(kind.card);
      if (machine.is_slow) slow.insert(machine_name(device));
      if (!machine.is_compared()) continue;
      if (worst == nullptr || std::pair(machine.is_slow, machine.slowdown) >
                                  std::pair(worst->is_slow, worst->slowdown)) {
        worst = &machine;
        its_kind = &kind;
      }
    }
  }
  if (machines.size() < 2) return {};

  ClassSummary summary{"The class: " + counted(machines.size(), "machine") + ", " +
                           counted(cards.size(), "kind") + " of card",
                       "No two of one kind ran the same sweep, so none is ranked."};
  if (worst != nullptr) {
    summary.worst = worst->device;
    summary.text = slow.size() > 1
                       ? format("%zu are slow for their kind. The worst is ", slow.size())
                   : slow.empty() ? "None is slow for its kind. The worst is "
                                  : "One is slow for its kind: ";
    summary.text += worst->device->title + ", which " + takes(worst->slowdown) + " " +
                    yardstick_of(*its_kind) + ".";
  }
  if (cards.size() > 1) summary.text += slowest_of_all(devices);
  return summary;
}

}  // namespace report
