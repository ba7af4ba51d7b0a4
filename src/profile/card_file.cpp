#include "src/profile/card_file.h"

#include <cmath>
#include <cstdlib>
#include <map>
#include <utility>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace profile {
namespace {

constexpr double LARGEST_CONSTANT = 1e6;

constexpr std::pair<const char*, double Speeds::*> SPEED_KEYS[] = {
    {"multiprocessors", &Speeds::multiprocessors},
    {"megahertz", &Speeds::megahertz},
    {"l1_kib", &Speeds::l1_kib},
    {"l2_mib", &Speeds::l2_mib},
    {"memory_gb_per_second", &Speeds::memory_gb_per_second},
    {"launch_microseconds", &Speeds::launch_microseconds},
    {"block_start", &Speeds::block_start},
    {"barrier", &Speeds::barrier},
    {"float_multiply_add", &Speeds::float_multiply_add},
    {"double_multiply_add", &Speeds::double_multiply_add},
    {"int_multiply_add", &Speeds::int_multiply_add},
    {"request", &Speeds::request},
    {"bank_pass", &Speeds::bank_pass},
    {"l2_wait", &Speeds::l2_wait},
    {"main_memory_wait", &Speeds::main_memory_wait},
    {"load_alone", &Speeds::load_alone},
    {"load_together", &Speeds::load_together},
    {"store_alone", &Speeds::store_alone},
    {"store_together", &Speeds::store_together},
    {"part_store_alone", &Speeds::part_store_alone},
    {"part_store_together", &Speeds::part_store_together}};

constexpr std::pair<const char*, int Capacity::*> CAPACITY_KEYS[] = {
    {"resident_threads", &Capacity::threads},
    {"resident_blocks", &Capacity::blocks},
    {"registers", &Capacity::registers},
    {"shared_bytes", &Capacity::shared_bytes}};

class Fields {
 public:
  Fields(const std::string& text, std::string path) : path_(std::move(path)) {
    for (const std::string& saved : lines_of(replaced(text, "\xEF\xBB\xBF", ""))) {
      const std::string line = trimmed(saved.substr(0, saved.find('#')));
      const std::size_t colon = line.find(':');
      if (line.empty()) continue;
      if (colon == std::string::npos || contains(line, std::string(1, '\0')))
        refuse("\"" + printable(line.substr(0, 60)) + "\" is not \"key: value\" in UTF-8");
      const std::string key = lower_case(trimmed(line.substr(0, colon)));
      if (!values_.emplace(key, trimmed(line.substr(colon + 1))).second)
        refuse(printable(key) + " is given twice");
    }
  }

  std::string text(const std::string& key) const {
    const auto found = values_.find(key);
    if (found == values_.end() || found->second.empty()) refuse(key + " is missing");
    return printable(found->second);
  }

  double number(const std::string& key, double least) const {
    const std::string word = text(key);
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    if (*end != '\0' || !(value >= least && value <= LARGEST_CONSTANT))
      refuse(format("%s is \"%s\", and not a number from %g to a million", key.c_str(),
                    word.c_str(), least));
    return value;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw RunError(printable(path_) + ": " + cause + ". make card-constants writes such a file.");
  }

  std::string path_;
  std::map<std::string, std::string> values_;
};

}  // namespace

std::string card_file_text(const Target& card) {
  const int capability = card.capability.value_or(0);
  std::string text = format(
      "# Measured by make card-constants. Where no unit is named, they are cycles.\n"
      "name: %s\ncapability: %d.%d\n",
      card.name.c_str(), capability / 10, capability % 10);
  for (const auto& [key, member] : CAPACITY_KEYS)
    text += format("%s: %d\n", key, card.capacity.value_or(Capacity{}).*member);
  for (const auto& [key, member] : SPEED_KEYS)
    text += format("%s: %.4g\n", key, card.speeds.value_or(Speeds{}).*member);
  return text + "format: 1\n";  // last, so that a file that is cut short lacks it
}

Target parse_card_file(const std::string& text, const std::string& path) {
  const Fields fields(text, path);
  const std::string name = fields.text("name");
  if (fields.text("format") != "1")
    throw RunError(printable(path) + " is from a newer version of the lab.");
  const auto capability = static_cast<int>(std::lround(10 * fields.number("capability", 1)));
  Capacity capacity{};
  for (const auto& [key, member] : CAPACITY_KEYS)
    capacity.*member = static_cast<int>(fields.number(key, 1));
  Speeds speeds{};
  for (const auto& [key, member] : SPEED_KEYS) {
    const double least = member == &Speeds::l1_kib            ? 0
                         : member == &Speeds::multiprocessors ? 1
                                                              : 0.001;
    speeds.*member = fields.number(key, least);
  }
  return {name, static_cast<int>(speeds.multiprocessors), capability, capacity, speeds, path};
}

Target read_card_file(const std::string& path) {
  return parse_card_file(read_file(path, /*most_megabytes=*/1), path);
}

}  // namespace profile
