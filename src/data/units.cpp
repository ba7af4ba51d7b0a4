#include "src/data/units.h"

#include <cctype>
#include <utility>
#include <vector>

#include "src/common/text.h"
#include "src/product/kernel_table.h"

namespace data {
namespace {

using Words = std::vector<std::string>;

std::string with_plain_micro(std::string text) {
  for (const char* micro : {"\u00B5s", "\u03BCs", "\xB5s"}) text = replaced(text, micro, "us");
  return text;
}

// A bracket reads as "in": "Time (ms)", "time/ms" and "timeMs" give time in ms, time / ms and time
// ms.
Words words_in(std::string text) {
  text = replaced(replaced(text, "\uFF08", "("), "\uFF09", ")");  // full-width brackets
  text = replaced(replaced(with_plain_micro(text), "*", " x "), "\u00D7", " x ");
  std::string spaced;
  unsigned char before = ' ';
  for (const unsigned char letter : replaced(text, "mS", "ms")) {
    if ((std::isupper(letter) && std::islower(before)) ||
        (std::isalpha(letter) && std::isdigit(before)))
      spaced += ' ';
    if (letter == '(' || letter == '[') {
      spaced += " in ";
    } else if (letter == '/' || letter == '%') {
      spaced += {' ', static_cast<char>(letter), ' '};
    } else {
      spaced += std::isalnum(letter) || letter == '\'' || letter > 127 ? letter : ' ';
    }
    before = letter;
  }
  spaced = " " + lower_case(spaced) + " ";
  for (const std::string unit : {"ms ", "us ", "ns "})
    spaced = replaced(spaced, "time" + unit, "time " + unit);
  // "m.s." is a unit, but "n s" may be the headings of two columns.
  spaced = replaced(replaced(spaced, " m s ", " ms "), " u s ", " us ");
  for (const std::string prefix : {"milli", "micro", "nano", " m"})
    spaced = replaced(spaced, prefix + " sec", prefix + "sec");
  return words_of(spaced);
}

bool has_digit(const std::string& word) { return word.find_first_of(DIGITS) != std::string::npos; }

bool is_time_word(const std::string& word) {
  return (contains(word, "time") && !contains(word, "stamp")) ||
         is_one_of(word, "t timing timings duration elapsed latency zeit temps tiempo tempo");
}

// A part of a second, misspelt or in another language.
bool is_unknown_unit(const std::string& word) {
  bool is_unit = ends_with(word, "seconds") || is_one_of(word, "мс мкс 毫秒 微秒");
  for (const char* start : {"millise", "milise", "microse", "mikrose", "nanose"})
    is_unit |= starts_with(word, start);
  return is_unit && unit_named(word) == 0;
}

bool is_foreign_word(const std::string& word) {
  return contains(word, "flop") || is_unknown_unit(word) ||
         is_one_of(word, "speedup throughput bandwidth gops cycles ticks minutes hours");
}

// A stated unit outweighs all other words, as in "min time (ms)".
Statement settled(const Statement& found) {
  return found.unit > 0 ? Statement{found.unit, true, false} : found;
}

}  // namespace

double unit_named(const std::string& text) {
  const std::string word = with_plain_micro(text);
  constexpr std::pair<const char*, double> PREFIXES[] = {
      {"", 1},         {"m", 1e-3}, {"milli", 1e-3}, {"u", 1e-6},
      {"micro", 1e-6}, {"n", 1e-9}, {"nano", 1e-9}};
  for (const auto& [prefix, seconds] : PREFIXES) {
    const std::string start = prefix;
    if (starts_with(word, start) &&
        is_one_of(word.substr(start.size()), "s sec secs second seconds")) {
      return seconds;
    }
  }
  return 0;
}

Statement read_heading(const std::string& text) {
  Statement found;
  bool is_scaled = contains(text, "^");  // by a power of ten
  std::string before;
  bool unit_is_due = false;
  for (const std::string& word : words_in(text)) {
    const double unit = unit_named(word);
    const bool is_rate = before == "per" || (before == "/" && !found.names_time);  // GB/s
    const bool is_multiple = unit_is_due && has_digit(before);                     // Time (0.001 s)
    if (unit > 0 && (is_rate || is_multiple)) return {0, found.names_time, true};
    if (unit > 0) found.unit = unit;
    const bool could_be_unit = !has_digit(word) && !is_one_of(word, "avg average mean median best");
    found.is_foreign |= (before == "in" && could_be_unit) || is_foreign_word(word) ||
                        (before == "/" && find_kernel(word) != nullptr) ||  // Global/Shared
                        is_one_of(word,
                                  "% ratio relative normalized normalised speed performance "
                                  "perf rate error min h ps 1000");
    is_scaled |= word == "x1000" || (before == "x" && word == "1000");
    found.names_time |= is_time_word(word);
    found.names_curve |=
        has_digit(word) || find_kernel(word) != nullptr || is_one_of(word, "y tiled gpu cuda");
    unit_is_due |= word == "in";
    before = word;
  }
  return is_scaled ? Statement{0, found.names_time, true} : settled(found);
}

Statement read_remark(const std::string& text) {
  const Words words = words_in(text);
  Statement found;
  for (size_t i = 0; i < words.size(); i++) {
    const std::string& word = words[i];
    const std::string before = i > 0 ? words[i - 1] : "";
    found.names_time |= is_time_word(word) || is_one_of(word, "unit units");
    const bool is_factor =
        word == "x1000" || (word == "x" && i + 1 < words.size() && has_digit(words[i + 1]));
    if (is_time_word(before) && is_factor) return {0, true, true};  // "Times x 1000"
    if (has_digit(before) || before == "per") continue;             // "after a warm-up of 200 ms"
    // "Bob's", "for us", "second run" and "MS Excel" name no unit.
    const bool is_also_english =
        is_one_of(word, "s us second") || (word == "ms" && !contains(text, "ms"));
    const bool unit_is_due = words.size() == 1 || is_one_of(before, "in unit units") ||
                             is_time_word(before) || (before == "/" && found.names_time);
    if (unit_named(word) > 0 && (unit_is_due || !is_also_english)) found.unit = unit_named(word);
    // "Times in jiffies", "unit: min"
    const bool ends_statement = i > 0 && i + 1 == words.size() && !has_digit(word) &&
                                is_one_of(before == "in" && i > 1 ? words[i - 2] + "-in" : before,
                                          "time-in times-in timings-in unit units");
    found.is_foreign |= is_foreign_word(word) || ends_statement;
  }
  return settled(found);
}

}  // namespace data
