#include "src/model/counts.h"

#include <map>
#include <set>
#include <tuple>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/text.h"
#include "src/explain/explainer.h"
#include "src/model/timed_kernel.h"
#include "src/product/blocks.h"
#include "src/product/sizes.h"

namespace model {
namespace {

int block_of(const data::Series& series) {
  return series.block() == data::AUTO_BLOCK ? block_sizes().front() : series.block();
}

Type type_of(const data::Series& series) {
  for (const Type type : {Type::float64, Type::int32}) {
    if (series["type"] == name_of(type)) return type;
  }
  return Type::float32;
}

// With no kernel's name until it has been traced.
explain::Explanation& place_for(const Kernel& kernel, const data::Series& series, int n) {
  static std::map<std::tuple<const Kernel*, int, Type, int, int>, explain::Explanation> counts;
  return counts[{&kernel, series.block(), type_of(series), series.pad(), n}];
}

// A kernel's sizes share most of their traced blocks.
explain::Explainer& explainer_for(const Kernel& kernel, const data::Series& series) {
  static std::map<std::tuple<const Kernel*, int, Type>, explain::Explainer> explainers;
  const Type type = type_of(series);
  return explainers.try_emplace({&kernel, series.block(), type}, kernel, block_of(series), type)
      .first->second;
}

}  // namespace

std::string why_not_traced(const data::Series& series) {
  if (!series.known("kernel") || !series.known("block")) {
    return "it does not say its kernel and block. Name it like Shared.QuadroK620.16.";
  }
  const auto [kernel, version] = timed_kernel(series);
  if (version == Version::other_grid)
    return "it was timed with an edited grid_for, and only the least grid to cover C is counted.";
  if (version == Version::stale && kernel == nullptr) {
    return "it is stale: the kernel that was timed is not the one in this copy of the lab. Collect "
           "it again.";
  }
  if (kernel == nullptr)
    return "this copy of the lab has no kernel called " + series.kernel() + ".";
  if (kernel->traced == nullptr) {
    return "only one launch over a fixed grid of tiles can be traced, so not " + series.kernel() +
           ".";
  }
  const KernelCode code = kernel->traced(block_of(series));
  const std::string obstacle = code.obstacle_for(type_of(series));
  if (!obstacle.empty()) return trimmed(obstacle, " .\n") + ".";
  if (code.obstacle != nullptr && code.own_tiles == (series.block() == data::AUTO_BLOCK)) return "";
  return "this build of " + series.kernel() + " has no block " + series["block"] +
         ". See BLOCKS in the Makefile.";
}

const explain::Explanation& counts_at(const data::Series& series, int n, Tags tags) {
  const Kernel* kernel = timed_kernel(series).kernel;
  if (kernel == nullptr) throw RunError(why_not_traced(series));
  explain::Explanation& e = place_for(*kernel, series, n);
  const bool with_tags = tags == Tags::counted || series.pad() == 1;
  const bool has_tags = e.tags.tag_passes > 0 || e.traffic.global_loads.requests == 0;
  if (!e.kernel.empty() && (!with_tags || has_tags)) return e;
  try {
    e = explainer_for(*kernel, series)
            .explain(parse_sizes({std::to_string(n)}, series.pad()).front(),
                     with_tags ? explain::Detail::time : explain::Detail::counts);
  } catch (const UsageError& error) {
    throw RunError(error.what());  // the size is a file's, not an argument
  }
  return e;
}

void trace_ahead(const std::vector<const data::Series*>& all) {
  std::map<int, std::vector<const data::Series*>> by_size;
  for (const data::Series* series : all) {
    if (series->points.size() > MOST_EXPLORED_SIZES || !why_not_traced(*series).empty()) continue;
    for (const data::Point& point : series->points) by_size[point.n].push_back(series);
  }
  std::set<std::pair<std::string, int>> faulty;
  for (const auto& [n, curves] : by_size) {
    for (const data::Series* series : curves) {
      stop_if_interrupted();
      const std::pair kernel{series->kernel(), series->block()};
      try {
        if (faulty.count(kernel) == 0) counts_at(*series, n);
      } catch (const RunError&) {
        faulty.insert(kernel);
      }
    }
  }
}

int capability_of(const data::Series& series) {
  return whole_number(replaced(series["capability"], ".", "")).value_or(0);
}

}  // namespace model
