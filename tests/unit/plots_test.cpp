// Which pictures are planned and what they hold, and the benchmark's tables. tests/cli/plot.bats
// draws.

#include <gtest/gtest.h>

#include "src/common/files.h"
#include "src/common/text.h"
#include "src/plots/bench.h"
#include "src/plots/plan.h"
#include "tests/unit/made_up_series.h"

namespace {

Pictures plan(const std::vector<Series>& own, const Request& request = {}) {
  return plan_pictures(choose_devices(own, {}, {}), request);
}

Picture named(const Pictures& pictures, const std::string& name) {
  for (const Picture& picture : pictures) {
    if (picture.name == name) return picture;
  }
  throw std::runtime_error("there is no " + name);
}

std::string names(const Pictures& pictures) {
  std::vector<std::string> kept;
  for (const Picture& picture : pictures) {
    if (!picture.formats.empty()) kept.push_back(picture.name);
  }
  return joined(kept, " ");
}

std::string titles(const Picture& picture) {
  std::vector<std::string> all;
  for (const Curve& curve : picture.curves) all.push_back(curve.title);
  return joined(all, ", ");
}

std::vector<Series> two_cards() {
  return {made_up("Global.Fast.16", 2),     made_up("Shared.Fast.16"),
          made_up("Tuned.Fast.auto", 0.25), made_up("Shared.Fast-pad32.16"),
          made_up("Shared.Slow.16", 50),    made_up("Shared.CPU.16", 900)};
}

TEST(Pictures, ANewKernelAndANewBlockAreInTheTimesPlot) {
  const Pictures pictures =
      plan({made_up("Mine.X.16", 6), made_up("Other.X.auto", 5), made_up("Naive.X.16", 4),
            made_up("Global.X.04", 3), made_up("Shared.X.04", 2), made_up("Tuned.X.auto")});
  EXPECT_EQ(titles(named(pictures, "times-X")), "Mine/16, Other, Naive/16, Global/4, Shared/4");
  EXPECT_HAS(named(pictures, "times-X").footnote, "\"kernels\" picture");
  EXPECT_HAS(titles(named(pictures, "kernels-X")), "Tuned");
  EXPECT_NEAR(named(pictures, "speedup-X").curves[0].marks[0].y, 1.5, 1e-6);
}

TEST(Pictures, EmulatedAndPaddedSweepsAreNoRivals) {
  const Pictures pictures = plan(two_cards());
  EXPECT_EQ(titles(named(pictures, "across-shared-16")), "Slow, Fast");
  EXPECT_EQ(named(pictures, "ranking").lists["row_title"],
            (std::vector<std::string>{"Slow", "Fast"}));
  EXPECT_EQ(named(pictures, "times-CPU").heading, "Kernel time: CPU (emulated)");
  EXPECT_EQ(titles(named(pictures, "padding-Fast-pad32")), "Shared/16, padded");
  EXPECT_EQ(named(pictures, "kernels-Fast").remark,
            "Against Shared/16, the fastest lab kernel: Tuned 4x");
}

TEST(Pictures, ASeriesHasOneColourInAllOfThem) {
  int seen = 0;
  for (const Picture& picture : plan(two_cards())) {
    for (const Curve& curve : picture.curves) {
      if (curve.title != "Shared/16") continue;
      EXPECT_EQ(curve.colour, "#009E73") << picture.name;
      seen++;
    }
  }
  EXPECT_GT(seen, 5);
}

TEST(Pictures, AStudentsFewAreOfTheFirstRealGpu) {
  Request request;
  request.few = true;
  EXPECT_EQ(names(plan(two_cards(), request)), "times-Fast speedup-Fast kernels-Fast ranking");
}

TEST(Pictures, AFirstLaunchDoesNotSetTheScaleAndIsPointedOut) {
  Picture times = named(plan(read_each(list_folder("tests/samples/single-shot"))), "times-H100");
  EXPECT_LT(times.numbers["y_high"], 0.0032);
  EXPECT_HAS(times.footnote, "off the scale at 1580");
}

TEST(Pictures, APoorFitIsSaidToBePoor) {
  std::string text = "# multiprocessors: 3\n# capability: 5.0\n";
  for (int n = 64; n < 76; n++) text += format("%d %g\n", n, n % 3 == 0 ? 0.002 : 0.001);
  Picture model =
      plan_models(choose_devices({parse_series(text, "Shared.X.16")}, {}, {}), {}).at(0);
  EXPECT_EQ(model.name, "model-X-shared-16");
  EXPECT_HAS(model.remark, "POOR FIT");
  EXPECT_EQ(model.numbers["warning"], 1);
}

std::string bench_row(const char* kernel, int n, double speed, const char* status = "ok") {
  return format("%s,H100,auto,float,%d,%d,%d,%e,0.001,7,%g,1e-7,%s,1\n", kernel, n, n, n,
                2.0 * n * n * n / speed / 1e9, speed, status);
}

std::string bench_csv() {
  std::string csv =
      "kernel,device,block,type,m,n,k,seconds,spread,samples,gflops,error,status,pace\n" +
      bench_row("tuned", 1600, 1);
  for (const int n : {1599, 1600, 1601})
    csv += bench_row("tuned", n, 3000) + bench_row("cublas", n, 2000);
  for (const int n : {256, 4096}) csv += bench_row("tuned", n, 9000) + bench_row("cublas", n, 500);
  return csv + bench_row("yours", 1600, 99999, "wrong");
}

TEST(Bench, TheTablesAreTheReleasedOnes) {
  const BenchRows rows = parse_bench(read_file("tests/samples/made-up-ladder.csv"));
  EXPECT_EQ(bench_tables(rows, {1000, 1042}, 66908), read_file("tests/released/plots/tables.txt"));
}

TEST(Bench, TheBarsAreMeansOverTheWindowFromEachPointsLastRowWithNoWrongKernel) {
  const BenchRows rows = parse_bench(bench_csv());
  Pictures pictures = ladder_pictures(rows, 66900);
  EXPECT_EQ(names(pictures), "ladder ladder-window ladder-sizes");
  EXPECT_EQ(titles(pictures[0]), "Tuned, cuBLAS");
  EXPECT_EQ(pictures[0].lists["note"][0], "3,000  (1.5x cuBLAS)");
  EXPECT_HAS(bench_tables(rows, find_window(rows), 0),
             "| yours       |          wrong |              - |");
}

TEST(Bench, AnEmulatedLadderSaysSoAndShowsNoLimit) {
  const Picture window =
      ladder_pictures(parse_bench(replaced(bench_csv(), "H100", "CPU")), 66900)[1];
  EXPECT_HAS(window.heading, "CPU (emulated)");
  EXPECT_EQ(window.numbers.count("level"), 0U);
  EXPECT_TRUE(parse_bench("1600 0.001\n").empty());
}

}  // namespace
