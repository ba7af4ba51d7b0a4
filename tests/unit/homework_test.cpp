// The homework's file reader, generator and CPU product.

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include "homework/driver/generator.h"
#include "homework/driver/number_reader.h"
#include "homework/driver/reference.h"
#include "src/common/errors.h"

namespace homework {
namespace {

class TextFile {
 public:
  explicit TextFile(const std::string& text) : path(testing::TempDir() + "homework.XXXXXX") {
    close(mkstemp(path.data()));
    std::ofstream(path, std::ios::binary) << text;
  }
  ~TextFile() { std::remove(path.c_str()); }

  std::string path;
};

std::vector<int> numbers_in(const std::string& text) {
  const TextFile file(text);
  NumberReader reader(file.path);
  std::vector<int> numbers;
  for (int number = 0; reader.next(number);) numbers.push_back(number);
  return numbers;
}

// What follows the file's name in the complaint; empty if there is none.
std::string complaint_about(const std::string& text) {
  try {
    numbers_in(text);
    return "";
  } catch (const RunError& error) {
    const std::string message = error.what();
    return message.substr(message.find(", line ") + 2);
  }
}

TEST(HomeworkReader, ReadsAnyNumbersApartByAnyWhiteSpace) {
  const std::array<const char*, 7> gaps = {" ", "\t", "\n", "\r\n", "\r", "  ", " \r\n\r\n\t"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 10; ++trial) {
    std::vector<int> numbers = {INT_MIN};
    std::string text = (trial % 2 == 0 ? "\xEF\xBB\xBF" : "") + std::to_string(INT_MIN);
    while (text.size() < 3 * NumberReader::BUFFER_BYTES) {
      const int any = static_cast<int>(random());
      numbers.push_back(any / (1 << random() % 31));
      text += gaps[random() % gaps.size()] + std::to_string(numbers.back());
    }
    ASSERT_EQ(numbers_in(text), numbers) << "trial " << trial;
  }
}

TEST(HomeworkReader, NeverCutsANumberAtTheEndOfItsBuffer) {
  for (std::size_t before_end = 0; before_end < 60; ++before_end) {
    const std::string spaces(NumberReader::BUFFER_BYTES - before_end, ' ');
    ASSERT_EQ(numbers_in(spaces + "+2147483647"), std::vector<int>{INT_MAX}) << before_end;
    ASSERT_NE(complaint_about(spaces + std::string(50, '0') + "7"), "") << before_end;
  }
}

TEST(HomeworkReader, RefusesWhatIsNotAnIntAndNamesItsLine) {
  for (const std::string word : {"1.0", "1e3", "0x10", "1,000", "4;5", "--1", "+-1", "-", "+", "7a",
                                 "NaN", "2147483648", "-2147483649", "99999999999999999999999"}) {
    const std::string expected = "line 3: \"" + word + "\" ";
    EXPECT_EQ(complaint_about("1\r\n\r\n2 " + word + "\n3").substr(0, expected.size()), expected);
  }
}

TEST(HomeworkReader, CountsLinesAcrossBuffers) {
  std::string text;
  for (int line = 0; line < 50000; ++line) text += "123\n";
  EXPECT_EQ(complaint_about(text + "x").substr(0, 11), "line 50001:");
}

TEST(HomeworkReader, NeverEchoesControlCharacters) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    std::string text = "\x1b";
    while (random() % 64 != 0) text += static_cast<char>(random());
    const std::string message = complaint_about(text);
    ASSERT_NE(message, "");
    ASSERT_TRUE(std::all_of(message.begin(), message.end(), [](char c) { return c >= ' '; }));
  }
}

TEST(HomeworkGenerator, GivesTheProductThatTheTripleLoopGives) {
  for (const int n : {1, 2, 3, 15, 16, 17, 33, 64, 101}) {
    const Problem problem = generate_problem(n, n % 3);
    EXPECT_EQ(describe_difference(multiply_on_cpu(problem.a, problem.b), problem.expected), "")
        << n;
  }
}

TEST(HomeworkGenerator, UsesAllOfItsSeed) {
  const Problem problem = generate_problem(9, 5);
  EXPECT_EQ(describe_difference(generate_problem(9, 5).expected, problem.expected), "");
  for (const std::uint64_t seed : {0ULL, 6ULL, 5 + (1ULL << 40)}) {
    EXPECT_NE(describe_difference(generate_problem(9, seed).a, problem.a), "");
    EXPECT_NE(describe_difference(generate_problem(9, seed).b, problem.b), "");
  }
}

// A solution that drops a byte, a sign or a term must not get away with it.
TEST(HomeworkGenerator, SetsEachBitInHalfOfTheElementsAndLeavesNoZeros) {
  for (const int n : {64, 65, 200}) {
    const Problem problem = generate_problem(n, n % 2);
    for (const Matrix* one : {&problem.a, &problem.b, &problem.expected}) {
      const Matrix& matrix = *one;
      EXPECT_EQ(std::count(matrix.begin(), matrix.end(), 0), 0);
      for (int bit = 0; bit < 32; ++bit) {
        const auto is_set = [bit](unsigned element) { return (element >> bit & 1U) != 0; };
        const double set = std::count_if(matrix.begin(), matrix.end(), is_set);
        EXPECT_NEAR(set / matrix.size(), 0.5, 0.05) << "n = " << n << ", bit " << bit;
      }
    }
  }
}

TEST(HomeworkReference, WrapsModuloTwoToThe32) {
  Matrix a(1);
  Matrix b(1);
  *a.begin() = INT_MAX;
  *b.begin() = -3;
  EXPECT_EQ(*multiply_on_cpu(a, b).begin(), -2147483645);
}

}  // namespace
}  // namespace homework
