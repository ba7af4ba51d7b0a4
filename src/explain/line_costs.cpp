#include "src/explain/line_costs.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "src/explain/causes.h"
#include "src/explain/generations.h"
#include "src/explain/geometry.h"
#include "src/explain/time_model.h"

namespace explain {

namespace {

// Where a card has not been measured, its lines are weighed by the speeds of this one.
constexpr int MEASURED_CAPABILITY = 90;

void take_as_sample(LineCost& line, const Request& request, const AccessSite& site) {
  const std::set<std::int64_t> places(request.offsets.begin(), request.offsets.end());
  const auto distinct = static_cast<int>(places.size() - places.count(IDLE));
  line.sample = as_sample(request, site);
  line.sample_width = request.width;
  line.least_sectors = divide_up(distinct * request.width, SECTOR_BYTES);
  line.least_passes = parts_served(request, site);
  if (site.memory != Memory::shared || line.sample.cost.passes <= line.least_passes) return;

  // Words that nvcc joins conflict as the student wrote them: 32 in one bank are 32 ways.
  const int as_written = site.width <= BANK_BYTES ? line.sample.cost.pooled_passes : 1;
  line.conflict_ways = std::max(as_written, divide_up(line.sample.cost.passes, line.least_passes));
}

double cycles_of(const LineCost& line, const Traffic& traffic, const TagsByMemory& tags,
                 const Causes& causes) {
  const Speeds& speeds = *nearest_generation(MEASURED_CAPABILITY).speeds;
  const Tally& tally = line.tally;
  if (line.memory == Memory::shared) return tally.passes;
  if (line.is_store) return store_cycles(tally, speeds, speeds.multiprocessors);
  if (!causes.l1_passes) return tally.sectors * speeds.sector_from_l2.together;

  const Tally& matrix = traffic.loads_from(line.memory);
  const double hit_passes = tags[static_cast<int>(line.memory)].hit_passes * matrix.requests;
  const double for_tags = causes.l1_tags && hit_passes > 0 ? hit_passes / matrix.passes : 1;
  return tally.passes * for_tags + tally.fetched * speeds.sector_from_l2.together;
}

}  // namespace

// A ragged stride only adds a sector or so to each of a warp's few rows.
bool is_scattered(const LineCost& line) {
  return line.memory != Memory::shared &&
         line.sample.cost.sectors > 2 * std::max(4, line.least_sectors);
}

std::vector<LineCost> lines_of_launch(const LaunchCounter& counter, const Traffic& traffic,
                                      const std::vector<Phase>& compiled) {
  const std::vector<AccessSite>& sites = counter.tracer().sites();
  std::map<std::tuple<std::string, int, int, bool>, LineCost> by_line;
  std::vector<LineCost*> line_of_site(sites.size());
  for (std::size_t i = 0; i < traffic.sites.size(); ++i) {
    if (traffic.sites[i].in_source == 0) continue;
    const SiteFacts& facts = counter.compiler().facts(static_cast<int>(i));
    LineCost& line = by_line[{facts.file, facts.line, sites[i].array, sites[i].is_store}];
    line.file = facts.file;
    line.line = facts.line;
    line.text = facts.text;
    line.array = counter.tracer().arrays()[sites[i].array].name;
    line.memory = sites[i].memory;
    line.is_store = sites[i].is_store;
    line.conflict_ways = 1;
    line.tally.add(traffic.sites[i]);
    line_of_site[i] = &line;
  }

  std::vector<RecentCosts> costs(sites.size());
  for (const Phase& phase : compiled) {
    for (const std::vector<Request>& requests : phase.warps) {
      for (const Request& request : requests) {
        LineCost* const line = line_of_site[request.site];
        if (line == nullptr) continue;
        const RequestCost cost = costs[request.site].of(request, sites[request.site]);
        const bool is_dearer = line->memory == Memory::shared
                                   ? cost.passes > line->sample.cost.passes
                                   : cost.sectors > line->sample.cost.sectors;
        if (is_dearer) take_as_sample(*line, request, sites[request.site]);
      }
    }
  }

  std::vector<LineCost> lines;
  lines.reserve(by_line.size());
  for (const auto& entry : by_line) lines.push_back(entry.second);
  return lines;
}

void weigh_lines(std::vector<LineCost>& lines, const Traffic& traffic, const TagsByMemory& tags,
                 std::optional<int> capability) {
  const Causes causes = causes_of(capability.value_or(MEASURED_CAPABILITY));
  double total = 0;
  for (LineCost& line : lines) {
    line.share = cycles_of(line, traffic, tags, causes);
    total += line.share;
  }
  for (LineCost& line : lines) line.share /= std::max(total, 1.0);
  std::stable_sort(lines.begin(), lines.end(),
                   [](const LineCost& a, const LineCost& b) { return a.share > b.share; });
}

}  // namespace explain
