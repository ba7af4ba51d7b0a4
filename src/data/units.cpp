#include "src/data/units.h"

#include <cctype>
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

// A bracket or a colon reads as "in": "Time (ms)" gives Time in ms.
Words words_in(std::string text) {
  text = replaced(replaced(text, "\uFF08", "("), "\uFF09", ")");  // full-width brackets
  std::string spaced;
  for (const char letter : replaced(with_plain_micro(text), "\u00D7", "*")) {
    const unsigned char byte = letter;
    spaced += contains("([:=", {&letter, 1})                       ? " in "
              : contains("/%*", {&letter, 1})                      ? std::string{' ', letter, ' '}
              : std::isalnum(byte) || letter == '\'' || byte > 127 ? std::string{letter}
                                                                   : " ";
  }
  return words_of(spaced);
}

// A heading may run its words together, as in "elapsedMs", or take a unit apart, as in "m.s.".
Words heading_words(const std::string& text) {
  std::string spaced = " ";
  for (const unsigned char letter : replaced(joined(words_in(text), " "), "mS", "ms") + " ") {
    const unsigned char before = spaced.back();
    if ((std::isupper(letter) && std::islower(before)) ||
        (std::isalpha(letter) && std::isdigit(before)))
      spaced += ' ';
    spaced += letter;
  }
  spaced = replaced(replaced(lower_case(spaced), " m s ", " ms "), " u s ", " us ");
  for (const std::string unit : {"ms ", "us ", "ns "})
    spaced = replaced(spaced, "time" + unit, "time " + unit);
  for (const std::string prefix : {"milli", "micro", "nano", " m"})
    spaced = replaced(spaced, prefix + " sec", prefix + "sec");
  return words_of(spaced);
}

bool has_digit(const std::string& word) { return word.find_first_of(DIGITS) != std::string::npos; }

bool is_time_word(const std::string& word) {
  return is_one_of(
      word, "t time times timing timings runtime duration elapsed latency zeit temps tiempo tempo");
}

}  // namespace

double unit_named(const std::string& text) {
  const std::string word = with_plain_micro(text);
  const auto is = [&](const std::string& prefix) {
    return starts_with(word, prefix) &&
           is_one_of(word.substr(prefix.size()), "s sec secs second seconds");
  };
  if (is("m") || is("milli")) return 1e-3;
  if (is("u") || is("micro")) return 1e-6;
  if (is("n") || is("nano")) return 1e-9;
  return is("") ? 1 : 0;
}

Heading read_heading(const std::string& text) {
  Heading found;
  bool is_scaled = contains(text, "^");  // by a power of ten
  std::string before;
  bool unit_is_due = false;
  for (const std::string& word : heading_words(text)) {
    const double unit = unit_named(word);
    const bool is_rate = before == "per" || (before == "/" && !found.names_time);  // GB/s
    is_scaled |= unit > 0 && (is_rate || (unit_is_due && has_digit(before)));      // (0.001 s)
    is_scaled |= word == "x1000" || (is_one_of(before, "x *") && word == "1000");
    if (unit > 0) found.unit = unit;
    const bool could_be_unit = !has_digit(word) && !is_one_of(word, "avg average mean median best");
    found.is_foreign |=
        (before == "in" && could_be_unit) ||
        (before == "/" && find_kernel(word) != nullptr) ||  // Global/Shared
        contains(word, "flop") ||
        is_one_of(
            word,
            "% ratio relative normalized normalised speed speedup throughput "
            "bandwidth gops performance perf rate error min minutes h hours ps cycles ticks 1000");
    const bool is_curve = has_digit(word) || find_kernel(word) != nullptr ||
                          is_one_of(word, "y tiled gpu cuda kernel");
    const bool is_time = is_time_word(word) || (contains(word, "time") && !contains(word, "stamp"));
    found.names_time |= is_time;
    found.names_curve |= is_curve;
    const bool is_joint = !before.empty() && is_one_of(word, "in /");
    found.other_words += !is_curve && !is_time && unit == 0 && !is_joint;
    unit_is_due |= word == "in";
    before = word;
  }
  // A stated unit outweighs all other words, as in "min time (ms)".
  found.is_foreign = is_scaled || (found.is_foreign && found.unit == 0);
  if (is_scaled) found.unit = 0;
  found.names_time |= found.unit > 0;
  return found;
}

bool announces_unit(const std::string& text, bool is_title) {
  const Words words = words_in(text);
  std::string before = words.size() == 1 ? "in" : "";
  bool is_about_times = false;
  for (const std::string& typed : words) {
    const std::string word = lower_case(typed);
    if (is_time_word(before) && is_one_of(word, "x * x1000")) return true;
    const bool is_unit = unit_named(word) > 0
                             ? unit_named(word) < 1
                             : starts_with(word, "millise") || (is_about_times && before == "in" &&
                                                                read_heading(word).is_foreign);
    const bool is_due = is_one_of(before, "in /") || is_time_word(before) ||
                        (is_title && !has_digit(before) && word != "us");
    const bool may_be_name = word.size() == 2 && word != typed;  // "US", "Ms"
    const bool stands_out = !may_be_name && (is_title || &typed == &words.back());
    if (is_unit && is_due && (is_about_times || stands_out)) return true;
    is_about_times |= is_time_word(word);
    before = word;
  }
  return false;
}

}  // namespace data
