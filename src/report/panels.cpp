#include "src/report/panels.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "src/common/format.h"
#include "src/model/counts.h"
#include "src/profile/causes.h"
#include "src/report/sweep_shape.h"
#include "src/report/wording.h"

namespace report {

using explain::MATRIX_A;
using explain::MATRIX_B;

namespace {

constexpr std::size_t MOST_LINES = 5;
constexpr int EXAMPLE_MULTIPROCESSORS = 132;

Json tiles_panel(const model::Counts& counts) {
  const explain::Geometry& g = counts.geometry;
  const std::string idle = counts.idle_threads > 0
                               ? "Grey: " + counted(counts.idle_threads, "idle thread") + " (" +
                                     data::percent(counts.idle_share) + ")."
                               : "No thread is idle.";
  const std::string words = format("%d × %d tiles. The last holds %d of its %d columns. ",
                                   g.tiles_across, g.tiles_down, g.edge_cols, counts.tiling.cols);
  return Json::object({{"words", words + idle},
                       {"tile", Jsons{counts.tiling.cols, counts.tiling.rows}},
                       {"grid", Jsons{g.tiles_across, g.tiles_down}},
                       {"edge", Jsons{g.edge_cols, g.edge_rows}}});
}

// The words that a request touches, numbered along rows of 32. Rows that it leaves are left out.
std::vector<int> cells_of(const explain::SampleLoad& sample, int width) {
  std::set<long long> words;
  for (const auto& offset : sample.offsets) {
    for (int byte = 0; offset && byte < width; byte += explain::BANK_BYTES)
      words.insert((*offset + byte) / explain::BANK_BYTES);
  }
  std::vector<int> cells;
  long long line = -1;
  int row = -1;
  for (const long long word : words) {
    row += word / explain::BANKS != line;
    line = word / explain::BANKS;
    cells.push_back(row * explain::BANKS + word % explain::BANKS);
  }
  return cells;
}

// The fullest bank, or -1 if there is no conflict, and its label. A warp of doubles fills every
// bank twice however they lie, and that is no conflict.
Json crowd_of(const std::vector<int>& cells, int passes, int least_passes) {
  const std::string cost = ": " + counted(passes, "pass");
  if (passes > 1 && passes <= least_passes)
    return Jsons{-1, "A wide access" + cost + ", the least it can take"};
  std::array<int, explain::BANKS> words{};
  for (const int cell : cells) ++words[cell % explain::BANKS];
  const int bank = std::max_element(words.begin(), words.end()) - words.begin();
  if (words[bank] < 2) return Jsons{-1, "No bank is asked for two numbers" + cost};
  return Jsons{bank, format("Bank %d is asked for %d numbers", bank, words[bank]) + cost};
}

// "1600 is a multiple of 32: all rows start in one bank". Empty if rows take the banks in turn.
std::string stride_words(int stride, Type type) {
  const int per_line = explain::LINE_BYTES / static_cast<int>(size_of(type));
  const int multiple = std::gcd(stride, per_line);
  if (multiple == 1) return "";
  const std::string opening = format("%d is a multiple of %d: ", stride, multiple);
  return multiple == per_line ? opening + "all rows start in one bank"
                              : opening + format("rows %d apart share a bank", per_line / multiple);
}

Json empty_panel(const char* words) { return Json::object({{"words", words}, {"cells", Jsons{}}}); }

Json load_panel(const model::Counts& counts, int matrix, bool pays_passes) {
  const bool is_a = matrix == MATRIX_A;
  const std::optional<explain::SampleLoad> sample = counts.sample_loads[matrix];
  if (!sample) return empty_panel("The kernel loads nothing from this matrix.");
  const explain::Tally& loads = counts.traffic.loads_from(matrix);
  const int stride = is_a ? counts.shape.lda : counts.shape.ldb;
  std::string words = format("Rows are %d elements apart. On average a load from %c touches ",
                             stride, is_a ? 'A' : 'B') +
                      counted(loads.per_request(loads.sectors), "sector");
  words += pays_passes ? " in " + counted(loads.per_request(loads.lines), "cache line") +
                             ", and takes " + counted(loads.per_request(loads.passes), "pass") +
                             " over the banks of the L1 cache."
                       : ". On this card, sectors are what a load costs.";
  const auto line = std::find_if(
      counts.lines.begin(), counts.lines.end(),
      [&](const explain::LineCost& one) { return one.array_index == matrix && !one.is_store; });
  const int width =
      line != counts.lines.end() ? line->sample_width : static_cast<int>(size_of(counts.type));
  const std::vector<int> cells = cells_of(*sample, width);
  Json::Members members{{"words", words},
                        {"cells", Jsons(cells.begin(), cells.end())},
                        {"sectors", true},
                        {"rows", "One load: " + counted(sample->cost.sectors, "sector") +
                                     " (shaded) in " + counted(sample->cost.lines, "cache line")}};
  if (!pays_passes) return Json::object(members);
  const int least_passes = explain::divide_up(width, explain::BANK_BYTES);
  members.emplace_back("crowd", crowd_of(cells, sample->cost.passes, least_passes));
  if (sample->cost.passes > least_passes)
    members.emplace_back("stride", stride_words(stride, counts.type));
  return Json::object(members);
}

std::string access_words(const explain::LineCost& line) {
  const explain::Tally& tally = line.tally;
  const std::string access = (line.is_store ? "Each store to " : "Each load from ") + line.array;
  if (!line.is_shared)
    return access + " touches " + counted(tally.per_request(tally.sectors), "sector") + ".";
  const std::string width = line.sample_width > explain::BANK_BYTES
                                ? format(", of %d bytes a thread,", line.sample_width)
                                : "";
  const std::string passes =
      access + width + " takes " + counted(tally.per_request(tally.passes), "pass");
  return passes + (line.conflict_ways > 1 ? format(": a %d-way bank conflict.", line.conflict_ways)
                                          : ", with no bank conflict.");
}

// The access with the worst conflict; among equals the costliest.
Json banks_panel(const model::Counts& counts) {
  const explain::LineCost* worst = nullptr;
  for (const explain::LineCost& line : counts.lines) {
    if (line.is_shared && (worst == nullptr || line.conflict_ways > worst->conflict_ways))
      worst = &line;
  }
  if (worst == nullptr) return empty_panel("This kernel uses no shared memory.");
  const std::vector<int> cells = cells_of(worst->sample, worst->sample_width);
  const int passes = worst->sample.cost.passes;
  const int least_passes = worst->conflict_ways == 1 ? passes : worst->least_passes;
  return Json::object(
      {{"words", access_words(*worst) + " Threads that want the same number share it."},
       {"rows", format("One %s, at line %d", worst->is_store ? "store" : "load", worst->line)},
       {"cells", Jsons(cells.begin(), cells.end())},
       {"sectors", false},
       {"crowd", crowd_of(cells, passes, least_passes)}});
}

// The traced shares are those of the one card whose tag banks are known.
Json lines_panel(const model::Counts& counts, int capability, Pool& pool) {
  std::vector<explain::LineCost> weighed = counts.lines;
  if (capability > 0 && !profile::causes_of(capability).l1_tags)
    explain::weigh_lines(weighed, counts.traffic, {}, capability);
  Jsons lines;
  for (const explain::LineCost& line : weighed) {
    if (lines.size() == MOST_LINES || line.share < 0.005) break;
    lines.push_back(pool.add(Json::object({{"place", format("%s:%d", line.file.c_str(), line.line)},
                                           {"text", line.text},
                                           {"words", access_words(line)},
                                           {"share", Json(line.share, 2)}})));
  }
  return lines;
}

}  // namespace

Json terms_json(const std::string& text) {
  static std::map<std::string, Jsons> known;  // every point of the explorer asks for the same few
  const auto [terms, is_new] = known.try_emplace(text);
  if (is_new) {
    for (const auto& [word, meaning] : terms_in(text))
      terms->second.push_back(Jsons{word, meaning});
  }
  return terms->second;
}

Json launch_panels(const data::Series& series, int n, Pool& pool) {
  const model::Counts& counts = model::counts_at(series, n);
  const bool passes = pays_for_passes(series);
  const Json terms = Json::object(
      {{"tiles", terms_json("tile")},
       {"rounds", terms_json("round, multiprocessor")},
       {"warp-a", terms_json(passes ? "warp, sector, cache line, L1 cache, bank, pass"
                                    : "warp, sector, cache line")},
       {"banks", terms_json(counts.traffic.shared_accesses().requests > 0 ? "bank, pass" : "")}});
  return Json::object({{"tiles", pool.add(tiles_panel(counts))},
                       {"a", pool.add(load_panel(counts, MATRIX_A, passes))},
                       {"b", pool.add(load_panel(counts, MATRIX_B, passes))},
                       {"banks", pool.add(banks_panel(counts))},
                       {"lines", pool.add(lines_panel(counts, model::capability_of(series), pool))},
                       {"terms", pool.add(terms)}});
}

Json rounds_panel(const data::Series& series, int n) {
  const long long blocks = model::counts_at(series, n).geometry.blocks;
  const int total = series.emulated() ? EXAMPLE_MULTIPROCESSORS : series.multiprocessors();
  if (total == 0) {
    return Json::object(
        {{"total", 0},
         {"words",
          counted(blocks, "block") +
              ". For their rounds, add a line such as “# multiprocessors: 4” to the data file."}});
  }
  const explain::Rounds rounds = explain::rounds_of(blocks, total);
  const std::string words =
      format("%s%s %s %s. The last uses %lld of the %s.",
             series.emulated() ? "The emulator has no rounds. On an H100, " : "",
             counted(blocks, "block").c_str(), blocks == 1 ? "takes" : "take",
             counted(rounds.count, "round").c_str(), rounds.blocks_in_last,
             counted(total, "multiprocessor").c_str());
  return Json::object({{"words", words}, {"busy", rounds.blocks_in_last}, {"total", total}});
}

}  // namespace report
