// Small pieces of the report's sentences, and what its terms mean.
#pragma once

#include <string>
#include <vector>

namespace report {

// "rises 2.3%"
std::string rises_or_falls(double fraction);

// "2,601", or "7.5" for an average.
std::string amount(double count);

// "1 pass", "4 passes"
std::string counted(double count, const std::string& noun);

// "a, b and c"
std::string listed(std::vector<std::string> items);

// "1, 2, 3, 4, 5 and 9 more"
std::string some_of(const std::vector<int>& sizes);

struct Term {
  const char* word;
  const char* meaning;
};

// Those of the lab's terms that `text` uses.
std::vector<Term> terms_in(const std::string& text);

}  // namespace report
