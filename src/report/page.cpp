// The shapes written here are the typedefs of page/data.js.
#include "src/report/page.h"

#include <algorithm>
#include <cmath>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/model/timed_kernel.h"
#include "src/plots/alignment.h"
#include "src/plots/style.h"
#include "src/report/controls.h"
#include "src/report/curve_findings.h"
#include "src/report/panels.h"
#include "src/report/source_notes.h"
#include "src/report/standings.h"

namespace report {
namespace {

constexpr const char* SCRIPTS =
    "data state drawing chart findings plots panels explorer alignment compare main";

constexpr const char* PUBLISHED = "published-";

Json milliseconds(double seconds) { return {1000 * seconds, 5}; }

Jsons milliseconds(const std::vector<double>& seconds) {
  Jsons times;
  for (const double one : seconds) times.push_back(milliseconds(one));
  return times;
}

// They join the comparison wherever the reference sweeps do.
data::Devices public_cards_beside(const data::Devices& devices) {
  if (std::none_of(devices.begin(), devices.end(),
                   [](const data::Device& device) { return device.shipped; }))
    return {};
  data::Devices cards = data::read_public_cards();
  for (data::Device& card : cards) {
    card.id = PUBLISHED + card.id;
    card.has_own_views = false;
    if (!card.is_published()) card.title += " (at the published sizes)";
  }
  return cards;
}

class PageData {
 public:
  explicit PageData(const data::Devices& devices);
  Json json(const data::Devices& wide_sweeps);

 private:
  Json::Members times_of(const data::Series& series);
  Json model_of(const data::Series& series);
  void add_counts(const data::Series& series, Json::Members& members);
  Json curve_of(const data::Series& series, const data::Device& device);
  Json json_of(const Findings& findings, const data::Device& device);
  void add_control(const Control& control);
  Json json_of(const data::Device& device);
  Json json_of(const data::CardKind& kind);
  Json wide_sweep(const data::Device& device);

