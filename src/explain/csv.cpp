// --explain --csv. The columns are described in docs/explain.md.
#include <string>
#include <utility>
#include <vector>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/explain/explanation.h"

namespace explain {

namespace {

const char* const UNKNOWN = "unknown";

// Each column's name stands beside its value, so that header and rows cannot drift apart.
class Columns {
 public:
  void text(const std::string& name, const std::string& value) {
    const char* separator = names.empty() ? "" : ",";
    names += separator + name;
    values += separator + value;
  }

  template <typename Number>
  void whole(const std::string& name, Number value, bool known = true) {
    text(name, known ? format("%.0f", static_cast<double>(value)) : UNKNOWN);
  }

  void fraction(const std::string& name, double value, bool known = true) {
    text(name, known ? format("%.6g", value) : UNKNOWN);
  }

  std::string names, values;
};

void add_geometry(Columns& columns, const Explanation& e) {
  columns.whole("threads_x", e.tiling.threads_x);
  columns.whole("threads_y", e.tiling.threads_y);
  columns.whole("tile_rows", e.tiling.rows);
  columns.whole("tile_cols", e.tiling.cols);
  columns.whole("tile_depth", e.tiling.depth);
  columns.whole("grid_x", e.geometry.grid.x);
  columns.whole("grid_y", e.geometry.grid.y);
  columns.whole("blocks", e.geometry.blocks);
  columns.whole("steps", e.geometry.steps);
  columns.whole("edge_rows", e.geometry.edge_rows);
  columns.whole("edge_cols", e.geometry.edge_cols);
  columns.whole("idle_threads", e.idle_threads());
  columns.fraction("idle_share", e.idle_share());
  columns.fraction("padded_share", e.geometry.padded_share);
}

void add_multiprocessors(Columns& columns, const Explanation& e) {
  const Rounds rounds = e.rounds.value_or(Rounds{});
  columns.whole("sms", e.target.multiprocessors.value_or(0), e.rounds.has_value());
  columns.whole("rounds", rounds.count, e.rounds.has_value());
  columns.whole("last_round_blocks", rounds.blocks_in_last, e.rounds.has_value());

  const Residency& residency = e.residency;
  const Footprint footprint = residency.footprint.value_or(Footprint{});
  columns.whole("registers", footprint.registers_per_thread, residency.footprint.has_value());
  columns.whole("shared_bytes", footprint.shared_bytes_per_block, residency.footprint.has_value());
  columns.whole("resident_blocks", residency.blocks.value_or(0), residency.blocks.has_value());
  columns.fraction("occupancy", residency.occupancy.value_or(0), residency.occupancy.has_value());
  columns.text("occupancy_limit",
               residency.blocks ? tightest_resources(residency.limits) : UNKNOWN);
}

void add_averages(Columns& columns, const char* name_pattern, const Tally& tally) {
  for (const auto& [name, sum] :
       {std::pair{"sectors", tally.sectors}, std::pair{"lines", tally.lines},
        std::pair{"passes", tally.passes}}) {
    columns.fraction(format(name_pattern, name), tally.per_request(sum));
  }
}

void add_traffic(Columns& columns, const Traffic& traffic) {
  columns.whole("requests", traffic.global_loads.requests);
  add_averages(columns, "%s_per_request", traffic.global_loads);
  columns.fraction("waiting_share", traffic.global_loads.per_request(traffic.global_loads.waiting));
  add_averages(columns, "a_%s", traffic.loads_from(MATRIX_A));
  add_averages(columns, "b_%s", traffic.loads_from(MATRIX_B));
  const Tally& stores = traffic.global_stores;
  columns.whole("stores", stores.requests);
  columns.fraction("sectors_per_store", stores.per_request(stores.sectors));
  const Tally shared = traffic.shared_accesses();
  columns.whole("shared_requests", shared.in_source);
  columns.fraction("shared_passes_per_request",
                   shared.in_source > 0 ? traffic.shared_passes_in_source / shared.in_source : 0);
}

void add_profile(Columns& columns, const Explanation& e) {
  columns.whole("shared_instructions", e.traffic.shared_accesses().requests);
  columns.whole("shared_passes", e.traffic.shared_passes());
  columns.fraction("predicted_seconds", e.prediction ? e.prediction->seconds : 0,
                   e.prediction.has_value());
  columns.text("limited_by", e.prediction ? name_of(e.prediction->limit) : UNKNOWN);
}

void add_sample(Columns& columns, const std::string& name, const std::optional<SampleLoad>& load) {
  const SampleLoad sample = load.value_or(SampleLoad{});
  std::string offsets;
  for (const auto& offset : sample.offsets) {
    if (!offsets.empty()) offsets += ' ';
    offsets += offset ? std::to_string(*offset) : "-";
  }
  columns.text(name, offsets);
  columns.whole(name + "_sectors", sample.cost.sectors);
  columns.whole(name + "_lines", sample.cost.lines);
  columns.whole(name + "_passes", sample.cost.passes);
}

Columns identity_of(const Explanation& e) {
  Columns columns;
  columns.text("kernel", e.kernel);
  columns.text("block", e.block);
  columns.text("type", name_of(e.type));
  columns.whole("m", e.shape.m);
  columns.whole("n", e.shape.n);
  columns.whole("k", e.shape.k);
  return columns;
}

// Quoted, since source text holds commas.
std::string quoted(const std::string& text) { return '"' + replaced(text, "\"", "\"\"") + '"'; }

Columns columns_of(const Explanation& e, const LineCost& line) {
  Columns columns = identity_of(e);
  columns.text("file", line.line > 0 ? line.file : UNKNOWN);
  columns.whole("line", line.line, line.line > 0);
  columns.text("memory", line.is_shared ? "shared" : "global");
  columns.text("array", line.array);
  columns.text("access", line.is_store ? "store" : "load");
  const Tally& tally = line.tally;
  columns.whole("requests", tally.requests);
  columns.whole("source_requests", tally.in_source);
  columns.fraction("passes_per_request", tally.per_request(tally.passes));
  columns.fraction("sectors_per_request", line.is_shared ? 0 : tally.per_request(tally.sectors));
  columns.whole("conflict_ways", line.conflict_ways);
  columns.fraction("share", line.share);
  columns.text("text", quoted(line.text));
  return columns;
}

Columns columns_of(const Explanation& e) {
  Columns columns = identity_of(e);
  columns.whole("lda", e.shape.lda);
  columns.whole("ldb", e.shape.ldb);
  add_geometry(columns, e);
  add_multiprocessors(columns, e);
  add_traffic(columns, e.traffic);
  columns.fraction("tag_passes_per_request", e.tags.tag_passes);
  columns.fraction("miss_passes_per_request", e.tags.miss_passes);
  add_sample(columns, "warp_a", e.sample_load(MATRIX_A));
  add_sample(columns, "warp_b", e.sample_load(MATRIX_B));
  add_profile(columns, e);
  return columns;
}

}  // namespace

std::string csv_header() { return columns_of({}).names + '\n'; }

std::string csv_row(const Explanation& explanation) {
  return columns_of(explanation).values + '\n';
}

std::string lines_csv_header() { return columns_of({}, {}).names + '\n'; }

std::string lines_csv_rows(const Explanation& explanation) {
  std::string rows;
  for (const LineCost& line : explanation.lines)
    rows += columns_of(explanation, line).values + '\n';
  return rows;
}

}  // namespace explain
