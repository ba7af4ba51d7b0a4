#include "src/data/file_name.h"

#include <cctype>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace data {

std::string FileName::text() const {
  return capitalised(kernel) + "." + device +
         (block == AUTO_BLOCK ? ".auto" : format(".%02d", block));
}

std::optional<FileName> parse_file_name(const std::string& path) {
  std::vector<std::string> parts = split(base_name(path), '.');
  if (parts.size() > 3 && is_one_of(parts.back(), "txt csv tsv dat")) parts.pop_back();
  if (parts.size() < 3) return {};
  const std::string kernel = lower_case(parts.front());
  const std::string device = joined({parts.begin() + 1, parts.end() - 1}, ".");
  const std::optional<int> block = parse_block(parts.back());
  const bool is_numbered_copy = parts.size() > 3 && parse_block(parts[parts.size() - 2]) &&
                                parts.back().size() == 1;  // Global.K620.16.1
  if (!is_kernel_name(kernel) || device.empty() || !block || is_numbered_copy) return {};
  return FileName{kernel, device, *block};
}

Header settings_in(const std::string& device) {
  Header settings = {{"type", "float"}, {"pad", "1"}, {"cold", "no"}};
  std::vector<std::string> parts = split(device, '-');
  const auto take = [&](bool matches, const char* key, const std::string& value) {
    if (!matches || parts.size() == 1) return;
    settings[key] = value;
    parts.pop_back();
  };
  take(is_one_of(parts.back(), "ones positive"), "fill", parts.back());
  take(parts.back() == "cold", "cold", "yes");
  const std::string pad = starts_with(parts.back(), "pad") ? parts.back().substr(3) : "";
  take(whole_number(pad).has_value(), "pad", pad);
  take(is_one_of(parts.back(), "double int"), "type", parts.back());
  for (const std::string& part : parts) {  // it comes before any label
    if (starts_with(part, "slice") && whole_number(part.substr(5)))
      settings.emplace("slice", part.substr(5));
  }
  settings["gpu"] = joined(parts, "-");
  settings["emulated"] = starts_with(device, "CPU") ? "yes" : "no";
  return settings;
}

std::optional<int> parse_block(const std::string& word) {
  if (word == "auto") return AUTO_BLOCK;
  const long long block = whole_number(word).value_or(0);
  if (block < 1 || word.size() > 2) return {};
  return block;
}

bool is_kernel_name(const std::string& word) {
  return std::islower(static_cast<unsigned char>(word[0])) &&
         word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
}

std::string capitalised(std::string word) {
  word[0] = std::toupper(static_cast<unsigned char>(word[0]));
  return word;
}

}  // namespace data
