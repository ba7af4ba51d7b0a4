#include "src/profile/verdict.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/profile/causes.h"
#include "src/profile/paragraphs.h"

namespace profile {

namespace {

constexpr std::size_t MOST_LINES_SHOWN = 2;
constexpr std::size_t MOST_ADVICE_SHOWN = 3;

bool counts_passes(const Profile& profile, const LineCost& line) {
  return line.is_shared || !profile.target.capability ||
         causes_of(*profile.target.capability).l1_passes;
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

std::string why_it_limits(const Profile& profile, const PredictedTime& prediction) {
  const int warps = divide_up(profile.work.threads(), emulator::WARP_SIZE);
  if (prediction.limit == Bottleneck::few_warps) {
    return format(" to hide their waiting: a multiprocessor holds %d",
                  warps * prediction.resident_blocks);
  }
  if (prediction.limit == Bottleneck::few_blocks) {
    return format(" to keep the card busy: it has %lld", profile.work.blocks);
  }
  return "";
}

std::string capability_text(const Target& target) {
  return format("capability %d.%d", target.capability.value_or(0) / 10,
                target.capability.value_or(0) % 10);
}

// The figures are those of docs/results.md.
std::string how_far_checked(const Target& target) {
  const Generation* const row = find_generation(target.capability.value_or(0));
  const std::string source = target.measured_in.empty()
                                 ? ""
                                 : "Its constants are from " + printable(target.measured_in) + ". ";
  switch (row != nullptr ? row->evidence : Evidence::none) {
    case Evidence::hardware:
      return source +
             "Checked on hardware of that generation: half of such predictions are within 5%, and "
             "nearly all within 35%.";
    case Evidence::published_times:
      return source +
             "Checked against published times of three simple kernels on that generation, but not "
             "on hardware.";
    case Evidence::none:
      break;
  }
  return source + "Not checked: the model has been held against no times of that generation.";
}

std::string time_text(const Profile& profile) {
  const Target& target = profile.target;
  if (profile.prediction && target.speeds) {
    const std::string card = target.name.empty()
                                 ? counted(target.multiprocessors.value_or(0), "multiprocessor") +
                                       " of " + capability_text(target)
                                 : "the " + target.name;
    return format("%s, limited by %s%s. That is a prediction for %s at %.0f~MHz. %s",
                  duration_text(profile.prediction->seconds).c_str(),
                  name_of(profile.prediction->limit),
                  why_it_limits(profile, *profile.prediction).c_str(), card.c_str(),
                  target.speeds->megahertz, how_far_checked(target).c_str());
  }
  if (!profile.work.product) {
    return "unknown: a trace shows no arithmetic, and only that of a matrix product follows from "
           "its accesses.";
  }
  if (!target.capability || (target.speeds && !target.multiprocessors))
    return "unknown until you name a card, as in --card~T4.";
  if (target.speeds) return "unknown: a block does not fit this card.";
  return "unknown: the lab has no constants for " + capability_text(target) +
         ". On such a card, make~card-constants measures them in a few seconds.";
}

std::string occupancy_text(const Profile& profile) {
  if (!profile.target.capability) return "Unknown without a GPU. Name one, as in --card~T4.";
  const std::string capability = capability_text(profile.target);
  if (!profile.target.capacity) return "Unknown: the lab has no table for " + capability + ".";

  const Residency& residency = profile.residency;
  std::string allowed;
  for (const Limit& limit : residency.limits) {
    allowed += format("%s %s %d", allowed.empty() ? "" : ",", limit.resource, limit.blocks);
  }
  if (!residency.footprint || !residency.blocks || !residency.occupancy) {
    const int blocks = tightest(residency.limits);
    return format(
        "At most %.0f%%: registers are counted by nvcc, which has built nothing here for %s. A "
        "multiprocessor holds at most %s (limits:%s).",
        100 * occupancy_of(blocks, profile.work.threads(), *profile.target.capacity),
        capability.c_str(), counted(blocks, "block").c_str(), allowed.c_str());
  }
  return format(
      "%.0f%%: a multiprocessor of %s holds %s at once, limited by %s. A thread takes %d registers "
      "and a block %d bytes of shared memory. Blocks that each resource allows:%s.",
      100 * *residency.occupancy, capability.c_str(), counted(*residency.blocks, "block").c_str(),
      tightest_resources(residency.limits).c_str(), residency.footprint->registers_per_thread,
      residency.footprint->shared_bytes_per_block, allowed.c_str());
}

std::string worst_lines(const Profile& profile) {
  std::string text;
  for (std::size_t i = 0; i < std::min(MOST_LINES_SHOWN, profile.lines.size()); ++i) {
    const LineCost& line = profile.lines[i];
    const std::string fault = fault_of(line);
    text += paragraph(i == 0 ? "Worst" : "",
                      format("%s %s, %.0f%% of the memory's work%s.", place_of(line).c_str(),
                             what_it_does(line).c_str(), 100 * line.share,
                             fault.empty() ? "" : (": " + fault).c_str()));
    const bool goes_on = i + 1 < std::min(MOST_LINES_SHOWN, profile.lines.size()) &&
                         profile.lines[i + 1].line == line.line;
    if (!goes_on && !line.text.empty()) {
      text += format("%*s%s\n", LABEL_WIDTH + 4, "", printable(line.text).c_str());
    }
  }
  return text;
}

std::string gain_of(const Profile& profile, const Advice& advice) {
  if (advice.needs_larger_launch) return " That would show in a larger launch than this.";
  if (profile.prediction) {
    return format(" Predicted: %s, %.0f%% less.",
                  duration_text((1 - advice.saving) * profile.prediction->seconds).c_str(),
                  100 * advice.saving);
  }
  return profile.target.speeds && !profile.work.product
             ? format(" Its memory accesses would take %.0f%% less time.", 100 * advice.saving)
             : "";
}

std::string about_advice(const Profile& profile) {
  if (profile.advice.empty()) {
    return paragraph("Advice", "None of the changes that the lab knows would save much.");
  }
  std::string text;
  for (std::size_t i = 0; i < std::min(MOST_ADVICE_SHOWN, profile.advice.size()); ++i) {
    text += paragraph(i == 0 ? "Advice" : "", format("%zu. ", i + 1) + profile.advice[i].text +
                                                  gain_of(profile, profile.advice[i]));
  }
  return text;
}

}  // namespace

std::string about_occupancy(const Profile& profile) {
  return paragraph("Occupancy", occupancy_text(profile));
}

std::string all_lines(const Profile& profile) {
  std::size_t width = 0;
  for (const LineCost& line : profile.lines) {
    width = std::max(width, place_of(line).size() + 1 + what_it_does(line).size());
  }
  const int left = static_cast<int>(width);
  std::string table = format("%-*s %6s %14s %8s %12s\n", left, "For each request", "share",
                             "requests", "sectors", "bank passes");
  for (const LineCost& line : profile.lines) {
    const Tally& tally = line.tally;
    const auto average = [&](double sum, bool applies) {
      return applies ? format("%.3f", tally.per_request(sum)) : "-";
    };
    std::string remark = fault_of(line);
    if (tally.requests == 0) remark = "nvcc drops these, or joins them to another line's";
    table += format("%-*s %5.1f%% %14.0f %8s %12s%s\n", left,
                    (place_of(line) + ' ' + what_it_does(line)).c_str(), 100 * line.share,
                    tally.requests, average(tally.sectors, !line.is_shared).c_str(),
                    average(tally.passes, counts_passes(profile, line)).c_str(),
                    remark.empty() ? "" : ("  " + remark).c_str());
    if (!line.text.empty()) table += "    " + printable(line.text) + '\n';
  }
  return table;
}

std::string verdict(const Profile& profile) {
  return paragraph("Time", time_text(profile)) + worst_lines(profile) + about_advice(profile);
}

}  // namespace profile
