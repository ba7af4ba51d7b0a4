// The grader: options, runs, scores, launches, compilers' messages, diagnoses and the gradebook.

#include <gtest/gtest.h>

#include <csignal>
#include <functional>
#include <random>

#include "homework/driver/diagnosis.h"
#include "homework/driver/generator.h"
#include "homework/grader/launches.h"
#include "homework/grader/messages.h"
#include "homework/grader/records.h"
#include "homework/grader/score.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/text.h"
#include "src/emulator/compiler/sides.h"

namespace homework {
namespace {

using kernel_compiler::enforce_sides;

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

TEST(HomeworkRun, PrintingCorrectAndExitingEarnsNothing) {
  EXPECT_EQ(homework::Run({"matmul_optimal took 0.01 sec\nCorrect\n\nEnded early\n"}, "1").status,
            Status::crashed);
}

TEST(HomeworkRun, BlamesTheMachineOnlyForACudaSolutionThatFailed) {
  const std::string none = "\nGPU: none (no driver)\n";
  EXPECT_TRUE(homework::Run({"Solution: a.cu" + none, 1}, "1").lacked_gpu());
  EXPECT_FALSE(homework::Run({"Solution: a.cpp" + none, 1}, "1").lacked_gpu());
  EXPECT_FALSE(homework::Run({"Solution: a.cu\nGPU: K620\n", 1}, "1").lacked_gpu());
}

Verdict verdict_of(const std::function<bool(int)>& is_right) {
  Verdict verdict;
  for (const int n : {64, 65, 96, 100, 1024, 1601}) {
    verdict.add(n, homework::Run(
                       {is_right(n) ? "Correct\n" : "Wrong: C\nHint: Why.\n", is_right(n) ? 0 : 1},
                       "1", false));
  }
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
  const homework::Run lack({"Not emulated: PTX\n", 1}, "1", false);
  Verdict verdict;
  verdict.add(64, lack);
  EXPECT_EQ(verdict.status, Status::not_checked);
  verdict.add(65, homework::Run({"Fault: a.cu:3: oops\n", 1}, "1", false));
  verdict.add(66, lack);
  EXPECT_EQ(verdict.short_reason(), "At n = 65, a.cu:3: oops");
  EXPECT_EQ(verdict.failed, std::vector{65});
}

// With the boilerplate as { and }.
std::string rewritten(const std::string& source) {
  const std::string text = replaced(
      rewrite_launches(source),
      " ::cuda_emulation::launcher(::cuda_emulation::here(), [=](auto... launched_with) { ", "{");
  return replaced(text, "(launched_with...); },", "}");
}

TEST(HomeworkLaunches, AreFoundHoweverTheKernelIsNamed) {
  for (const std::string kernel :
       {"k", "::k", "a::b::k", "k<16>", "k<T, (N > 2)>", "A<B<int>>::template k<1>", "(k<1, 2>)",
        "(*p)", "table[i + 1]", "self->k", "s.k", "pick<T>(n)"}) {
    for (const std::string before :
         {"", "x = 1; ", "if (a > b) ", "else ", "case 1: ", "do ", "} "}) {
      EXPECT_EQ(rewritten(before + kernel + "<<<g, b>>>(x);"),
                before + "{" + kernel + "}g, b)(x);");
    }
  }
}

TEST(HomeworkLaunches, KeepTheirConfigurationAndTheirLines) {
  EXPECT_EQ(rewritten("k << <g, b >> > (x);"), "{k } g, b )  (x);");
  EXPECT_EQ(rewritten("k<<<n >> 4, f(a >>> (1)), size<A<B>>>>>(x);"),
            "{k}n >> 4, f(a >>> (1)), size<A<B>>)(x);");
  EXPECT_EQ(rewritten("k\n<<<{1, 2},\n# 7 \"a<<<b\" 3\n1'024>>>\n(__null);"),
            "{k\n}{1, 2},\n# 7 \"a<<<b\" 3\n1'024)\n(nullptr);");
}

TEST(HomeworkLaunches, LeaveStringsOperatorsAndMalformedOnesAlone) {
  for (const std::string source :
       {R"-(f('"', "\"k<<<1,1>>>(x)");)-", R"-(R"x(")k<<<1,1>>>(x))x";)-",
        "operator<<<A<B<T>>>(x);", "k<<<1,1>>(x);", "<<<1>>>(", "a = b << c;"}) {
    EXPECT_EQ(rewrite_launches(source), source);
  }
}

TEST(HomeworkLaunches, AnyJumbleOfTokensKeepsItsLines) {
  const std::vector<std::string> parts = {"<<<", ">>>", "(", ")",  "[",      "]",  "{",
                                          "}",   "<",   ">", "k",  "::",     "\n", "\"",
                                          "'",   "R\"", ";", "\\", "__null", " ",  "#"};
  std::mt19937 random(2);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string source;
    for (int i = 0; i < 14; ++i) source += parts[random() % (trial % 2 == 0 ? 13 : parts.size())];
    const std::string result = rewrite_launches(enforce_sides(source));
    EXPECT_EQ(std::count(result.begin(), result.end(), '\n'),
              std::count(source.begin(), source.end(), '\n'));
  }
}

TEST(HomeworkSides, RefusesTheCallsThatNvccRefuses) {
  EXPECT_PRED2(contains, enforce_sides("void k(int x) {} void f() { k<<<1, 1>>>(2); }"),
               "k is launched, so it needs __global__");
  EXPECT_PRED2(contains, enforce_sides("__global__ void k() {} void f() { if (1) k(); }"),
               "k is a kernel");
  EXPECT_PRED2(contains,
               enforce_sides("int at(int i) { return i; } __global__ void __launch_bounds__(9) "
                             "k(int* c) { c[at(1)] = 0; }"),
               "at is called on the GPU");
  EXPECT_PRED2(contains,
               enforce_sides("constexpr int f() { return 1; } __global__ void k() { int a[f()]; }"),
               "f is called on the GPU");
  EXPECT_PRED2(contains, enforce_sides("__device__ int f(int n) { return std::min(n, 1); }"),
               "std::min runs only on the host: drop the std::");
  EXPECT_PRED2(contains, enforce_sides("__device__ void k() {}", "k"), "it needs __global__");
}

TEST(HomeworkSides, LetsThroughWhatNvccMayAccept) {
  for (const char* source :
       {"__device__ int f(); int f() { return 1; } __global__ void k() { f(); }",
        "int f(int) { return 1; } __device__ int f() { return 1; } __global__ void k() { f(); }",
        "int f() { return std::min(1, 2); } __global__ void k() { decltype(f()) n = sizeof(f()); }",
        "void f() noexcept { for (;;) {} } __global__ void k() { for (;;) {} }",
        "auto f() -> int { if (1) {} } __global__ void k() { if (1) cuda::std::min(1, 2); }",
        "auto f = [] { while (1) {} }; __global__ void k() { while (1) {} }",
        "void f() {} __global__ void k() { auto f = [] {}; f(); }",
        "void sum() {} __global__ void k(S s) { int sum(0); s.sum(); }",
        "void f() {} __host__ __device__ void g() { f(); }",
        "__global__ void k(); void g() { k<<<1, 1>>>(); } void k() {}",
        "__global__ void f(int) {} void f() { f<<<1, 1>>>(1); } void g() { f(); }"}) {
    EXPECT_EQ(enforce_sides(source), replaced(replaced(source, "__global__", ""), "__host__", ""));
  }
}

TEST(HomeworkSides, LeavesAKernelThatTakesAReferenceToAGpu) {
  EXPECT_PRED2(contains, enforce_sides("__global__ void k(int* c, const int& n) { *c = n; }"),
               "lacks(\"reference parameters");
  for (const std::string source :
       {"__device__ void f(int& n) {}", "__global__ void k(int* c) { int& first = *c; }",
        "__global__ void __launch_bounds__(96 & 64) k(int n) {}"}) {
    EXPECT_EQ(enforce_sides(source), replaced(source, "__global__", ""));
  }
}

TEST(HomeworkMessages, PartIncludedFilesFromComplaints) {
  const Messages messages(
      ". a b.cu\n.. c.h\na b.cu:3:1: error: oops\nMultiple include guards may be useful "
      "for:\nc.h\n/dev/null\n");
  EXPECT_EQ(messages.files, (std::vector<std::string>{"/dev/null", "a b.cu", "c.h"}));
  EXPECT_EQ(messages.lines, std::vector<std::string>{"a b.cu:3:1: error: oops"});
}

TEST(HomeworkMessages, TellWhatTheEmulatorLacksFromTheSolutionsMistakes) {
  const auto lacks = [](const std::string& error) {
    return !Messages("a.cu:1:2: error: " + error).lack_of_emulator().empty();
  };
  for (const char* error :
       {"'cudaGraph_t' was not declared in this scope", "'nvcuda' has not been declared",
        "'cudaMemcpy3D' was not declared in this scope; did you mean 'cudaMemcpy2D'?",
        "'half2' does not name a type", "'struct cudaDeviceProp' has no member named 'uuid'"}) {
    EXPECT_TRUE(lacks(error)) << error;
  }
  for (const char* error :
       {"'row' was not declared in this scope", "'text' was not declared in this scope",
        "expected ';' before 'cudaFree'",
        "'__syncThread' was not declared in this scope; did you mean '__syncthreads'?"}) {
    EXPECT_FALSE(lacks(error)) << error;
  }
}

TEST(HomeworkMessages, BlameTheEmulatorsOwnSignaturesOnlyWhereCudasWouldDo) {
  const auto lacks = [](const char* output) {
    return !Messages(output).lack_of_emulator().empty();
  };
  EXPECT_TRUE(lacks(
      "p.h: In instantiation of 'P<D> [with D = cudaError (*)(void*, cuda_emulation::Site)]':\n"
      "p.h:1:2: error: static assertion failed"));
  EXPECT_TRUE(
      lacks("a.cu:1:2: error: no match for call to '(cuda_emulation::Launcher<K>) "
            "(<brace-enclosed initializer list>)'"));
  EXPECT_FALSE(
      lacks("a.cu:1:2: error: too few arguments to function 'cudaError_t cudaFree(void*, "
            "cuda_emulation::Site)'"));
}

class HomeworkDiagnosis : public testing::Test {
 protected:
  static constexpr int N = 37;

