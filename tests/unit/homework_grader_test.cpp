// The grader: options, scores, verdicts, compilers' messages and hints.

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "homework/driver/generator.h"
#include "homework/driver/hint.h"
#include "homework/grader/findings.h"
#include "homework/grader/messages.h"
#include "homework/grader/records.h"
#include "homework/grader/score.h"
#include "src/common/errors.h"
#include "src/common/text.h"

namespace homework {
namespace {

std::string last_line_of_score(double seconds, const Thresholds& at = {}) {
  return lines_of(describe_score(seconds, at)).back();
}

TEST(HomeworkScore, FollowsTheCoursesFormulaAtAndBetweenItsThresholds) {
  const std::vector<std::pair<double, std::string>> table = {
      {0, "55"},       {0.139999, "55"}, {0.14, "50"}, {0.2, "50"},
      {0.22, "38.64"}, {0.25, "25"},     {9, "25"}};
  for (const auto& [seconds, points] : table) {
    EXPECT_EQ(last_line_of_score(seconds), "Score: " + points + " points");
  }
}

TEST(HomeworkScore, IsTheSameForATenthOfTheTimeUnderATenthOfTheThresholds) {
  EXPECT_EQ(last_line_of_score(0.022, {{"0.02"}, {"0.025"}, {"0.014"}}), "Score: 38.64 points");
}

TEST(HomeworkOptions, RefuseWhatIsNoSizeOrNoPositiveTime) {
  for (const char* time : {"", "0", "0.0", "-1", "0,2", "1e3", "1.2.3", ".", "nan"}) {
    EXPECT_THROW(parse_options({"--time-limit", time}), UsageError) << time;
  }
  for (const char* sizes : {"0", "64 x", "23171", "99999999999999999999"}) {
    EXPECT_THROW(parse_options({"--sizes", sizes}), UsageError) << sizes;
  }
  EXPECT_THROW(parse_options({"--size"}), UsageError);
  EXPECT_THROW(parse_options({"--full", "0.25"}), UsageError);
}

TEST(HomeworkScore, FromTheBaselineGivesTheStarterNothingAndTilesEverything) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const double baseline = std::uniform_real_distribution(0.01, 2.0)(random);
    const double starter = baseline * std::uniform_real_distribution(1.1, 5.0)(random);
    const Thresholds at = thresholds_between(baseline, starter);
    EXPECT_EQ(points(0.99 * starter, at), 25);
    EXPECT_EQ(points(1.01 * baseline, at), 50);
    EXPECT_EQ(points(0.79 * baseline, at), 55);
  }
  const Thresholds at = thresholds_between(0.05, 0.04);
  EXPECT_LT(at.full, at.zero);
}

Verdict verdict_of(const std::function<bool(int)>& is_right) {
  Verdict verdict;
  for (const int n : {64, 65, 96, 100, 1024, 1601})
    verdict.add(n, {is_right(n) ? Status::correct : Status::wrong});
  return verdict;
}

TEST(HomeworkVerdict, SaysWhatTheRightSizesHaveInCommon) {
  EXPECT_EQ(verdict_of([](int n) { return n % 32 == 0; }).sizes_sentence(),
            "Right at 3 of 6 sizes: 64 96 1024. That is only at multiples of 32.");
  EXPECT_EQ(verdict_of([](int n) { return n <= 1024; }).sizes_sentence(),
            "Right at 5 of 6 sizes: 64 65 96 100 1024. That is only up to 1024.");
  EXPECT_EQ(verdict_of([](int n) { return n != 96; }).sizes_sentence(),
            "Right at 5 of 6 sizes: 64 65 100 1024 1601.");
}

TEST(HomeworkVerdict, ARealFailureOutranksWhatTheEmulatorLacks) {
  const homework::Run lack{Status::not_checked, "PTX"};
  Verdict verdict;
  verdict.add(64, lack);
  EXPECT_EQ(verdict.status, Status::not_checked);
  verdict.add(65, {Status::wrong, "a.cu:3: oops"});
  verdict.add(66, lack);
  EXPECT_EQ(verdict.short_reason(), "At n = 65, a.cu:3: oops");
  EXPECT_EQ(verdict.failed, std::vector{65});
}

using Kind = emulator::Finding::Kind;

Findings findings_of(std::initializer_list<Kind> kinds) {
  Findings findings;
  for (const Kind kind : kinds) {
    findings.emplace_back().kind = kind;
    findings.back().text = std::to_string(findings.size());
  }
  return findings;
}

TEST(HomeworkFindings, FailARunButNeverPassOne) {
  homework::Run right;
  apply_findings(findings_of({Kind::launched, Kind::suspicion, Kind::refused_call}), right);
  EXPECT_TRUE(right.right() && right.launched);
  EXPECT_EQ(right.notes, std::vector<std::string>{"3"});
  apply_findings(findings_of({Kind::fault, Kind::not_emulated}), right);
  EXPECT_EQ(right.status, Status::wrong);

  homework::Run wrong{Status::wrong, "product"};
  apply_findings(findings_of({Kind::suspicion, Kind::sampled, Kind::card_dependent}), wrong);
  EXPECT_EQ(wrong.reason, "product");
  EXPECT_EQ(wrong.notes, std::vector<std::string>{"1"});
}

