// The one reader of command lines. A program lists its options in a table, which also gives --help.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

// An option's value, or a word that belongs to no option.
using Word = const std::string&;

struct Option {
  const char* name;   // "--pad"
  const char* value;  // "N"; "[LIST]" if it may be left out or empty; null if there is none
  const char* help;   // may run over several lines
  std::function<void(Word)> apply;
};

using OptionTable = std::vector<Option>;

// Applies each "--name VALUE" or "--name=VALUE" in turn, and gives the other words in their order.
// "-h" is "--help", and no word after "--" is an option. Throws UsageError.
std::vector<std::string> read_options(const std::vector<std::string>& words,
                                      const OptionTable& table);

// The same, for a command that takes no other words.
void read_only_options(const std::vector<std::string>& words, const OptionTable& table);

// For a command that answers --help before it reads anything else.
bool asks_for_help(const std::vector<std::string>& words);

// A line for each option, with the descriptions in one column.
std::string options_help(const OptionTable& table);

// Throws UsageError: --pad takes WANTED, not "WORD".
[[noreturn]] void refuse_value(const std::string& option, const std::string& wanted, Word word);

int number_between(const std::string& option, Word word, int least, int most);

template <typename Value, std::size_t COUNT>
Value choose(const std::string& option, Word word,
             const std::pair<const char*, Value> (&choices)[COUNT]) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (word == name) return value;
    names += (names.empty() ? "" : ", ") + std::string(name);
  }
  refuse_value(option, "one of " + names, word);
}
