#include "homework/grader/verdict.h"

#include <algorithm>
#include <numeric>

#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {

void Verdict::add(int n, const Run& run) {
  for (const std::string& need : run.needs) {
    if (std::count(needs.begin(), needs.end(), need) == 0) needs.push_back(need);
  }
  if (run.right()) {
    const auto has_n = [n](const std::vector<int>& sizes) {
      return std::count(sizes.begin(), sizes.end(), n) > 0;
    };
    if (!has_n(passed) && !has_n(failed)) passed.push_back(n);
    if (right() && telling_run.notes.empty()) telling_run = run;
    return;
  }
  passed.erase(std::remove(passed.begin(), passed.end(), n), passed.end());
  reasons.emplace(n, run.reason);
  if (run.status != Status::not_checked) failed.push_back(n);
  if (!right() && (status != Status::not_checked || run.status == Status::not_checked)) return;
  status = run.status;
  reason = format("At n = %d, %s", n, run.reason.c_str());
  telling_run = run;
  telling_size = n;
}

int Verdict::largest_passed() const {
  return passed.empty() ? 0 : *std::max_element(passed.begin(), passed.end());
}

std::string Verdict::sizes_sentence() const {
  if (failed.empty()) return "";
  if (passed.empty()) return format("Right at none of %zu sizes.", failed.size());
  std::string text = format("Right at %zu of %zu sizes: %s.", passed.size(),
                            passed.size() + failed.size(), sizes_text(passed).c_str());
  const int largest = largest_passed();
  if (largest < *std::min_element(failed.begin(), failed.end()))
    return text + format(" That is only up to %d.", largest);

  const int step = std::accumulate(passed.begin(), passed.end(), 0, std::gcd<int, int>);
  if (std::none_of(failed.begin(), failed.end(), [&](int n) { return n % step == 0; })) {
    text += format(" That is only at multiples of %d.", step);
  }
  return text;
}

std::string Verdict::short_reason() const {
  if (no_kernel) return NO_KERNEL;
  std::string text = right() ? joined(needs, " ") : reason;
  if (!right() && !telling_run.notes.empty())
    text = trimmed(text, ".") + ". " + joined(telling_run.notes, " ");
  return printable(replaced(text, "\n", " ").substr(0, 600));
}

std::string sizes_text(const std::vector<int>& sizes) {
  std::string text;
  for (const int n : sizes) text += (text.empty() ? "" : " ") + std::to_string(n);
  return text;
}

}  // namespace homework