TEST(HomeworkFindings, OfARunWithNoDataCountOnlyIfALimitIsBroken) {
  EXPECT_TRUE(judge_limits(findings_of({Kind::refused_call, Kind::not_emulated})).right());
  EXPECT_FALSE(judge_limits(findings_of({Kind::refused_launch})).right());
}

TEST(HomeworkMessages, AKilledToolHasMadeNoComplaint) {
  for (const char* line :
       {"g++: fatal error: Killed signal terminated program cc1plus",
        "g++-12: internal compiler error: Bus error signal terminated program as",
        "collect2: fatal error: ld terminated with signal 9 [Killed]",
        "nvcc error   : 'ptxas' died due to signal 9 (Kill signal)", "Killed",
        "cc1plus: out of memory allocating 65536 bytes"}) {
    EXPECT_EQ(first_complaint({"a.cu:1:2: warning: unused", line}), "") << line;
  }
}

TEST(HomeworkMessages, AComplaintStaysOneWhateverItSays) {
  for (const char* line :
       {"a.cu:1:2: error: #error g++: fatal error: Killed",
        "g++: fatal error: Killed:7:2: error: #error", "a.cu(3): error: x",
        "g++: fatal error: Killed signal terminated program cc1plus: No such file or directory",
        "a.cu(1): catastrophic error: No space left on device", "a.s:4: Error: no such instruction",
        "ptxas error   : Entry function uses too much shared data",
        "collect2: error: ld returned 1 exit status"}) {
    EXPECT_EQ(first_complaint({"Killed", line}), line);
  }
  EXPECT_EQ(first_complaint({"x.o: multiple definition of `main'; first defined here"}),
            "multiple definition of `main'");
}

TEST(HomeworkMessages, GiveTheFilesOfARuleUnderTheirOwnNames) {
  EXPECT_EQ(prerequisites_in("a.o : a\\ b.cu \\\n c:$$\\#.h\nc.h:\n"),
            (std::vector<std::string>{"a b.cu", "c:$#.h"}));
}

class HomeworkDiagnosis : public testing::Test {
 protected:
  static constexpr int N = 37;

  std::string of(const std::function<unsigned(int, int)>& element,
                 const std::array<const int*, 3>& device = {}) const {
    Matrix product(N);
    for (int i = 0; i < N * N; ++i) product.row(i / N)[i % N] = element(i / N, i % N);
    return hint_for(problem, product, device);
  }
  unsigned right(int row, int col) const { return problem.expected.row(row)[col]; }
  static unsigned sum(const Matrix& left, const Matrix& other, int row, int col, int terms) {
    unsigned total = 0;
    for (int k = 0; k < terms; ++k) total += left.row(row)[k] * other.row(k)[col];
    return total;
  }

  const Problem problem = generate_problem(N);
};

TEST_F(HomeworkDiagnosis, NamesTheUsualMistakesOfKernels) {
  const Matrix &a = problem.a, &b = problem.b;
  EXPECT_PRED2(contains, of([&](int r, int c) { return r < 32 && c < 16 ? right(r, c) : 0; }),
               "first 32 rows and 16 columns are right. The others were never written");
  EXPECT_PRED2(contains, of([&](int r, int c) { return right(c, r); }), "transposed");
  EXPECT_PRED2(contains, of([&](int r, int c) { return sum(b, a, r, c, N); }), "B x A");
  EXPECT_PRED2(contains, of([&](int r, int c) { return sum(a, b, r, c, 32); }),
               "after 32 of its 37 terms");
  EXPECT_PRED2(contains, of([](int r, int) { return r == 0 ? ~0U >> 1 : 1U << 31; }),
               "float's precision");
  EXPECT_EQ(of([&](int r, int c) { return right(r, c) + 1; }), "");
}

TEST_F(HomeworkDiagnosis, NamesACopyThatIsMissingOrShort) {
  const std::array all_right{problem.a.begin(), problem.b.begin(), problem.expected.begin()};
  EXPECT_PRED2(contains, of([](int, int) { return 0; }, all_right), "Nothing of d_C has reached C");
  EXPECT_PRED2(contains,
               of([&](int r, int c) { return r * N + c < N * N / 4 ? right(r, c) : 0; }, all_right),
               "sizeof(int)");
  const std::vector<int> blank(N * N);
  EXPECT_PRED2(contains,
               of([](int, int) { return 0; }, {problem.a.begin(), blank.data(), blank.data()}),
               "Nothing of B has reached d_B");
}

TEST(HomeworkRecord, HasNoScoreWhereOnlyAGpuOrTheInstructorCouldTell) {
  Verdict verdict;
  EXPECT_EQ(score_text({verdict, ""}, {}), "");
  verdict.seconds = "0.22";
  EXPECT_EQ(score_text({verdict, ""}, {}), "38.64");
  for (const Status status : {Status::not_checked, Status::not_found})
    EXPECT_EQ(score_text({{status, ""}, ""}, {}), "");
  EXPECT_EQ(score_text({{Status::does_not_compile, ""}, ""}, {}), "0");
}

TEST(HomeworkRecord, ReadsBackWholeOrNotAtAll) {
  const std::string text =
      text_of<Record>({{verdict_of([](int n) { return n < 99; }), "two\n\nlines\n"}});
  EXPECT_EQ(text_of(records_in<Record>(text)), text);
  for (std::size_t length = 0; length < text.size(); ++length)
    EXPECT_TRUE(records_in<Record>(text.substr(0, length)).empty());
}

}  // namespace
}  // namespace homework
