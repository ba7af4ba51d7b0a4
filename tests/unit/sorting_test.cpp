#include "src/common/sorting.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>

namespace {

TEST(Sorting, AgreesWithTheLibraryAndKeepsTheOrderOfEqualItems) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
  const auto is_shorter = [](const std::string& a, const std::string& b) {
    return a.size() < b.size();
  };
  for (std::size_t count = 0; count < 100; ++count) {
    std::vector<std::string> words(count);
    for (std::string& word : words) word = std::to_string(random() % 2000);
    std::vector<std::string> expected = words;
    std::stable_sort(expected.begin(), expected.end(), is_shorter);
    sort_stably(words, is_shorter);
    ASSERT_EQ(words, expected);
  }
}

}  // namespace
