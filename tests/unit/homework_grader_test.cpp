// The grader's options, its reading of a run, and the score.

#include <gtest/gtest.h>

#include <csignal>

#include "homework/grader/run.h"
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

std::string reason_for(const Ending& ending) { return homework::Run(ending, "0.5").reason; }

TEST(HomeworkRun, IsRightOnlyWithATimeAndCorrectAndACleanExit) {
  const std::string right = "no newline matmul_optimal took 0.25 sec\nCorrect\n";
  EXPECT_EQ(reason_for({right}), "");
  EXPECT_EQ(homework::Run({right}, "1").seconds, "0.25");
  EXPECT_EQ(reason_for({right, 0, SIGABRT}), "it crashed with SIGABRT");
  EXPECT_EQ(reason_for({right, 0, SIGKILL, true}), "it hung, and was stopped after 0.5 s");
  EXPECT_EQ(reason_for({"Correct\n"}), "it ended the program before its product was checked");
  EXPECT_EQ(reason_for({"Correct\nWrong: C[0][0]\n", 1}), "the product is wrong: C[0][0]");
  EXPECT_EQ(reason_for({"first\nlast\n", 3}), "it failed with status 3: last");
}

TEST(HomeworkProcess, KeepsBothEndsOfALongOutput) {
  const Ending ending =
      run_within(600, {"sh", "-c", "echo first; seq 500000; echo last >&2; exit 4"});
  EXPECT_TRUE(starts_with(ending.output, "first\n") && ends_with(ending.output, "\nlast\n"));
  EXPECT_LT(ending.output.size(), 2000000U);
  EXPECT_EQ(ending.status, 4);
}

TEST(HomeworkProcess, StopsAHangAndDoesNotWaitForChildrenLeftBehind) {
  EXPECT_TRUE(run_within(0.05, {"sleep", "600"}).timed_out);
  EXPECT_TRUE(run_within(600, {"sh", "-c", "sleep 600 &"}).succeeded());
}

}  // namespace
}  // namespace homework
