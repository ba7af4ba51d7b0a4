#include "src/profile/target.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/text.h"
#include "src/profile/card_file.h"
#include "src/profile/named_cards.h"

namespace profile {
namespace {

// A maker, a brand, a socket or the memory: "A100-SXM4-40GB".
bool tells_nothing(const std::string& word) {
  const std::size_t digits = word.find_first_not_of(DIGITS);
  return is_one_of(word, "nvidia geforce tesla quadro gpu") || starts_with(word, "sxm") ||
         starts_with(word, "hbm") ||
         (digits > 0 && word.find("gb") == digits && contains(word, "gb"));
}

// The first file in the folder of cards that passes the test.
template <typename Test>
std::optional<Target> measured_card(const Test& is_wanted) {
  for (const std::string& path :
       is_folder(CARDS_FOLDER) ? list_folder(CARDS_FOLDER) : std::vector<std::string>{}) {
    if (!ends_with(path, CARD_ENDING)) continue;
    if (Target card = read_card_file(path); is_wanted(card)) return card;
  }
  return std::nullopt;
}

std::optional<Target> measured_card_named(const std::string& name) {
  return measured_card([&](const Target& card) { return card_key(card.name) == card_key(name); });
}

Target of_generation(int capability) {
  Target target{"", std::nullopt, capability, capacity_of(capability), std::nullopt};
  const Generation* const row = find_generation(capability);
  if (row != nullptr && row->speeds != nullptr) target.speeds = *row->speeds;
  return target;
}

Target of_listed(const NamedCard& card) {
  Target target = of_generation(card.capability);
  target.name = card.name;
  target.multiprocessors = card.multiprocessors;
  if (!target.speeds) return target;
  Speeds& speeds = *target.speeds;
  // L2 is built of like slices, so what it can deliver goes with its size.
  const double l2_rate = card.l2_rate > 0 ? card.l2_rate : card.l2_mib / speeds.l2_mib;
  const double crowding = card.multiprocessors / speeds.multiprocessors / l2_rate;
  for (double* cycles :
       {&speeds.load_together, &speeds.store_together, &speeds.part_store_together})
    *cycles *= crowding;
  speeds.multiprocessors = card.multiprocessors;
  speeds.megahertz = card.megahertz;
  speeds.l2_mib = card.l2_mib;
  speeds.memory_gb_per_second = card.memory_gb_per_second;
  return target;
}

Target of_name(const std::string& name) {
  if (ends_with(name, CARD_ENDING) || contains(name, "/")) return read_card_file(name);
  if (const auto measured = measured_card_named(name)) return *measured;
  std::vector<std::string> names;
  // A laptop's card may have no namesake for the desktop, and PCIe may make no difference.
  const std::string key = card_key(name);
  for (const std::string& wanted : {key, key + "laptop", replaced(key, "pcie", "")}) {
    names.clear();
    for (const NamedCard& card : NAMED_CARDS) {
      if (card_key(card.name) == wanted) return of_listed(card);
      names.emplace_back(card.name);
    }
  }
  throw UsageError("the card \"" + printable(name) + "\" is not known. On that card, make " +
                   "card-constants measures it. Or choose the nearest of " + joined(names, ", ") +
                   ".");
}

Target of_own(const Card& card) {
  Target target = measured_card_named(card.name).value_or(of_listed(
      {"", card.capability, std::max(card.multiprocessors, card.sliced_from), card.clock_khz / 1e3,
       static_cast<double>(card.l2_bytes) / (1 << 20), card.memory_bytes_per_second / 1e9}));
  target.name = card.name;
  target.multiprocessors = card.multiprocessors;
  target.capacity = {card.threads_per_multiprocessor, card.blocks_per_multiprocessor,
                     card.registers_per_multiprocessor, card.shared_bytes_per_multiprocessor};
  return target;
}

// A measured card stands for its generation, if the table has no speeds for that.
Target of_capability(int capability) {
  Target target = of_generation(capability);
  if (target.speeds) return target;
  target = measured_card([&](const Target& card) {
             return card.capability == capability;
           }).value_or(target);
  target.name.clear();
  target.multiprocessors.reset();
  return target;
}

}  // namespace

std::string card_key(const std::string& name) {
  std::string key;
  for (const std::string& word : words_of(lower_case(name), " \t-_")) {
    if (!tells_nothing(word)) key += word;
  }
  return key;
}

Target target_for(const CardChoice& choice, const std::optional<Card>& own) {
  if (!choice.name.empty() && choice.capability)
    throw UsageError("a card's name gives its capability, so give only one of the two.");
  Target target = !choice.name.empty() ? of_name(choice.name)
                  : choice.capability  ? of_capability(*choice.capability)
                  : own                ? of_own(*own)
                                       : Target{};
  if (choice.multiprocessors && choice.multiprocessors != target.multiprocessors) {
    target.name.clear();
    target.multiprocessors = choice.multiprocessors;
  }
  if (own && !target.multiprocessors) target.multiprocessors = own->multiprocessors;
  if (!target.speeds) return target;
  if (choice.megahertz) target.speeds->megahertz = *choice.megahertz;
  // A larger card than the usual one has more of L2's bandwidth and of main memory's.
  const double larger = target.multiprocessors.value_or(0) / target.speeds->multiprocessors;
  if (larger > 1) {
    target.speeds->multiprocessors *= larger;
    target.speeds->memory_gb_per_second *= larger;
  }
  return target;
}

}  // namespace profile