  const data::Devices& devices_;
  const data::Devices public_cards_;
  std::vector<data::CardKind> kinds_;
  const ClassSummary class_;
  Pool pool_;
  std::map<const data::Device*, std::pair<const data::CardKind*, const data::Machine*>> places_;
  std::map<const data::Device*, Jsons> controls_;
  std::map<std::string, std::pair<Json, Json>> panels_;  // by all that they depend on
};

PageData::PageData(const data::Devices& devices)
    : devices_(devices),
      public_cards_(public_cards_beside(devices)),
      kinds_(data::kinds_of(devices)),
      class_(summary_of(kinds_)) {
  for (const data::CardKind& kind : data::kinds_of(public_cards_)) kinds_.push_back(kind);
  for (const data::CardKind& kind : kinds_) {
    for (const data::Machine& machine : kind.machines) places_[machine.device] = {&kind, &machine};
  }
  std::map<const data::Device*, std::vector<const data::Device*>> padded;
  std::map<const data::Device*, std::vector<const data::Device*>> slices;
  for (const data::Device& device : devices) {
    if (device.emulated() || !device.has_own_views) continue;
    if (const data::Device* twin = data::unpadded_twin(device, devices))
      padded[twin].push_back(&device);
    if (const data::Device* twin = data::whole_card_twin(device, devices))
      slices[twin].push_back(&device);
  }
  for (const auto& [plain, others] : padded) add_control(padding_control(*plain, others));
  for (const auto& [whole, others] : slices) add_control(slice_control(*whole, others));
}

// A control is shown with each of its sweeps.
void PageData::add_control(const Control& control) {
  if (control.results.empty()) return;
  Jsons sweeps;
  for (const auto& [device, label] : control.sweeps) sweeps.emplace_back(Jsons{device->id, label});
  const Json index = pool_.add(
      Json::object({{"key", control.key},
                    {"title", control.title},
                    {"method", control.method},
                    {"conclusion", control.conclusion},
                    {"terms", pool_.add(terms_json(control.method + " " + control.conclusion))},
                    {"first", control.clearest},
                    {"sweeps", sweeps},
                    {"results", Json::object({control.results.begin(), control.results.end()})}}));
  for (const auto& [device, label] : control.sweeps) controls_[device].push_back(index);
}

Json::Members PageData::times_of(const data::Series& series) {
  Jsons sizes;
  Jsons times;
  Jsons spreads;
  Jsons states;
  for (const data::Point& point : series.points) {
    states.emplace_back(static_cast<int>(data::point_state(series, sizes.size())));
    sizes.emplace_back(point.n, 10);
    times.push_back(milliseconds(point.seconds));
    spreads.emplace_back(series.emulated() ? -1 : point.spread.value_or(-1), 3);
  }
  return {{"name", series.name()},     {"typical", series.median_gflops()},
          {"sizes", pool_.add(sizes)}, {"ms", times},
          {"spreads", spreads},        {"states", pool_.add(states)}};
}

Json PageData::model_of(const data::Series& series) {
  const model::Model model(series);
  Jsons times;
  for (const model::Prediction& point : model.fitted) times.push_back(milliseconds(point.seconds));
  Jsons causes;
  for (std::size_t cause = 1; cause < model.cause_count; ++cause) {  // all but the useful work
    Jsons percents;
    for (const model::Prediction& point : model.fitted) {
      percents.emplace_back(std::round(1000 * point.causes[cause] / point.seconds) / 10);
    }
    const bool occurs = std::any_of(percents.begin(), percents.end(),
                                    [](const Json& share) { return share.text != "0"; });
    if (occurs)
      causes.emplace_back(
          Jsons{replaced(model::CAUSE_NAMES[cause], "_", " "), pool_.add(percents), cause - 1});
  }
  return Json::object({{"words", verdict_on(model)},
                       {"terms", pool_.add(terms_json("tile, round, sector, L1 cache"))},
                       {"ms", times},
                       {"causes", causes}});
}

// For each point: its panels, its rounds, and the reason for its time.
void PageData::add_counts(const data::Series& series, Json::Members& members) {
  const SweepShape curve(series);
  std::string key;
  for (const char* part :
       {"kernel", "block", "type", "pad", "emulated", "multiprocessors", "capability"})
    key += series[part] + " ";
  Jsons launches;
  Jsons rounds;
  Jsons reasons;
  for (int i = 0; i < curve.size; ++i) {
    const int n = curve[i].n;
    const std::string point = key + std::to_string(n);
    if (panels_.count(point) == 0) {
      panels_.try_emplace(point, pool_.add(launch_panels(series, n, pool_)),
                          pool_.add(rounds_panel(series, n)));
    }
    launches.push_back(panels_.at(point).first);
    rounds.push_back(panels_.at(point).second);
    const Cause reason = reason_for(curve, i);
    reasons.push_back(pool_.add(Jsons{reason.words, reason.panel}));
  }
  members.insert(members.end(), {{"launches", pool_.add(launches)},
                                 {"rounds", pool_.add(rounds)},
                                 {"reasons", pool_.add(reasons)}});
}

Json PageData::curve_of(const data::Series& series, const data::Device& device) {
  Json::Members members = times_of(series);
  members.insert(members.end(), {{"kernel", series.kernel()},
                                 {"block", series["block"]},
                                 {"colour", plots::series_colour(series)},
                                 {"lab", series.is_lab_kernel()}});
  if (const auto [kind, machine] = places_[&device]; kind != nullptr && machine->is_compared())
    members.emplace_back("standing", standing_on(series.name(), *machine, *kind));
  if (!device.has_own_views) return Json::object(members);
  if (model::is_stale(series, device)) members.emplace_back("stale", true);
  if (const std::string note = source_note(series, device); !note.empty())
    members.emplace_back("note", pool_.add(note));
  const std::string reason = why_not_explored(series);
  if (reason.empty()) {
    add_counts(series, members);
  } else {
    const std::vector<std::string> lines = words_of(reason, "\n");
    members.emplace_back("unexplored", pool_.add(Jsons(lines.begin(), lines.end())));
  }
  if (gets_model(series, device, devices_)) members.emplace_back("model", model_of(series));
  return Json::object(members);
}

Json PageData::json_of(const Findings& findings, const data::Device& device) {
  Jsons all;
  for (const Finding& finding : findings) {
    Json::Members members{{"kind", finding.kind},
                          {"text", finding.text},
                          {"heading", finding.heading},
                          {"terms", pool_.add(terms_json(finding.text))}};
    if (finding.kind == "class") {
      const std::string& id = (class_.worst != nullptr ? *class_.worst : device).id;
      members.emplace_back("link",
                           Json::object({{"tab", "compare"}, {"machine", id}, {"device", id}}));
    }
    if (finding.series != nullptr) {
      members.emplace_back("link", Json::object({{"tab", "explorer"},
                                                 {"device", device.id},
                                                 {"kernel", finding.series->kernel()},
                                                 {"block", (*finding.series)["block"]},
                                                 {"n", std::to_string(finding.n)}}));
    }
    all.push_back(Json::object(members));
  }
  return all;
}

Json PageData::json_of(const data::Device& device) {
  Jsons curves;
  Jsons files;
  for (const data::Series& series : device.series) {
    curves.push_back(curve_of(series, device));
    files.emplace_back(base_name(series.path) +
                       (series.known("host") ? ", from " + series["host"] : "") +
                       (series.known("date") ? ", " + series["date"] : ""));
  }
  const auto [kind, machine] = places_[&device];
  const std::string standing = kind != nullptr ? standing_of(*machine, *kind) : "";
  const Findings findings = device.has_own_views ? findings_of(device, devices_) : Findings();
  Findings answers = answers_of(device, findings);
  if (kind != nullptr && !device.shipped && !class_.text.empty()) {
    const bool is_named = standing.empty() || class_.worst == &device;
    answers.push_back({"class", class_.text + (is_named ? "" : " Shown here: " + standing)});
    answers.back().heading = class_.heading;
  }
  const std::vector<std::string> notes = source_notes(device);
  return Json::object({{"id", device.id},
                       {"title", device.title},
                       {"kind", kind != nullptr ? kind - kinds_.data() : -1},
                       {"emulated", device.emulated()},
                       {"detailed", device.has_own_views},
                       {"own", !device.shipped},
                       {"picked", device.is_picked},
                       {"notes", pool_.add(Jsons(notes.begin(), notes.end()))},
                       {"standing", standing},
                       {"slow", machine != nullptr && machine->is_slow},
                       {"files", files},
                       {"answers", json_of(answers, device)},
                       {"findings", json_of(findings, device)},
                       {"controls", controls_[&device]},
                       {"curves", curves}});
}

Json PageData::json_of(const data::CardKind& kind) {
  Jsons bands;
  for (const auto& [median, fastest, slowest] : kind.bands) {
    Json::Members members = times_of(median);
    const data::Band* shared = kind.find("Shared/" + median["block"]);
    const data::Band* global = kind.find("Global/" + median["block"]);
    const double gain = shared != nullptr && global != nullptr
                            ? data::speed_ratio(shared->median, global->median)
                            : 0;
    members.emplace_back("gain", gain > 0 ? format("%.2f×", gain) : "");
    if (kind.machines.size() > 1)
      members.insert(members.end(),
                     {{"low", milliseconds(fastest)}, {"high", milliseconds(slowest)}});
    bands.push_back(Json::object(members));
  }
  Jsons ranking;
  for (const data::Machine* machine : ranking_of(kind))
    ranking.emplace_back(Jsons{machine->device->id, figure_of(*machine)});
  const data::Series& example = kind.machines[0].device->series[0];
  return Json::object({{"id", kind.id},
                       {"name", kind.name},
                       {"colour", plots::device_colour(&kind - kinds_.data())},
                       {"machines", kind.machines.size()},
                       {"published", starts_with(kind.id, PUBLISHED)},
                       {"source", example.known("credit") ? example["credit"] : ""},
                       {"yardstick", yardstick_of(kind)},
                       {"ranking", ranking},
                       {"bands", bands}});
}

// Only what the Alignment tab draws, since a curve has thousands of points.
Json PageData::wide_sweep(const data::Device& device) {
  Jsons curves;
  for (const data::Series& series : device.series) {
    Jsons sizes, speeds, states;
    for (const data::Point& point : series.points) {
      states.emplace_back(static_cast<int>(data::point_state(series, sizes.size())));
      sizes.emplace_back(point.n, 10);
      speeds.emplace_back(point.gflops(), point.gflops() < 9999 ? 4 : 6);
    }
    curves.push_back(Json::object({{"name", series.name()},
                                   {"title", model::title_of(series, device)},
                                   {"words", plots::alignment_gains(series)},
                                   {"sizes", pool_.add(sizes)},
                                   {"speeds", speeds},
                                   {"states", pool_.add(states)}}));
  }
  return Json::object({{"id", device.id},
                       {"title", device.title},
                       {"unit", plots::speed_unit(device.series[0])},
                       {"curves", curves}});
}

Json PageData::json(const data::Devices& wide_sweeps) {
  Jsons devices;
  for (const data::Device& device : devices_) devices.push_back(json_of(device));
  for (const data::Device& card : public_cards_) devices.push_back(json_of(card));
  Jsons kinds;
  for (const data::CardKind& kind : kinds_) kinds.push_back(json_of(kind));
  Jsons wide;
  for (const data::Device& device : wide_sweeps) wide.push_back(wide_sweep(device));
  Jsons alignments;
  for (const auto& [multiple, title, colour] : plots::ALIGNMENTS)
    alignments.push_back(
        Json::object({{"multiple", multiple}, {"title", title}, {"colour", colour}}));
  const Json noise = Json::object({{"least", data::LEAST_GAP},
                                   {"spreads", data::LEAST_GAP_IN_SPREADS},
                                   {"unknown", data::LEAST_GAP_OF_SINGLE_TIMINGS}});
  return Json::object({{"devices", devices},
                       {"kinds", kinds},
                       {"wide", wide},
                       {"alignments", alignments},
                       {"noise", noise},
                       {"shared", pool_.values()}});
}

}  // namespace

std::string page_of(const data::Devices& devices, const data::Devices& wide_sweeps) {
  const std::string folder = project_root() + "/src/report/page/";
  std::string page = replaced(read_file(folder + "page.html"), "</head>",
                              "<style>\n" + read_file(folder + "style.css") + "</style></head>");
  page += R"(<script type="application/json" id="data">)" +
          PageData(devices).json(wide_sweeps).text + "</script>\n<script>\n";
  for (const std::string& name : words_of(SCRIPTS)) page += read_file(folder + name + ".js");
  return page + "</script></body></html>\n";
}

}  // namespace report
