// How the machines of a class stand to the others of their kind, in words.
#pragma once

#include <string>
#include <vector>

#include "src/data/kinds.h"

namespace report {

// Worst first. Those that could be compared with no other come last.
std::vector<const data::Machine*> ranking_of(const data::CardKind& kind);

// What a kind's machines are held against: "the median Tesla T4", or its one machine that is not
// slow.
std::string yardstick_of(const data::CardKind& kind);

// For a ranking: "+4.2%", "-0.3%" or "not compared".
std::string figure_of(const data::Machine& machine);

// A sentence on all of a machine's curves, or on one. Empty if it is alone of its kind.
std::string standing_of(const data::Machine& machine, const data::CardKind& kind);
std::string standing_on(const std::string& curve, const data::Machine& machine,
                        const data::CardKind& kind);

struct ClassSummary {
  std::string heading, text;            // empty unless two of the user's machines are there
  const data::Device* worst = nullptr;  // against its own kind
};
ClassSummary summary_of(const std::vector<data::CardKind>& kinds);

}  // namespace report
