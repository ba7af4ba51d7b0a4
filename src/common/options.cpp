#include "src/common/options.h"

#include <algorithm>
#include <cstring>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace {

bool looks_like_option(Word word) { return word.size() > 1 && word[0] == '-'; }

[[noreturn]] void refuse_word(Word word) {
  throw UsageError("\"" + printable(word) + "\" is not an option. See --help.");
}

const Option& find_option(Word word, const OptionTable& table) {
  const std::string name = word == "-h" ? "--help" : word.substr(0, word.find('='));
  for (const Option& option : table) {
    if (name == option.name) return option;
  }
  refuse_word(word);
}

std::string spelling_of(const Option& option) {
  return option.name + (option.value != nullptr ? std::string(" ") + option.value : "");
}

}  // namespace

std::vector<std::string> read_options(const std::vector<std::string>& words,
                                      const OptionTable& table) {
  std::vector<std::string> others;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      others.insert(others.end(), word + 1, words.end());
      break;
    }
    if (!looks_like_option(*word)) {
      others.push_back(*word);
      continue;
    }
    const Option& option = find_option(*word, table);
    const bool is_required = option.value != nullptr && option.value[0] != '[';
    std::string value;
    if (contains(*word, "=")) {
      if (option.value == nullptr) throw UsageError(format("%s takes no value.", option.name));
      value = word->substr(std::strlen(option.name) + 1);
    } else if (option.value != nullptr && word + 1 != words.end()) {
      // "--pad -5" is a bad value, which the option's own message explains best.
      if (is_required ? !starts_with(word[1], "--") : !looks_like_option(word[1])) value = *++word;
    }
    if (is_required && value.empty()) {
      throw UsageError(format("%s needs a value. See --help.", option.name));
    }
    option.apply(value);
  }
  return others;
}

void read_only_options(const std::vector<std::string>& words, const OptionTable& table) {
  const std::vector<std::string> others = read_options(words, table);
  if (!others.empty()) refuse_word(others[0]);
}

bool asks_for_help(const std::vector<std::string>& words) {
  return std::any_of(words.begin(), std::find(words.begin(), words.end(), "--"),
                     [](Word word) { return word == "-h" || word == "--help"; });
}

std::string options_help(const OptionTable& table) {
  std::size_t width = 0;
  for (const Option& option : table) width = std::max(width, spelling_of(option).size());
  const std::string next_line = "\n" + std::string(width + 4, ' ');
  std::string text;
  for (const Option& option : table) {
    text += format("  %-*s  %s\n", static_cast<int>(width), spelling_of(option).c_str(),
                   replaced(option.help, "\n", next_line).c_str());
  }
  return text;
}

void refuse_value(const std::string& option, const std::string& wanted, Word word) {
  throw UsageError(option + " takes " + wanted + ", not \"" + printable(word) + "\".");
}

int number_between(const std::string& option, Word word, int least, int most) {
  const std::optional<long long> value = whole_number(word);
  if (value && *value >= least && *value <= most) return static_cast<int>(*value);
  refuse_value(option, format("a whole number from %d to %d", least, most), word);
}
