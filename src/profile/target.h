// The GPU that a profile is for: the machine's own, a named one, or as much as the options
// describe.
#pragma once

#include <optional>
#include <string>

#include "src/profile/generations.h"
#include "src/profile/occupancy.h"

namespace profile {

// With no card named, lines and advice are weighed for this one.
constexpr int USUAL_CAPABILITY = 90;

struct Target {
  std::string name;                    // empty unless it is one certain card
  std::optional<int> multiprocessors;  // fewer than the speeds', in a slice
  std::optional<int> capability;
  std::optional<Capacity> capacity;
  std::optional<Speeds> speeds;
  std::string measured_in{};  // the file of its constants, if they do not come from the table
};

// What a user has asked for. Any of it may be missing.
struct CardChoice {
  std::string name{};  // or the path of a card's file
  std::optional<int> capability{}, multiprocessors{}, megahertz{};

  bool names_a_card() const { return !name.empty() || (capability && multiprocessors); }
};

// `own` is the machine's GPU, which supplies what the choice does not say.
// Throws UsageError for an unknown name, and RunError for a file that cannot be used.
Target target_for(const CardChoice& choice, const std::optional<Card>& own = {});

// The same for "NVIDIA GeForce RTX 3060" and "rtx3060".
std::string card_key(const std::string& name);

}  // namespace profile
