// Fingerprints of kernels, and which version of a kernel explains a curve.
#include "src/model/timed_kernel.h"

#include <gtest/gtest.h>

#include "src/common/files.h"
#include "src/common/text.h"
#include "src/data/split.h"
#include "src/explain/explainer.h"
#include "src/model/counts.h"
#include "src/product/fingerprint.h"
#include "tests/unit/made_up_series.h"

namespace {

// The kernels whose fingerprints change with this edit of a file.
std::string changed_by(const std::string& text, const char* from, const char* to) {
  EXPECT_HAS(text, from);
  std::string names;
  for (const std::string name : {"global", "shared"}) {
    if (fingerprint_of(text, name) != fingerprint_of(replaced(text, from, to), name)) names += name;
  }
  return names;
}

TEST(Fingerprint, ChangesOnlyForTheKernelThatWasEdited) {
  const std::string lab = read_file("matmul.cu");
  EXPECT_EQ(changed_by(lab, "__syncthreads();", ""), "shared");
  EXPECT_EQ(changed_by(lab, "a[row * lda + i]", "a[i * lda + row]"), "global");
  EXPECT_EQ(changed_by(lab, "block, block, 1}", "block, block, 2}"), "global");
  EXPECT_EQ(changed_by(lab, "for (int k0", "#pragma unroll 2\nfor (int k0"), "shared");
}

TEST(Fingerprint, IgnoresCommentsLayoutAndTheHostsCode) {
  const std::string lab = read_file("matmul.cu");
  EXPECT_EQ(changed_by(lab, "// ", "// Mine: { ; "), "");
  EXPECT_EQ(changed_by(lab, "T sum = 0;", "T  sum=0; /* why */\n"), "");
  EXPECT_EQ(changed_by(lab, "\n", "\r\n"), "");
  EXPECT_EQ(changed_by(lab, "check(cudaFree(a)", "check(cudaFree(b)"), "");
}

TEST(Fingerprint, FollowsMacrosConstantsAndHelpersToTheKernelsThatUseThem) {
  const std::string text = R"(#include "src/kernel.h"
#define PAD \
  1
constexpr int WIDTH = 16 + PAD;
constexpr int UNUSED = 2;
struct Pair { int first; };
__device__ int twice(int x) { return 2 * x; }
__global__ void __launch_bounds__(256) multiply_global(int* c) { *c = twice(3); }
__global__ void multiply_shared(int* c) { *c = WIDTH; })";
  EXPECT_EQ(changed_by(text, "  1\n", "  2\n"), "shared");
  EXPECT_EQ(changed_by(text, "2 * x", "x + x"), "global");
  EXPECT_EQ(changed_by(text, "256", "512"), "global");
  EXPECT_EQ(changed_by(text, "UNUSED = 2", "UNUSED = 3"), "");
  EXPECT_EQ(changed_by(text, "int first", "long first"), "globalshared");
}

TEST(Fingerprint, OfAHalfWrittenFileIsStillEightDigits) {
  const std::string lab = read_file("matmul.cu");
  for (std::size_t length = 0; length < lab.size(); length += 53) {
    EXPECT_EQ(fingerprint_of(lab.substr(0, length), "shared").size(), 8U);
    EXPECT_EQ(fingerprint_of(lab.substr(length), "shared").size(), 8U);
  }
}

// Data files keep fingerprints for years, so the rule may never change.
TEST(Fingerprint, OfTheReferenceKernelsIsTheOneInTheirFiles) {
  const std::string text = read_file("src/model/reference_kernels.cu");
  EXPECT_EQ(fingerprint_of(text, "reference_global"), "8dc70b34");
  EXPECT_EQ(fingerprint_of(text, "reference_shared"), "462f5e06");
}

TEST(Fingerprint, GoesFromTheLogToItsOwnKernelsFiles) {
  const std::string log = read_file(list_folder("tests/samples/format-1").at(0));
  const std::string text = replaced(log, "# series:", "# fingerprints: global:0123abcd\n# series:");
  auto files = data::data_files_of(data::parse_log({text, "log"}));
  const auto read = [&](const char* name) { return data::parse_series(files.at(name), name); };
  EXPECT_EQ(read("Global.H100-80GBHBM3.16")["fingerprint"], "0123abcd");
  EXPECT_EQ(read("Global.H100-80GBHBM3.16").points.size(), 41U);
  EXPECT_LACKS(files.at("Shared.H100-80GBHBM3.16"), "fingerprint");
}

data::Series timed_with(const std::string& name, const std::string& fingerprint) {
  return made_up(name, 1, "# fingerprint: " + fingerprint + "\n");
}

TEST(TimedKernel, ACurveOfThisSourceIsCounted) {
  for (const char* file : {"Shared.X.16", "Yours.X.16"}) {
    const Kernel* kernel = find_kernel(made_up(file).kernel());
    const data::Series series = timed_with(file, fingerprint_of(*kernel));
    EXPECT_EQ(model::timed_kernel(series).kernel, kernel);
    EXPECT_EQ(model::why_not_traced(series), "");
  }
}

TEST(TimedKernel, ACurveOfAnotherSourceIsStaleAndGetsNoCounts) {
  const data::Series series = timed_with("Shared.X.16", "0123abcd");
  EXPECT_HAS(model::why_not_traced(series), "it is stale");
  EXPECT_HAS(complaint_of([&] { model::counts_at(series, 1600); }), "it is stale");
  const data::Devices devices = data::choose_devices({series}, {}, {});
  EXPECT_EQ(model::title_of(series, devices.front()), "Shared/16 (stale)");
}

TEST(TimedKernel, CountsThatAreTracedAheadAreThoseOfExplain) {
  const data::Series global = made_up("Global.X.8", 1, "# type: int\n");
  const data::Series shared = made_up("Shared.X.8", 1, "# type: int\n");
  model::trace_ahead({&global, &shared});
  for (const data::Series* series : {&global, &shared}) {
    explain::Explainer explainer(*model::timed_kernel(*series).kernel, 8, Type::int32);
    for (const int n : {1596, 1601, 1604}) {
      const model::Counts& counts = model::counts_at(*series, n);
      const explain::Explanation e = explainer.explain({n, n, n, n, n, n}, explain::Detail::time);
      EXPECT_EQ(counts.geometry.blocks, e.geometry.blocks);
      EXPECT_EQ(counts.traffic.loads_from(1).sectors, e.traffic.loads_from(1).sectors);
      EXPECT_EQ(counts.tags.tag_passes, e.tags.tag_passes);
      ASSERT_EQ(counts.lines.size(), e.lines.size());
      EXPECT_EQ(counts.lines.front().text, e.lines.front().text);
      EXPECT_EQ(counts.lines.back().share, e.lines.back().share);
    }
  }
}

TEST(TimedKernel, ACurveOnAnotherGridGetsNoCounts) {
  const std::string fingerprint = fingerprint_of(*find_kernel("shared")) + OTHER_GRID;
  EXPECT_HAS(model::why_not_traced(timed_with("Shared.X.16", fingerprint)), "edited grid_for");
}

}  // namespace
