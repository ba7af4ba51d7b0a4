#include "src/report/wording.h"

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/data/series.h"

namespace report {
namespace {

constexpr Term TERMS[] = {
    {"GFLOP/s", "billions of multiplications and additions a second."},
    {"tile",
     "a small square of a matrix. A part-filled one at the edge takes about as long as a full "
     "one."},
    {"term", "one multiplication in the sum that gives an element of C."},
    {"multiprocessor", "one of the GPU's identical workers."},
    {"round",
     "one block of threads for each of the GPU's workers. A nearly empty last round still takes "
     "its time."},
    {"warp", "32 threads that run each instruction together."},
    {"sector", "32 bytes, the least that memory delivers."},
    {"cache line", "128 bytes, or four sectors."},
    {"L1 cache", "a small, fast copy of recently read memory."},
    {"bank", "one of the 32 counters at which fast memory serves its numbers."},
    {"pass", "one turn, in which each bank serves one number. The rest must wait."},
    {"ripple", "the usual change in time from one size to the next, apart from steps."},
};

std::string plural(const std::string& noun) { return noun + (ends_with(noun, "s") ? "es" : "s"); }

}  // namespace

std::string rises_or_falls(double fraction) {
  return (fraction < 0 ? "falls " : "rises ") + data::percent(fraction);
}

std::string amount(double count) {
  std::string text = format("%.1f", count);
  for (int at = static_cast<int>(text.size()) - 5; at > 0; at -= 3) text.insert(at, ",");
  return replaced(text, ".0", "");
}

std::string counted(double count, const std::string& noun) {
  return amount(count) + " " + (amount(count) == "1" ? noun : plural(noun));
}

std::string listed(std::vector<std::string> items) {
  if (items.size() < 2) return joined(items, "");
  const std::string last = items.back();
  items.pop_back();
  return joined(items, ", ") + " and " + last;
}

std::string some_of(const std::vector<int>& sizes) {
  constexpr std::size_t MOST = 5;
  std::vector<std::string> items;
  for (const int n : sizes) {
    if (items.size() < MOST) items.push_back(std::to_string(n));
  }
  if (sizes.size() > MOST) items.push_back(format("%zu more", sizes.size() - MOST));
  return listed(items);
}

std::vector<Term> terms_in(const std::string& text) {
  const std::string words = " " + joined(words_of(lower_case(text), " .,:;()'"), " ") + " ";
  std::vector<Term> terms;
  for (const Term& term : TERMS) {
    const std::string word = " " + lower_case(term.word);
    if (contains(words, word + " ") || contains(words, plural(word) + " ")) terms.push_back(term);
  }
  return terms;
}

}  // namespace report
