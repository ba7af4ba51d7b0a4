#include "src/explain/verdict.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/explain/causes.h"
#include "src/explain/paragraphs.h"

namespace explain {

namespace {

constexpr std::size_t MOST_LINES_SHOWN = 2;
constexpr std::size_t MOST_ADVICE_SHOWN = 3;

bool counts_passes(const Explanation& e, const LineCost& line) {
  return line.memory == Memory::shared || !e.target.capability ||
         causes_of(*e.target.capability).l1_passes;
}

std::string place_of(const LineCost& line) {
  return line.line > 0 ? format("%s:%d:", line.file.c_str(), line.line) : "an unknown line:";
}

std::string what_it_does(const LineCost& line) {
  return (line.is_store ? "stores to " : "loads of ") + line.array;
}

// Empty if nothing is wrong with it.
std::string fault_of(const LineCost& line) {
  const RequestCost& cost = line.sample.cost;
  if (line.conflict_ways > 1) {
    return format("a %d-way bank conflict, %d passes where %d would do", line.conflict_ways,
                  cost.passes, line.least_passes);
  }
  if (is_scattered(line)) {
    return format("not coalesced, %d sectors where %d would do", cost.sectors, line.least_sectors);
  }
  return "";
}

std::string why_it_limits(const Explanation& e, const PredictedTime& prediction) {
  const int warps = divide_up(e.tiling.threads_x * e.tiling.threads_y, emulator::WARP_SIZE);
  if (prediction.limit == Bottleneck::few_warps) {
    return format(" to hide their waiting: a multiprocessor holds %d",
                  warps * prediction.resident_blocks);
  }
  if (prediction.limit == Bottleneck::few_blocks) {
    return format(" to keep the card busy: it has %lld", e.geometry.blocks);
  }
  return "";
}

}  // namespace

std::string about_time(const Explanation& e) {
  const Target& target = e.target;
  if (e.prediction) {
    return paragraph(
        "Time",
        format("%s, limited by %s%s. That is a prediction for %s of capability %d.%d: half of such "
               "predictions are within %.0f%%, and nearly all within %.0f%%.",
               duration_text(e.prediction->seconds).c_str(), name_of(e.prediction->limit),
               why_it_limits(e, *e.prediction).c_str(),
               counted(target.multiprocessors.value_or(0), "multiprocessor").c_str(),
               target.capability.value_or(0) / 10, target.capability.value_or(0) % 10,
               100 * USUAL_ERROR, 100 * LARGE_ERROR));
  }
  const std::string for_an_h100 = "--sms~132 --capability~9.0";
  const Generation* generation = find_generation(target.capability.value_or(0));
  if (!target.capability || (generation != nullptr && generation->speeds != nullptr)) {
    return paragraph("Time", "unknown until you name a card. For a prediction and advice, add " +
                                 for_an_h100 + ".");
  }
  return paragraph("Time",
                   format("unknown: the lab has no speeds for capability %d.%d. On such a "
                          "card, make~card-constants measures them, and docs/explain.md "
                          "says what to do with them. For advice meanwhile, use %s.",
                          *target.capability / 10, *target.capability % 10, for_an_h100.c_str()));
}

std::string worst_lines(const Explanation& e) {
  std::string text;
  for (std::size_t i = 0; i < std::min(MOST_LINES_SHOWN, e.lines.size()); ++i) {
    const LineCost& line = e.lines[i];
    const std::string fault = fault_of(line);
    text += paragraph(i == 0 ? "Worst" : "",
                      format("%s %s, %.0f%% of the memory's work%s.", place_of(line).c_str(),
                             what_it_does(line).c_str(), 100 * line.share,
                             fault.empty() ? "" : (": " + fault).c_str()));
    const bool goes_on =
        i + 1 < std::min(MOST_LINES_SHOWN, e.lines.size()) && e.lines[i + 1].line == line.line;
    if (!goes_on && !line.text.empty()) {
      text += format("%*s%s\n", LABEL_WIDTH + 4, "", printable(line.text).c_str());
    }
  }
  return text;
}

std::string all_lines(const Explanation& e) {
  std::size_t width = 0;
  for (const LineCost& line : e.lines) {
    width = std::max(width, place_of(line).size() + 1 + what_it_does(line).size());
  }
  const int left = static_cast<int>(width);
  std::string table = format("%-*s %6s %14s %8s %12s\n", left, "For each request", "share",
                             "requests", "sectors", "bank passes");
  for (const LineCost& line : e.lines) {
    const Tally& tally = line.tally;
    const auto average = [&](double sum, bool applies) {
      return applies ? format("%.3f", tally.per_request(sum)) : "-";
    };
    std::string remark = fault_of(line);
    if (tally.requests == 0) remark = "nvcc drops these, or joins them to another line's";
    table += format("%-*s %5.1f%% %14.0f %8s %12s%s\n", left,
                    (place_of(line) + ' ' + what_it_does(line)).c_str(), 100 * line.share,
                    tally.requests, average(tally.sectors, line.memory != Memory::shared).c_str(),
                    average(tally.passes, counts_passes(e, line)).c_str(),
                    remark.empty() ? "" : ("  " + remark).c_str());
    if (!line.text.empty()) table += "    " + printable(line.text) + '\n';
  }
  return table;
}

std::string about_advice(const Explanation& e) {
  if (!e.prediction) return "";
  if (e.advice.empty()) {
    return paragraph("Advice", "None of the changes that the lab knows would save much.");
  }
  std::string text;
  for (std::size_t i = 0; i < std::min(MOST_ADVICE_SHOWN, e.advice.size()); ++i) {
    const Advice& advice = e.advice[i];
    text += paragraph(i == 0 ? "Advice" : "",
                      format("%zu. %s Predicted: %s, %.0f%% less.", i + 1, advice.text.c_str(),
                             duration_text(advice.seconds).c_str(),
                             100 * (1 - advice.seconds / e.prediction->seconds)));
  }
  return text;
}

}  // namespace explain
