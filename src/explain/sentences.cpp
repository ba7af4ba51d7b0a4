// --explain for a person.
#include <set>
#include <string>

#include "src/common/format.h"
#include "src/explain/explanation.h"
#include "src/product/sizes.h"
#include "src/profile/causes.h"
#include "src/profile/paragraphs.h"
#include "src/profile/verdict.h"

namespace explain {

namespace {

// With no card named, the sentences are of one that keeps global loads in L1, as recent ones do.
bool has_l1_passes(const Explanation& e) {
  return !e.target.capability || causes_of(*e.target.capability).l1_passes;
}

std::string title(const Explanation& e) {
  std::string text = format("Kernel %s, %s, blocks of %d x %d threads", e.kernel.c_str(),
                            name_of(e.type), e.tiling.threads_x, e.tiling.threads_y);
  if (!e.target.name.empty()) text += ", on " + e.target.name;
  return text;
}

std::string rounding_up(int length, int tile) {
  return format("(%d~+~%d)~/~%d~=~%d", length, tile - 1, tile, divide_up(length, tile));
}

std::string about_grid(const Explanation& e) {
  const Geometry& geometry = e.geometry;
  const bool rounded_up = geometry.tiles_down == divide_up(e.shape.m, e.tiling.rows) &&
                          geometry.tiles_across == divide_up(e.shape.n, e.tiling.cols);
  std::string text = format(
      "A block computes %d x %d of C. Rounding up, that is %s across and %s down%s a grid of "
      "%d~x~%d~=~%s.",
      e.tiling.rows, e.tiling.cols, rounding_up(e.shape.n, e.tiling.cols).c_str(),
      rounding_up(e.shape.m, e.tiling.rows).c_str(), rounded_up ? ":" : ", but matmul.cu launches",
      geometry.grid.x, geometry.grid.y, counted(geometry.blocks, "block").c_str());
  if (e.tiling.depth > 1) {
    text += format(" Steps along k: %s.", rounding_up(e.shape.k, e.tiling.depth).c_str());
  }
  if (geometry.grid.y > MAX_GRID_Y) {
    text += format(" A grid is at most %d blocks tall, so this one is launched in %d slabs.",
                   MAX_GRID_Y, divide_up(geometry.grid.y, MAX_GRID_Y));
  }
  return text;
}

std::string about_edges(const Explanation& e) {
  const Geometry& geometry = e.geometry;
  std::string text = "The tiles cover C exactly.";
  if (geometry.computed.m < e.shape.m || geometry.computed.n < e.shape.n) {
    text = format("The tiles leave the last %d rows and %d columns of C undone.",
                  e.shape.m - geometry.computed.m, e.shape.n - geometry.computed.n);
  } else if (geometry.edge_rows != e.tiling.rows || geometry.edge_cols != e.tiling.cols) {
    text = format("The last tile has %d of its %d rows and %d of its %d columns inside C.",
                  geometry.edge_rows, e.tiling.rows, geometry.edge_cols, e.tiling.cols);
  }
  return text + format(
                    " Idle threads, which write nothing: %.0f of %lld (%.1f%%). Padding is %.1f%% "
                    "of the tiles' multiply-adds.",
                    e.idle_threads(), geometry.threads, 100 * e.idle_share(),
                    100 * geometry.padded_share);
}

std::string about_rounds(const Explanation& e) {
  if (!e.rounds || !e.target.multiprocessors) {
    return "Blocks on the busiest multiprocessor: unknown without a GPU. Name one, as in "
           "--card~T4, or give --sms.";
  }
  const int multiprocessors = *e.target.multiprocessors;
  return format("With %s on %s, the busiest runs %lld. The last round has work for %lld of the %d.",
                counted(e.geometry.blocks, "block").c_str(),
                counted(multiprocessors, "multiprocessor").c_str(), e.rounds->count,
                e.rounds->blocks_in_last, multiprocessors);
}

std::string about_rows(const Explanation& e, char matrix, int stride) {
  const long long bytes = 1LL * stride * static_cast<int>(size_of(e.type));
  const char* alignment = "so most start inside a 32-byte sector";
  if (bytes % (SECTOR_BYTES / 2) == 0) alignment = "so every other one starts inside a sector";
  if (bytes % SECTOR_BYTES == 0) alignment = "so each starts a 32-byte sector";
  if (bytes % LINE_BYTES == 0) {
    alignment = has_l1_passes(e) ? "so each starts a 128-byte line, in the same bank"
                                 : "so each starts a 128-byte line";
  }
  return format("Rows of %c are %lld bytes apart, %s. ", matrix, bytes, alignment);
}

std::string access_table(const Explanation& e) {
  const Traffic& traffic = e.traffic;
  std::string table = format("%*s%-24s %16s %8s %8s %12s\n", LABEL_WIDTH, "", "For each warp-wide",
                             "how many", "sectors", "lines", "bank passes");
  const auto add_row = [&](const char* name, const Tally& tally, bool cached) {
    if (tally.requests == 0) return;
    const auto average = [&](double sum) {
      return cached ? format("%.3f", tally.per_request(sum)) : "-";
    };
    const std::string passes =
        cached && !has_l1_passes(e) ? "-" : format("%.3f", tally.per_request(tally.passes));
    table += format("%*s%-24s %16.0f %8s %8s %12s\n", LABEL_WIDTH, "", name, tally.requests,
                    average(tally.sectors).c_str(), average(tally.lines).c_str(), passes.c_str());
  };
  add_row("load of A", traffic.loads_from(MATRIX_A), true);
  add_row("load of B", traffic.loads_from(MATRIX_B), true);
  add_row("load of C", traffic.loads_from(MATRIX_C), true);
  add_row("global load, on average", traffic.global_loads, true);
  add_row("store to C", traffic.global_stores, true);
  add_row("load of shared memory", traffic.shared_loads, false);
  add_row("store to shared memory", traffic.shared_stores, false);
  return table;
}

std::string about_cache(const Explanation& e) {
  const std::string tags = format(
      "Finding a global load's lines in an H100's L1 cache takes about %.2f passes, which overlap "
      "the bank passes. ",
      e.tags.tag_passes);
  if (!e.target.capability) return paragraph("Tags", tags);
  const Causes causes = causes_of(*e.target.capability);
  return causes.l1_tags ? paragraph("Tags", tags + causes.checked)
                        : paragraph("Cache", causes.global_loads + ' ' + causes.checked);
}

std::string about_sample(const Explanation& e, char matrix, int stride, const SampleLoad& load) {
  std::set<long long> elements;
  std::set<long long> rows;
  for (const auto& offset : load.offsets) {
    if (!offset) continue;
    const long long element = *offset / static_cast<int>(size_of(e.type));
    elements.insert(element);
    rows.insert(element / stride);
  }
  return format("One load of %c reads %s in %s: %s, %s%s. ", matrix,
                counted(static_cast<long long>(elements.size()), "address").c_str(),
                counted(static_cast<long long>(rows.size()), "row").c_str(),
                counted(load.cost.sectors, "sector").c_str(),
                counted(load.cost.lines, "line").c_str(),
                has_l1_passes(e) ? (", " + counted(load.cost.passes, "bank pass")).c_str() : "");
}

}  // namespace

std::string in_sentences(const Explanation& e) {
  std::string samples;
  if (const auto load = e.sample_load(MATRIX_A))
    samples += about_sample(e, 'A', e.shape.lda, *load);
  if (const auto load = e.sample_load(MATRIX_B))
    samples += about_sample(e, 'B', e.shape.ldb, *load);
  return title(e) + ", size " + size_text(e.shape) + '\n' + paragraph("Grid", about_grid(e)) +
         paragraph("Edges", about_edges(e)) + paragraph("Rounds", about_rounds(e)) +
         about_occupancy(e) +
         paragraph("Memory", about_rows(e, 'A', e.shape.lda) + about_rows(e, 'B', e.shape.ldb)) +
         access_table(e) + about_cache(e) +
         (samples.empty() ? "" : paragraph("One warp", samples)) + '\n' + verdict(e);
}

std::string line_by_line(const Explanation& e) {
  return title(e) + ", size " + size_text(e.shape) + '\n' + all_lines(e) + '\n' + verdict(e);
}

std::string table_heading(const Explanation& e) {
  const bool predicts = e.target.multiprocessors && e.target.speeds;
  return title(e) + '\n' + about_occupancy(e) +
         (e.target.multiprocessors ? "" : paragraph("Rounds", about_rounds(e))) +
         paragraph("Memory",
                   has_l1_passes(e)
                       ? "Sectors, lines and bank passes are for each warp-wide global load."
                       : "Sectors and lines are for each warp-wide global load. " +
                             causes_of(e.target.capability.value_or(0)).global_loads) +
         format("%12s %10s %8s %8s %7s %8s %8s %7s %7s%s\n", "size", "blocks", "rounds", "steps",
                "idle", "padding", "sectors", "lines", "passes", predicts ? "  predicted" : "");
}

std::string table_row(const Explanation& e) {
  const Tally loads = e.traffic.global_loads;
  const std::string passes =
      has_l1_passes(e) ? format("%.3f", loads.per_request(loads.passes)) : "-";
  return format(
      "%12s %10lld %8s %8d %6.1f%% %7.1f%% %8.3f %7.3f %7s%s\n", size_text(e.shape).c_str(),
      e.geometry.blocks, e.rounds ? std::to_string(e.rounds->count).c_str() : "unknown",
      e.geometry.steps, 100 * e.idle_share(), 100 * e.geometry.padded_share,
      loads.per_request(loads.sectors), loads.per_request(loads.lines), passes.c_str(),
      e.prediction ? format(" %10s", duration_text(e.prediction->seconds, ' ').c_str()).c_str()
                   : "");
}

}  // namespace explain
