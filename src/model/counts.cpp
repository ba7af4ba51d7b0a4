#include "src/model/counts.h"

#include <list>
#include <map>

#include "src/common/errors.h"
#include "src/common/forked.h"
#include "src/common/text.h"
#include "src/explain/explainer.h"
#include "src/model/timed_kernel.h"
#include "src/product/blocks.h"
#include "src/product/sizes.h"

// A binding names every member, so none can be added and forgotten here.
namespace profile {

void carry_members(Parcel& parcel, Traffic& traffic) {
  auto& [a, b, c, d, e, f, g, h, i, j, k, l, m] = traffic;
  parcel.carry(a, b, c, d, e, f, g, h, i, j, k, l, m);
}

void carry_members(Parcel& parcel, LineCost& line) {
  auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = line;
  parcel.carry(a, b, c, d, e, f, g, h, i, j, k, l, m, n);
}

}  // namespace profile

namespace model {

void carry_members(Parcel& parcel, Counts& counts) {
  auto& [a, b, c, d, e, f, g, h, i, j] = counts;
  parcel.carry(a, b, c, d, e, f, g, h, i, j);
}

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

// One kernel with one block and one type. Its sizes share most of their traced blocks.
struct TracedKernel {
  TracedKernel(const Kernel* kernel, int block, Type type)
      : kernel(kernel), block(block), type(type) {}

  const Kernel* kernel;
  int block;
  Type type;
  std::optional<explain::Explainer> explainer;

  // By size and then by padding, since a padded sweep can use the traces just made for the plain
  // one. A size is empty until it has been traced.
  std::map<std::pair<int, int>, std::optional<Counts>> sizes;

  Counts trace(int n, int pad, Tags tags) {
    if (!explainer) explainer.emplace(*kernel, block, type);
    const bool with_tags = tags == Tags::counted || pad == 1;
    const explain::Explanation e =
        explainer->explain(parse_sizes({std::to_string(n)}, pad).front(),
                           with_tags ? explain::Detail::time : explain::Detail::counts);
    return {e.type,           e.tiling,
            e.shape,          e.geometry,
            e.idle_threads(), e.idle_share(),
            e.tags,           {e.sample_load(explain::MATRIX_A), e.sample_load(explain::MATRIX_B)},
            e.traffic,        e.lines};
  }

  // Up to the first fault.
  void trace_into(Parcel& parcel) try {
    for (const auto& [size, known] : sizes) {
      Counts counts = known ? *known : trace(size.first, size.second, Tags::unless_padded);
      parcel.carry(counts);
    }
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): counts_at reports it
  }

  void take_from(Parcel& parcel) {
    for (auto& [size, counts] : sizes) {
      if (parcel.has_more()) parcel.carry(counts.emplace());
    }
  }
};

std::list<TracedKernel> traced_kernels;

TracedKernel& traced_kernel_of(const data::Series& series) {
  const Kernel* kernel = timed_kernel(series).kernel;
  if (kernel == nullptr) throw RunError(why_not_traced(series));
  const int block = block_of(series);
  const Type type = type_of(series);
  for (TracedKernel& traced : traced_kernels) {
    if (traced.kernel == kernel && traced.block == block && traced.type == type) return traced;
  }
  return traced_kernels.emplace_back(kernel, block, type);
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

const Counts& counts_at(const data::Series& series, int n, Tags tags) {
  TracedKernel& traced = traced_kernel_of(series);
  std::optional<Counts>& counts = traced.sizes[{n, series.pad()}];
  if (counts && (tags != Tags::counted || counts->tags.tag_passes > 0 ||
                 counts->traffic.global_loads.requests == 0)) {
    return *counts;
  }
  try {
    return counts.emplace(traced.trace(n, series.pad(), tags));
  } catch (const UsageError& error) {
    throw RunError(error.what());  // the size is a file's, not an argument
  }
}

// The emulator checks one launch at a time, so each kernel has a process.
void trace_ahead(const std::vector<const data::Series*>& all) {
  for (const data::Series* series : all) {
    if (series->points.size() > MOST_EXPLORED_SIZES || !why_not_traced(*series).empty()) continue;
    TracedKernel& traced = traced_kernel_of(*series);
    for (const data::Point& point : series->points) traced.sizes[{point.n, series->pad()}];
  }
  std::list<Forked> tracers;
  for (TracedKernel& traced : traced_kernels) {
    tracers.emplace_back([&](Parcel& parcel) { traced.trace_into(parcel); });
  }
  for (TracedKernel& traced : traced_kernels) {
    if (std::optional<Parcel> parcel = tracers.front().result()) traced.take_from(*parcel);
    tracers.pop_front();
  }
}

int capability_of(const data::Series& series) {
  return whole_number(replaced(series["capability"], ".", "")).value_or(0);
}

}  // namespace model
