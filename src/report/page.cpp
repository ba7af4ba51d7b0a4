#include "src/report/page.h"

#include <algorithm>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/model/counts.h"
#include "src/plots/style.h"
#include "src/report/findings.h"
#include "src/report/json.h"

namespace {

// The verdict that most of the shared sizes get decides the words.
std::string gap_text(const Series& series, const Device& above) {
  const Series* other = above.find(series.name());
  if (other == nullptr) return "no " + series.name() + " there";
  const double ratio = speed_ratio(*other, series);
  if (ratio == 0) return "no steady size in common";
  std::map<Gap, int> votes;
  for (const Point& point : series.points) {
    if (const Point* rival = other->at(point.n)) ++votes[judge_gap(point, *rival, false)];
  }
  std::string text = series.name() + format(" takes %.*f× as long", ratio < 10 ? 2 : 0, ratio);
  if (votes[Gap::beyond_noise] > votes[Gap::within_noise] + votes[Gap::noise_unknown]) return text;
  return text + (votes[Gap::noise_unknown] > 0 ? ": may be noise" : ": within the noise");
}

// The GPUs, fastest first: each one's id, and how it stands to the one above.
Json ranking_of(const Devices& devices) {
  std::multimap<double, std::pair<const Device*, const Series*>> by_speed;
  for (const Device& device : devices) {
    const Series* best = device.fastest_lab_series();
    if (best == nullptr) best = device.series.data();
    if (is_comparable(device, devices)) by_speed.insert({-best->median_gflops(), {&device, best}});
  }
  Jsons rows;
  const Device* above = nullptr;
  for (const auto& [speed, entry] : by_speed) {
    const auto [device, best] = entry;
    rows.emplace_back(Jsons{device->id, above != nullptr ? gap_text(*best, *above) : ""});
    above = device;
  }
  return rows;
}

// Machines of a kind have the same counts, which `tables` holds once.
Json series_json(const Series& series, bool is_explored, std::map<std::string, int>& tables) {
  Jsons points;
  std::string csv = csv_header();
  for (const Point& point : series.points) {
    const int state = static_cast<int>(point_state(series, points.size()));
    const double spread = series.emulated() ? -1 : point.spread.value_or(-1);
    points.emplace_back(Jsons{point.n, 1000 * point.seconds, spread, state});
    if (!is_explored) continue;
    Explanation e = counts_at(series, point.n);
    e.target.multiprocessors = series.multiprocessors();
    if (series.multiprocessors() > 0)
      e.rounds = rounds_of(e.geometry.blocks, series.multiprocessors());
    csv += csv_row(e);
  }
  const std::string file = base_name(series.path) +
                           (series.known("host") ? ", from " + series["host"] : "") +
                           (series.known("date") ? ", " + series["date"] : "");
  return Json::object(
      {{"name", series.name()},
       {"kernel", series.kernel()},
       {"block", series["block"]},
       {"colour", series_colour(series)},
       {"file", file},
       {"typical", series.median_gflops()},
       {"counts", is_explored ? tables.emplace(csv, tables.size()).first->second : -1},
       {"points", points}});
}

Json findings_json(const Device& device, const Devices& devices) {
  Jsons findings;
  for (const auto& [kind, text, series, n, effect] : findings_of(device, devices)) {
    const std::string link =
        series == nullptr
            ? ""
            : format("#tab=explorer&device=%s&kernel=%s&block=%s&n=%d", device.id.c_str(),
                     series->kernel().c_str(), (*series)["block"].c_str(), n);
    findings.emplace_back(Jsons{kind, text, link});
  }
  return findings;
}

Json data_of(const Devices& devices, const Pictures& pictures) {
  std::map<std::string, int> tables;
  Jsons described;
  int place = 0;
  for (const Device& device : devices) {
    Jsons series;
    for (const Series& one : device.series) {
      series.push_back(
          series_json(one, device.has_own_views && why_not_explored(one).empty(), tables));
    }
    described.push_back(Json::object(
        {{"id", device.id},
         {"title", device.title},
         {"colour", device_colour(place)},
         {"emulated", device.emulated()},
         {"detailed", device.has_own_views},
         {"series", series},
         {"findings", device.has_own_views ? findings_json(device, devices) : Jsons{}}}));
    place += is_comparable(device, devices);
  }
  Json::Members counts;
  for (const auto& [csv, number] : tables)
    counts.emplace_back(std::to_string(number), replaced(csv, "\n", ";"));
  Jsons drawn;
  for (const Picture& p : pictures) {
    drawn.emplace_back(Jsons{p.name, p.kind, p.device, p.subject, p.heading,
                             joined(words_of(p.svg, "\t\n"), " ")});
  }
  return Json::object({{"devices", described},
                       {"counts", Json::object(counts)},
                       {"ranking", ranking_of(devices)},
                       {"pictures", drawn}});
}

}  // namespace

std::string page_of(const Devices& devices, const Pictures& pictures) {
  const std::string folder = project_root() + "/src/report/page/";
  std::string page = replaced(read_file(folder + "page.html"), "</head>",
                              "<style>\n" + read_file(folder + "style.css") + "</style></head>");
  page += "<script type=\"application/json\" id=\"data\">" + data_of(devices, pictures).text +
          "</script>\n<script>\n";
  for (const char* name : {"data", "tabs", "drawing", "panels", "explorer", "overlay", "main"}) {
    page += read_file(folder + name + ".js");
  }
  return page + "</script></body></html>\n";
}
