#include "src/profile/line_costs.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "src/common/sorting.h"
#include "src/profile/causes.h"
#include "src/profile/generations.h"
#include "src/profile/time_model.h"

namespace profile {

namespace {

void take_as_sample(LineCost& line, const Request& request, const AccessSite& site) {
  const std::set<std::int64_t> places(request.offsets.begin(), request.offsets.end());
  const auto distinct = static_cast<int>(places.size() - places.count(IDLE));
  line.sample = as_sample(request, site);
  line.sample_width = request.width;
  line.least_sectors = divide_up(distinct * request.width, SECTOR_BYTES);
  line.least_passes = parts_served(request, site);
  if (!site.is_shared || line.sample.cost.passes <= line.least_passes) return;

  // Words that nvcc joins conflict as the student wrote them: 32 in one bank are 32 ways.
  const int as_written = site.width <= BANK_BYTES ? line.sample.cost.pooled_passes : 1;
  line.conflict_ways = std::max(as_written, divide_up(line.sample.cost.passes, line.least_passes));
}

double cycles_of(const LineCost& line, const Traffic& traffic, const TagsByArray& tags,
                 const Causes& causes, const Speeds& speeds) {
  const Tally& tally = line.tally;
  if (line.is_shared) return bank_cycles(tally.requests, tally.passes, speeds);
  if (line.is_store) return store_cycles(tally, speeds, speeds.multiprocessors);
  if (!causes.l1_passes) return tally.sectors * speeds.load_together;

  const Tally of_array = traffic.loads_from(line.array_index);
  const bool knows_tags = causes.l1_tags && line.array_index < static_cast<int>(tags.size());
  const double hit_passes = knows_tags ? tags[line.array_index].hit_passes * of_array.requests : 0;
  const double for_tags = hit_passes > 0 ? hit_passes / of_array.passes : 1;
  return bank_cycles(tally.requests, tally.passes * for_tags, speeds) +
         tally.fetched * speeds.load_together;
}

}  // namespace

// A ragged stride only adds a sector or so to each of a warp's few rows.
bool is_scattered(const LineCost& line) {
  return !line.is_shared && line.sample.cost.sectors > 2 * std::max(4, line.least_sectors);
}

std::vector<LineCost> lines_of_launch(const Tracer& tracer, const CompilerRules& compiler,
                                      const Traffic& traffic, const std::vector<Phase>& compiled) {
  const std::vector<AccessSite>& sites = tracer.sites();
  std::map<std::tuple<std::string, int, int, bool>, LineCost> by_line;
  std::vector<LineCost*> line_of_site(sites.size());
  for (std::size_t i = 0; i < traffic.sites.size(); ++i) {
    if (traffic.sites[i].in_source == 0) continue;
    const SiteFacts& facts = compiler.facts(static_cast<int>(i));
    LineCost& line = by_line[{facts.file, facts.line, sites[i].array, sites[i].is_store}];
    line.file = facts.file;
    line.line = facts.line;
    line.text = facts.text;
    line.array = tracer.arrays()[sites[i].array].name;
    line.array_index = sites[i].array;
    line.is_shared = sites[i].is_shared;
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
        const bool is_dearer = line->is_shared ? cost.passes > line->sample.cost.passes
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

void weigh_lines(std::vector<LineCost>& lines, const Traffic& traffic, const TagsByArray& tags,
                 std::optional<int> capability) {
  const Causes causes = causes_of(capability.value_or(USUAL_CAPABILITY));
  const Speeds speeds = speeds_like(capability.value_or(USUAL_CAPABILITY));
  double total = 0;
  for (LineCost& line : lines) {
    line.share = cycles_of(line, traffic, tags, causes, speeds);
    total += line.share;
  }
  for (LineCost& line : lines) line.share /= std::max(total, 1.0);
  sort_stably(lines, [](const LineCost& a, const LineCost& b) { return a.share > b.share; });
}

}  // namespace profile