  std::string of(const std::function<unsigned(int, int)>& element,
                 const DeviceContents& device = {}) const {
    Matrix product(N);
    for (int i = 0; i < N * N; ++i) product.row(i / N)[i % N] = element(i / N, i % N);
    return diagnose(problem, product, device);
  }
  unsigned right(int row, int col) const { return problem.expected.row(row)[col]; }
  static unsigned sum(const Matrix& left, const Matrix& other, int row, int col, int terms) {
    unsigned total = 0;
    for (int k = 0; k < terms; ++k) total += left.row(row)[k] * other.row(k)[col];
    return total;
  }

  const Problem problem{generate_a(N), generate_b(N), generate_product(N)};
};

TEST_F(HomeworkDiagnosis, NamesTheUsualMistakesOfKernels) {
  const Matrix &a = problem.a, &b = problem.b;
  EXPECT_PRED2(contains, of([&](int r, int c) { return r < 32 && c < 16 ? right(r, c) : 0; }),
               "first 32 rows and 16 columns were written");
  EXPECT_PRED2(contains, of([&](int r, int c) { return right(c, r); }), "transposed");
  EXPECT_PRED2(contains, of([&](int r, int c) { return sum(b, a, r, c, N); }), "B x A");
  EXPECT_PRED2(contains, of([&](int r, int c) { return sum(a, b, r, c, 32); }),
               "after 32 of its 37 terms");
  EXPECT_PRED2(contains, of([](int r, int) { return r == 0 ? 5 : 1U << 31; }), "float or double");
  EXPECT_EQ(of([&](int r, int c) { return right(r, c) + 1; }), "");
}

TEST_F(HomeworkDiagnosis, NamesACopyThatIsMissingOrShort) {
  const DeviceContents all_right{problem.a.begin(), problem.b.begin(), problem.expected.begin()};
  EXPECT_PRED2(contains, of([](int, int) { return 0; }, all_right), "Nothing of d_C has reached C");
  EXPECT_PRED2(contains,
               of([&](int r, int c) { return r * N + c < N * N / 4 ? right(r, c) : 0; }, all_right),
               "sizeof(int)");
  const std::vector<int> blank(N * N);
  EXPECT_PRED2(contains,
               of([](int, int) { return 0; }, {problem.a.begin(), blank.data(), blank.data()}),
               "Nothing of B has reached d_B");
}

TEST(HomeworkGradebook, NamesAndReasonsStayTextInASpreadsheet) {
  Record record(verdict_of([](int n) { return n == 64; }), "");
  EXPECT_EQ(
      csv_row("=A1,\"x\"\n", record, {}, "K620"),
      "\"'=A1,\"\"x\"\"?\",wrong,0,,1,6,\"At n = 65, the product is wrong: C. Why.\",64,K620\n");
  for (const std::string name : {"+1", "-x", "@a", " =b"}) {
    EXPECT_PRED2(starts_with, csv_row(name, record, {}, ""), "'" + name + ",");
  }
}

TEST(HomeworkGradebook, LeavesTheScoreEmptyWhereOnlyAGpuCouldTell) {
  Verdict verdict;
  EXPECT_EQ(score_text({verdict, ""}, {}), "");
  verdict.seconds = "0.22";
  EXPECT_EQ(score_text({verdict, ""}, {}), "38.64");
  EXPECT_EQ(score_text({Verdict({"", Status::not_checked}), ""}, {}), "");
  EXPECT_EQ(score_text({Verdict({"", Status::does_not_compile}), ""}, {}), "0");
}

TEST(HomeworkGradebook, ARecordReadsBackAsItWasWritten) {
  const Record record(verdict_of([](int n) { return n < 99; }), "two\n\nlines\n");
  const Record read = Record::parse(record.text()).value();
  EXPECT_EQ(csv_row("a", read, {}, ""), csv_row("a", record, {}, ""));
  EXPECT_EQ(read.account, record.account);
  EXPECT_FALSE(Record::parse("cut\nshort"));
}

TEST(HomeworkGradebook, FindsBothLayoutsAndNoticesAChangedHeader) {
  const ScratchFolder folder;
  for (const char* name : {"s10", "s2", "__MACOSX"}) make_folder(folder / name);
  for (const char* name : {"s2.cu", "ann.cu", "notes.txt"}) write_file(folder / name, "");
  const std::vector<Submission> found = find_submissions(folder.path());
  std::vector<std::string> students;
  for (const Submission& submission : found) students.push_back(submission.student);
  ASSERT_EQ(joined(students, " "), "ann s2 s2.cu s10");

  const auto hash = [&](int i) { return content_hash(found[i], folder.path()); };
  const std::vector<std::string> before = {hash(0), hash(1)};
  write_file(folder / "s2/tiles.cuh", "");
  write_file(folder / "late.cu", "");
  EXPECT_EQ(hash(0), before[0]);
  EXPECT_NE(hash(1), before[1]);
}

TEST(HomeworkGradebook, NamesWorkThatIsInNeitherLayout) {
  const ScratchFolder folder;
  make_folder(folder / "dr.c");
  for (const char* name :
       {"ann.cu", "bo.cu.txt", "cy.CU", "di.tar.gz", "tiles.cuh", "receipt.txt", "zip"})
    write_file(folder / name, "");
  EXPECT_EQ(joined(find_misfiled(folder.path()), " "), "bo.cu.txt cy.CU di.tar.gz");
}

}  // namespace
}  // namespace homework
