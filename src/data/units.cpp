#include "src/data/units.h"

#include <cctype>
#include <utility>
#include <vector>

#include "src/common/text.h"

namespace {

// "Time (ms)", "time/ms" and "timeMs" give time in ms, time / ms and time ms.
std::vector<std::string> words_in(const std::string& text) {
  std::string spaced;
  unsigned char before = ' ';
  for (const unsigned char letter : replaced(replaced(text, "\u00B5", "u"), "\u03BC", "u")) {
    const bool starts_word = std::isupper(letter) && std::islower(before) && letter != 'S';
    if (starts_word || (std::isalpha(letter) && std::isdigit(before))) spaced += ' ';
    if (letter == '(' || letter == '[') {
      spaced += " in ";
    } else if (letter == '/' || letter == '%') {
      spaced += {' ', static_cast<char>(letter), ' '};
    } else if (letter == 0xB5) {  // µ, as Windows saves it
      spaced += 'u';
    } else {
      spaced += std::isalnum(letter) || letter == '\'' || letter > 127 ? letter : ' ';
    }
    if (letter == 'S' && std::islower(before) && !ends_with(spaced, "mS")) {
      spaced.insert(spaced.size() - 1, " ");
    }
    before = letter;
  }
  return words_of(lower_case(spaced));
}

bool is_time_word(const std::string& word) {
  return (contains(word, "time") && !contains(word, "stamp")) ||
         is_one_of(word, "t timing timings duration elapsed latency");
}

bool is_foreign_word(const std::string& word) {
  return contains(word, "flop") || (contains(word, "second") && word != "secondary") ||
         is_one_of(word,
                   "speedup throughput bandwidth performance efficiency gops tops fps cycles ticks "
                   "clocks minutes hours psec");
}

Statement read_words(const std::string& text, bool is_heading) {
  const std::vector<std::string> words = words_in(text);
  Statement found;
  bool unit_is_due = false;
  bool is_rate = false;
  for (size_t i = 0; i < words.size(); i++) {
    const std::string& word = words[i];
    const std::string before = i > 0 ? words[i - 1] : "in";
    const bool is_announced = is_one_of(before, "in unit units /") || is_time_word(before);
    // "a warm-up of 200 ms" and "Time (0.001 s)" do not make ms or s the unit.
    const bool is_amount = std::isdigit(static_cast<unsigned char>(before[0]));
    if (const double unit = unit_named(word); unit > 0) {
      const bool is_also_english = is_one_of(word, "s us second");
      if (before == "per" || (before == "/" && !found.names_time)) {
        is_rate = true;
      } else if (is_amount) {
        if (is_heading && !unit_is_due) found.unit = unit;
        if (is_heading && unit_is_due) found.is_foreign = true;
      } else if (is_heading ||
                 (is_also_english ? is_announced && (i > 0 || words.size() == 1) && word != "second"
                                  : true)) {
        found.unit = unit;
      }
    } else if (is_heading) {
      const bool is_statistic = is_one_of(word, "avg average mean median best");
      const bool is_name = word.find_first_of(DIGITS) != std::string::npos;
      found.is_foreign |= is_foreign_word(word) ||
                          (i > 0 && before == "in" && !is_statistic && !is_name) ||
                          is_one_of(word, "% ratio rate speed error gb mb bytes min mins h ps");
    } else {
      const bool ends_times_in = i > 1 && i + 1 == words.size() && before == "in" &&
                                 is_one_of(words[i - 2], "time times unit units");
      found.is_foreign |= (is_foreign_word(word) && word != "performance" && !is_amount) ||
                          ends_times_in ||
                          (i == 1 && is_one_of(before, "unit units") && words.size() == 2);
    }
    unit_is_due |= word == "in";
    found.names_time |= is_time_word(word);
  }
  if (is_rate && is_heading) return {0, false, true};
  if (found.unit > 0) return {found.unit, true, false};
  return found;
}

}  // namespace

double unit_named(const std::string& word) {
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

Statement read_heading(const std::string& text) { return read_words(text, true); }
Statement read_remark(const std::string& text) { return read_words(text, false); }
