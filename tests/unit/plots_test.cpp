// Which pictures are planned and what they hold, and the benchmark's tables. tests/cli/plot.bats
// draws.

#include <gtest/gtest.h>

#include <set>

#include "src/common/files.h"
#include "src/common/text.h"
#include "src/plots/bench.h"
#include "src/plots/plan.h"
#include "tests/unit/made_up_series.h"

namespace {

plots::Pictures plan(const std::vector<data::Series>& own, const data::Request& request = {}) {
  return plots::plan_pictures(data::choose_devices(own, {}, {}), request);
}

plots::Picture named(const plots::Pictures& pictures, const std::string& name) {
  for (const plots::Picture& picture : pictures) {
    if (picture.name == name) return picture;
  }
  throw std::runtime_error("there is no " + name);
}

std::string names(const plots::Pictures& pictures) {
  std::vector<std::string> kept;
  for (const plots::Picture& picture : pictures) {
    if (!picture.formats.empty()) kept.push_back(picture.name);
  }
  return joined(kept, " ");
}

std::string titles(const plots::Picture& picture) {
  std::vector<std::string> all;
  for (const plots::Curve& curve : picture.curves) all.push_back(curve.title);
  return joined(all, ", ");
}

std::vector<data::Series> two_cards() {
  return {made_up("Global.Fast.16", 2),     made_up("Shared.Fast.16"),
          made_up("Tuned.Fast.auto", 0.25), made_up("Shared.Fast-pad32.16"),
          made_up("Shared.Slow.16", 50),    made_up("Shared.CPU.16", 900)};
}

TEST(Pictures, ANewKernelAndANewBlockAreInTheTimesPlot) {
  const plots::Pictures pictures =
      plan({made_up("Mine.X.16", 6), made_up("Other.X.auto", 5), made_up("Naive.X.16", 4),
            made_up("Global.X.04", 3), made_up("Shared.X.04", 2), made_up("Tuned.X.auto")});
  EXPECT_EQ(titles(named(pictures, "times-X")), "Mine/16, Other, Naive/16, Global/4, Shared/4");
  EXPECT_HAS(named(pictures, "times-X").footnote, "\"kernels\" picture");
  EXPECT_HAS(titles(named(pictures, "kernels-X")), "Tuned");
  EXPECT_NEAR(named(pictures, "speedup-X").curves[0].marks[0].y, 1.5, 1e-6);
}

TEST(Pictures, EmulatedAndPaddedSweepsAreNoRivals) {
  const plots::Pictures pictures = plan(two_cards());
  EXPECT_EQ(titles(named(pictures, "across-shared-16")), "Slow, Fast");
  EXPECT_EQ(named(pictures, "ranking").lists["row_title"],
            (std::vector<std::string>{"Slow", "Fast"}));
  EXPECT_EQ(named(pictures, "times-CPU").heading, "Kernel time: CPU (emulated)");
  EXPECT_EQ(titles(named(pictures, "padding-Fast-pad32")), "Shared/16, padded");
  EXPECT_EQ(named(pictures, "kernels-Fast").remark,
            "Against Shared/16, the fastest lab kernel: Tuned 4x");
}

TEST(Pictures, AStaleCurveSaysSo) {
  const std::vector<data::Series> all = {made_up("Shared.A.16", 2, "# fingerprint: 0123abcd\n"),
                                         made_up("Shared.B.16")};
  EXPECT_EQ(titles(named(plan(all), "times-A")), "Shared/16 (stale)");
  EXPECT_EQ(titles(named(plan(all), "across-shared-16")), "A (stale), B");
}

TEST(Pictures, NoisyTimesAreInNoRankingOrSpeedUp) {
  std::vector<data::Series> all = {made_up("Global.A.16", 2), made_up("Shared.A.16"),
                                   made_up("Shared.A.32", 0.1), made_up("Shared.B.16", 0.5),
                                   made_up("Shared.C.16", 0.1)};
  for (const int series : {2, 4}) {
    for (data::Point& point : all[series].points) point.noisy = true;
  }
  for (data::Point& point : all[1].points) {
    point.noisy = point.n < 1602;
    point.seconds /= point.noisy ? 10 : 1;
  }
  const plots::Pictures pictures = plan(all);
  EXPECT_EQ(named(pictures, "ranking").lists["row_title"], (std::vector<std::string>{"A", "B"}));
  EXPECT_EQ(titles(named(pictures, "ranking")), "Global/16, Shared/16");
  EXPECT_EQ(named(pictures, "speedup-A").curves[0].marks.size(), 3U);
}

TEST(Pictures, ASeriesHasOneColourInAllOfThem) {
  int seen = 0;
  for (const plots::Picture& picture : plan(two_cards())) {
    for (const plots::Curve& curve : picture.curves) {
      if (curve.title != "Shared/16") continue;
      EXPECT_EQ(curve.colour, "#009E73") << picture.name;
      seen++;
    }
  }
  EXPECT_GT(seen, 5);
}

TEST(Pictures, AStudentsFewAreOfTheFirstRealGpu) {
  data::Request request;
  request.few = true;
  std::vector<data::Series> own = two_cards();
  own.push_back(made_up("Shared.Fast.32"));
  EXPECT_EQ(names(plan(own, request)), "times-Fast kernels-Fast ranking");
  const data::Devices with_no_gpu =
      data::choose_devices({made_up("Shared.CPU.32")},
                           {made_up("Shared.H100.32"), made_up("Shared.H100-slice4.32")}, {});
  EXPECT_EQ(names(plots::plan_pictures(with_no_gpu, request)),
            "times-reference-H100 ranking shapes-shared-32 public-cards");
}

TEST(Pictures, AFirstLaunchDoesNotSetTheScaleAndIsPointedOut) {
  plots::Picture times =
      named(plan(data::read_each(list_folder("tests/samples/single-shot"))), "times-H100");
  EXPECT_LT(times.numbers["y_high"], 0.0032);
  EXPECT_HAS(times.footnote, "off the scale at 1580");
}

TEST(Pictures, APoorFitIsSaidToBePoor) {
  std::string text = "# multiprocessors: 3\n# capability: 5.0\n";
  for (int n = 64; n < 76; n++) text += format("%d %g\n", n, n % 3 == 0 ? 0.002 : 0.001);
  plots::Picture model =
      plots::plan_models(data::choose_devices({data::parse_series(text, "Shared.X.16")}, {}, {}),
                         {})
          .at(0);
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
  const plots::BenchRows rows = plots::parse_bench(read_file("tests/samples/made-up-ladder.csv"));
  EXPECT_EQ(plots::bench_tables(rows, {1000, 1042}, 66908),
            read_file("tests/released/plots/tables.txt"));
}

TEST(Bench, TheBarsAreMeansOverTheWindowFromEachPointsLastRowWithNoWrongKernel) {
  const plots::BenchRows rows = plots::parse_bench(bench_csv());
  plots::Pictures pictures = plots::ladder_pictures(rows, 66900);
  EXPECT_EQ(names(pictures), "ladder ladder-window ladder-sizes");
  EXPECT_EQ(titles(pictures[0]), "Tuned, cuBLAS");
  EXPECT_EQ(pictures[0].lists["note"][0], "3,000  (1.5x cuBLAS)");
  EXPECT_HAS(plots::bench_tables(rows, plots::find_window(rows), 0),
             "| yours       |          wrong |              - |");
}

TEST(Bench, ANoisyTimeIsInNoMeanOrRatio) {
  const plots::BenchRows rows = plots::parse_bench(
      bench_csv() + bench_row("cublas", 1600, 9e5, "noisy") +
      bench_row("cublas", 4096, 100, "noisy") + bench_row("tensor", 1600, 9e6, "noisy"));
  const std::string tables = plots::bench_tables(rows, plots::find_window(rows), 0);
  EXPECT_HAS(tables, "| cublas      |          2000* |            500 |             -* |");
  EXPECT_HAS(tables, "| tuned       |         1.500* |         18.000 |             -* |");
  EXPECT_HAS(tables, "at least 1.500 of cuBLAS's speed");
  plots::Picture bars = plots::ladder_pictures(rows, 0)[0];
  EXPECT_EQ(titles(bars), "Tuned, cuBLAS");
  EXPECT_EQ(bars.lists["note"][0], "3,000  (1.5x cuBLAS)");
}

TEST(Bench, AnEmulatedLadderSaysSoAndShowsNoLimit) {
  const plots::Picture window =
      plots::ladder_pictures(plots::parse_bench(replaced(bench_csv(), "H100", "CPU")), 66900)[1];
  EXPECT_HAS(window.heading, "CPU (emulated)");
  EXPECT_EQ(window.numbers.count("level"), 0U);
  EXPECT_TRUE(plots::parse_bench("1600 0.001\n").empty());
}

TEST(Bench, ShapesGetAMeanAndAWorstRatio) {
  const std::string tables = plots::bench_tables(
      plots::parse_bench(bench_csv() + "tuned,H100,auto,float,9,1,9,1e-6,0,7,1,0,ok,1\n"
                                       "cublas,H100,auto,float,9,1,9,8e-6,0,7,1,0,ok,1\n"
                                       "tuned,H100,auto,float,2,9,9,4e-6,0,7,1,0,noisy,1\n"
                                       "cublas,H100,auto,float,2,9,9,1e-6,0,7,1,0,ok,1\n"
                                       "tuned,H100,auto,float,1,9,9,4e-6,0,7,1,0,ok,1\n"
                                       "cublas,H100,auto,float,1,9,9,2e-6,0,7,1,0,ok,1\n"),
      {1599, 1601, 2}, 0);
  EXPECT_HAS(tables, "| 1x9x9             |       4.0 (0.500) |               2.0 |");
  EXPECT_HAS(tables, "| 2x9x9             |              4.0* |               1.0 |");
  EXPECT_HAS(tables,
             "tuned over 2 shapes: 2.000 of cuBLAS's speed as the geometric mean, and at least "
             "0.500 (at 1x9x9).");
  EXPECT_HAS(tables, "tuned in 1599:1601:2: at least 1.500 of cuBLAS's speed (at 1599).");
}

TEST(Bench, RatiosAreAgainstTheFasterOfTheTwoLibrariesAtEachSize) {
  const plots::BenchRows rows = plots::parse_bench(bench_csv() + bench_row("cublaslt", 1599, 1000) +
                                                   bench_row("cublaslt", 1600, 6000) +
                                                   bench_row("cublaslt", 1601, 9000, "wrong"));
  EXPECT_HAS(plots::bench_tables(rows, {1599, 1601}, 0),
             "at least 0.500 of cuBLAS's speed (at 1600).");
  // The ratios are 1.5, 0.5 and 1.5.
  EXPECT_EQ(plots::ladder_pictures(rows, 0)[0].lists["note"][0], "3,000  (1.04x cuBLAS)");
}

TEST(Roofline, PlacesEachRungByTheSectorsThatItAsksFor) {
  const plots::BenchRows rows =
      plots::parse_bench(bench_csv() + bench_row("registers", 4096, 700) +
                         replaced(bench_row("global", 4096, 90), "auto", "32"));
  plots::Picture picture = plots::roofline_picture(rows, {{"peak_gflops", "10000"},
                                                          {"memory_gb_per_second", "300"},
                                                          {"multiprocessors", "10"},
                                                          {"clock_mhz", "1000"}});
  ASSERT_EQ(titles(picture), "Tuned, Registers, Global/32");
  EXPECT_NEAR(picture.curves[0].marks[0].x, 2.0 * 96 * 128 / (4 * (96 + 128)), 1e-9);
  EXPECT_NEAR(picture.curves[1].marks[0].x, 2.0 * 64 * 64 / (4 * (64 + 64)), 0.2);
  EXPECT_NEAR(picture.curves[2].marks[0].x, 2.0 * 32 / (5 * 32), 0.001);  // five sectors a step
  EXPECT_NEAR(picture.curves[2].marks[0].y, 90, 0.01);
  EXPECT_NEAR(picture.numbers["level"], 500, 0.01);
  EXPECT_EQ(picture.numbers["cache"], 1280);
  EXPECT_TRUE(plots::roofline_picture(rows, {{"peak_gflops", "none"}}).curves.empty());
}

TEST(Bench, SeededVectorsComeWithTheirMirrors) {
  const std::vector<std::string> shapes = plots::seeded_vectors(20, 7);
  EXPECT_NE(shapes, plots::seeded_vectors(20, 8));
  ASSERT_EQ(shapes.size(), 40U);
  for (size_t i = 0; i < shapes.size(); i += 2) {
    const std::vector<std::string> sides = split(shapes[i], 'x');
    EXPECT_EQ(sides[1], "1");
    EXPECT_EQ(shapes[i + 1], "1x" + sides[0] + "x" + sides[2]);
  }
}

TEST(Bench, SeededShapesRepeatAndHaveOneOrTwoShortSides) {
  EXPECT_EQ(plots::seeded_shapes(30, 7), plots::seeded_shapes(30, 7));
  EXPECT_NE(plots::seeded_shapes(30, 7), plots::seeded_shapes(30, 8));
  std::set<int> short_sides;
  for (const std::string& shape : plots::seeded_shapes(600, 1)) {
    int count = 0;
    for (const std::string& word : words_of(shape, "x")) {
      const int side = std::stoi(word);
      EXPECT_TRUE((side >= 1 && side <= 256) || (side >= 2000 && side <= 20000)) << shape;
      if (side <= 256) short_sides.insert(side);
      count += side <= 256;
    }
    EXPECT_TRUE(count == 1 || count == 2) << shape;
  }
  EXPECT_EQ(*short_sides.begin(), 1);
  EXPECT_GT(*short_sides.rbegin(), 250);
}

TEST(Pictures, AClassIsABandForEachKindAndALineForASlowOrPickedMachine) {
  std::vector<data::Series> all;
  for (int i = 1; i <= 12; i++) {
    all.push_back(made_up(format("Shared.%s-s%d.16", i % 2 == 0 ? "K620" : "T4", i),
                          (i % 2 == 0 ? 80 : 12) * (i == 5 ? 1.5 : 1 + i / 1000.0)));
  }
  const plots::Pictures pictures =
      plots::plan_pictures(data::choose_devices(all, {}, {}, "s8"), {});
  const plots::Picture across = named(pictures, "across-shared-16");
  EXPECT_EQ(titles(across),
            "K620-s8 (picked), K620 (6 machines), T4-s5 (slow: 1.49x), T4 (6 machines)");
  EXPECT_EQ(across.heading, "Shared/16 on 12 devices");
  EXPECT_NEAR(across.curves[1].marks[0].low, 0.08016, 1e-7);
  EXPECT_NEAR(across.curves[1].marks[0].high, 0.08096, 1e-7);
  EXPECT_EQ(named(pictures, "ranking").numbers["rows"], 4);
  all.resize(6);
  EXPECT_HAS(titles(named(plan(all), "across-shared-16")),
             "K620-s2, T4-s5 (slow: 1.5x), T4-s3, T4-s1");
}

TEST(Pictures, ASliceIsNeverCountedAsACard) {
  const plots::Pictures pictures =
      plan({made_up("Shared.H100.16"), made_up("Shared.H100-slice4.16", 30)});
  EXPECT_EQ(named(pictures, "across-shared-16").heading, "Shared/16 on 1 device and 1 slice");
  EXPECT_EQ(titles(named(pictures, "across-shared-16")), "H100, slice of 4, H100");
  EXPECT_HAS(named(pictures, "times-H100-slice4").remark, "on a slice of 4 of its");
}

TEST(Pictures, ThePublicCardsAreCreditedAndGainMoreFromSharedMemoryThanTheH100) {
  const data::Devices cards = data::read_public_cards();
  ASSERT_EQ(cards.size(), 4U);
  for (const data::Device& card : cards) {
    const double gain = data::speed_ratio(*card.find("Shared/16"), *card.find("Global/16"));
    EXPECT_EQ(gain > 2, card.is_published()) << card.id << " " << gain;
  }
  const plots::Pictures pictures = plots::plan_pictures(cards, {});
  for (const char* name : {"public-cards", "times-GTX750", "across-shared-16", "ranking"}) {
    EXPECT_HAS(named(pictures, name).footnote, "Marcos Amaris") << name;
  }
  EXPECT_TRUE(plots::plan_models(data::choose_devices(cards[0].series, {}, {}), {}).empty());
}

}  // namespace
