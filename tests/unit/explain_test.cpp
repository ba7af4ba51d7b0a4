// --explain: its counts, its lines, its predictions and its advice.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/text.h"
#include "src/explain/explainer.h"
#include "src/profile/tag_passes.h"
#include "tests/support/habits.h"

using namespace explain;

namespace {

Shape square(int n) { return {n, n, n, n, n, n}; }

// A habit's place in the list serves as its block size.
KernelCode habit_code(int index) {
  static const std::string source = read_file(HABITS_FILE);
  KernelCode code;
  std::get<KernelFunction<float>>(code.functions) = HABITS[index].function;
  code.tiling = HABITS[index].tiling;
  code.source = source.c_str();
  return code;
}

KernelCode habit_named(const std::string& name) {
  int index = 0;
  while (name != HABITS[index].name) ++index;
  return habit_code(index);
}

Target card(int capability, int multiprocessors = 132) {
  return target_for({"", capability, multiprocessors});
}

// `name` is one of the lab's kernels or a habit.
Explanation explained(const std::string& name, int block, const Shape& shape,
                      Detail detail = Detail::counts, const Target& target = card(90)) {
  Kernel kernel{name.c_str(), "", nullptr, nullptr, habit_code};
  if (find_kernel(name) != nullptr) kernel = *find_kernel(name);
  for (int i = 0; HABITS[i].name != nullptr; ++i) {
    if (name == HABITS[i].name) block = i;
  }
  return Explainer(kernel, block, Type::float32, target).explain(shape, detail);
}

Traffic count(const std::string& name, int block, const Shape& shape) {
  return explained(name, block, shape).traffic;
}

// Every block at full depth, with none of the counter's short cuts.
Traffic trace_everything(const KernelCode& code, Type type, const Shape& shape) {
  TileTracer tracer(code, type);
  CompilerRules compiler(tracer, tracer.trials());
  const Geometry geometry = geometry_of(code.tiling, shape);
  Traffic traffic;
  for (int tile = 0; tile < geometry.blocks; ++tile) {
    BlockCounter counter(tracer, compiler);
    tracer.trace_tile(shape, {tile / geometry.tiles_across, tile % geometry.tiles_across},
                      TileTracer::Run::asked, [&](Phase& phase) {
                        compiler.learn_new_sites();
                        counter.add(phase);
                      });
    traffic.add(counter.traffic(), 1);
  }
  return traffic;
}

void expect_same_requests(const Traffic& got, const Traffic& want) {
  const auto sums = [](const Tally& t) {
    return std::array{t.requests, t.sectors, t.lines, t.passes, t.part_written};
  };
  for (int matrix = 0; matrix < MATRIX_COUNT; ++matrix)
    EXPECT_EQ(sums(got.loads_from(matrix)), sums(want.loads_from(matrix))) << "loads of " << matrix;
  EXPECT_EQ(sums(got.global_stores), sums(want.global_stores));
  EXPECT_EQ(sums(got.shared_loads), sums(want.shared_loads));
  EXPECT_EQ(sums(got.shared_stores), sums(want.shared_stores));
}

AccessSite site_in(Space space, bool is_store) {
  return {nullptr, 0, space == Space::shared, 0, is_store, true, false};
}

TEST(RequestCost, AgreesWithCountingEveryByteOnRandomWarps) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    Request request{0, 0, 1 << random() % 5, {}};
    const unsigned spread = 1 + random() % 400;
    std::set<int> sectors;
    std::set<int> lines;
    std::map<int, std::set<int>> words_in_bank;
    for (std::int64_t& offset : request.offsets) {
      offset = IDLE;
      if (random() % 5 == 0) continue;
      offset = static_cast<std::int64_t>(random() % spread) * request.width;
      for (auto byte = static_cast<int>(offset); byte < offset + request.width; ++byte) {
        sectors.insert(byte / 32);
        lines.insert(byte / 128);
        words_in_bank[byte / 4 % 32].insert(byte / 4);
      }
    }
    std::size_t passes = 0;
    for (const auto& bank : words_in_bank) passes = std::max(passes, bank.second.size());
    const RequestCost cost = cost_of(request, site_in(Space::global, false));
    ASSERT_EQ(cost.sectors, sectors.size());
    ASSERT_EQ(cost.lines, lines.size());
    ASSERT_EQ(cost.pooled_passes, passes);
  }
}

TEST(RequestCost, PassesOfSharedMemoryAreTheCyclesThatAnH200Took) {
  int patterns = 0;
  for (const std::string& line : lines_of(read_file("tests/profile/wide_accesses.csv"))) {
    const std::vector<std::string> fields = words_of(line, ",");
    if (!starts_with(line, "shared")) continue;
    Request request{0, 0, std::stoi(fields[1]), {}};
    auto* offset = request.offsets.begin();
    for (const std::string& element : words_of(fields[3])) {
      *offset++ = std::max(IDLE, std::int64_t{std::stoi(element)} * request.width);
    }
    const int passes = cost_of(request, site_in(Space::shared, contains(line, "store"))).passes;
    EXPECT_NEAR(std::stod(fields[2]), passes, 0.3 + 0.04 * passes) << line;
    ++patterns;
  }
  EXPECT_GT(patterns, 500);
}

TEST(RequestCost, RememberedCostsAreThoseWorkedOutAfresh) {
  std::mt19937 random(3);
  const AccessSite site = site_in(Space::shared, false);
  RecentCosts costs;
  for (int trial = 0; trial < 2000; ++trial) {
    const int kind = trial / 50;
    Request request{0, 0, 4 << kind % 3, {}};
    const auto first = static_cast<std::int64_t>(random() % 100);
    for (int lane = 0; lane < 32; ++lane) {
      request.offsets[lane] = (first + lane / (1 + kind % 4) * kind) * request.width;
    }
    if (random() % 4 == 0) request.offsets[random() % 32] = IDLE;
    const auto all = [](const RequestCost& c) { return std::array{c.sectors, c.lines, c.passes}; };
    ASSERT_EQ(all(costs.of(request, site)), all(cost_of(request, site)));
  }
}

TEST(Traffic, TheShortCutIsExactOnRandomShapesStridesAndTypes) {
  std::mt19937 random(2);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (const char* name : {"uncoalesced", "naive", "global", "shared", "registers"}) {
    for (int trial = 0; trial < 3; ++trial) {
      // One side at a time is long enough to be shortened, which keeps the full trace quick.
      const int m = trial == 0 ? 130 + up_to(40) : up_to(20);
      const int n = trial == 1 ? 130 + up_to(40) : up_to(20);
      const int k = trial == 2 ? 130 + up_to(40) : up_to(20);
      const Shape shape{m, n, k, k + up_to(100) - 1, n + up_to(100) - 1, n + up_to(3) - 1};
      const Type type = up_to(2) == 1 ? Type::float32 : Type::float64;
      const KernelCode code = find_kernel(name)->traced(4 << up_to(3));
      SCOPED_TRACE(testing::Message() << name << ' ' << m << 'x' << n << 'x' << k);
      expect_same_requests(LaunchCounter(code, type).count(shape),
                           trace_everything(code, type, shape));
    }
  }
}

TEST(MovedBlocks, GiveTheCountsOfEachTilesOwnTraceOnRandomShapesAndStrides) {
  std::mt19937 random(4);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (const char* name : {"uncoalesced", "naive", "global", "shared", "registers"}) {
    const Type type = up_to(2) == 1 ? Type::float32 : Type::float64;
    TileTracer tracer(find_kernel(name)->traced(4 << up_to(2)), type);
    CompilerRules compiler(tracer, tracer.trials());
    MovedBlocks moved(tracer, compiler);
    const int m = 100 + up_to(200), n = 100 + up_to(200), k = up_to(40);
    for (int trial = 0; trial < 12; ++trial) {
      const Shape shape{m, n, k, k + up_to(40) - 1, n + up_to(40) - 1, n + up_to(40) - 1};
      const Geometry grid = geometry_of(tracer.code().tiling, shape);
      const Tile tile{grid.tiles_down - (trial % 2 == 0 ? 1 : up_to(grid.tiles_down)),
                      grid.tiles_across - (trial % 3 == 0 ? 1 : up_to(grid.tiles_across))};
      SCOPED_TRACE(testing::Message() << name << ' ' << trial);
      const std::optional<Traffic> got = moved.count(shape, tile);
      ASSERT_TRUE(got.has_value());
      BlockCounter counter(tracer, compiler);
      tracer.trace_tile(shape, tile, TileTracer::Run::asked,
                        [&](Phase& phase) { counter.add(phase); });
      expect_same_requests(got.value_or(Traffic{}), counter.traffic());
      const auto the_rest = [](const Traffic& t) {
        return std::array{t.global_loads.waiting,
                          t.global_loads.fetched,
                          t.shared_accesses().in_source,
                          t.shared_passes_in_source,
                          t.waits.staged,
                          t.waits.for_tiles,
                          t.phases,
                          t.loading_warps,
                          t.writing_threads};
      };
      EXPECT_EQ(the_rest(got.value_or(Traffic{})), the_rest(counter.traffic()));
    }
  }
}

TEST(MovedBlocks, AreNotUsedForAKernelThatCaresWhereItsRowsLie) {
  for (const char* name : {"quick by stride", "quick by address", "runs into the next row"}) {
    const KernelCode code = habit_named(name);
    LaunchCounter counter(code, Type::float32);
    for (const int k : {141, 144, 142}) {
      SCOPED_TRACE(testing::Message() << name << ' ' << k);
      const Shape shape{7, 37, k, k, 37, 37};
      expect_same_requests(counter.count(shape), trace_everything(code, Type::float32, shape));
    }
  }
}

TEST(MovedBlocks, HideNoReadOfARowsPadding) {
  LaunchCounter counter(habit_named("runs into the next row"), Type::float32);
  EXPECT_EQ(counter.count({7, 37, 141, 141, 37, 37}).writing_threads, 7 * 37);
  EXPECT_THROW(counter.count({7, 37, 141, 160, 64, 64}), KernelFault);
}

TEST(Tracer, ALaneThatLeavesTheOthersJoinsRequestsByItsOwnCountOfVisits) {
  TileTracer tracer(habit_named("lanes stray"), Type::float32);
  int loads_of_b = 0;
  tracer.trace_tile({1, 32, 32, 32, 32, 32}, {0, 0}, TileTracer::Run::asked, [&](Phase& phase) {
    for (const Request& request : phase.warps[0]) {
      if (tracer.sites()[request.site].array != MATRIX_B) continue;
      ++loads_of_b;
      for (int lane = 0; lane < 32; ++lane) {
        const int row = request.visit + (request.visit >= 31 - lane ? 1 : 0);
        EXPECT_EQ(request.offsets[lane], 4 * (row * 32 + lane));
      }
    }
  });
  EXPECT_EQ(loads_of_b, 31);
}

TEST(Traffic, AKernelThatStepsDeeperThanItsTilingSaysIsStillCountedExactly) {
  EXPECT_EQ(count("steps deeper", 0, {1, 32, 491, 491, 32, 32}).global_loads.requests, 2 * 448);
}

TEST(Traffic, KernelsThatIgnoreStridesOrAssumeSquaresGetTheStockKernelsCounts) {
  for (const int n : {160, 161, 203}) {
    const Explanation stock = explained("global", 16, square(n));
    for (const char* name : {"ignores strides", "all is n", "all is k"}) {
      SCOPED_TRACE(testing::Message() << name << ' ' << n);
      const Explanation e = explained(name, 0, square(n));
      expect_same_requests(e.traffic, stock.traffic);
      EXPECT_EQ(e.sample_load(MATRIX_A).value_or(SampleLoad{}).offsets,
                stock.sample_load(MATRIX_A).value_or(SampleLoad{}).offsets);
    }
  }
}

TEST(Traffic, AKernelForSquaresIsCountedExactlyFromSmallOnes) {
  const KernelCode code = habit_named("square tiles");
  LaunchCounter counter(code, Type::float32);
  for (const int n : {389, 408}) {
    SCOPED_TRACE(n);
    expect_same_requests(counter.count(square(n)),
                         trace_everything(code, Type::float32, square(n)));
    EXPECT_EQ(counter.depth_period(square(n)), 96);
  }
}

TEST(Traffic, AKernelIsBlamedOnlyForTheShapeThatWasAsked) {
  EXPECT_EQ(count("whole tiles", 0, square(4096)).writing_threads, 4096 * 4096);
  EXPECT_THROW(count("whole tiles", 0, square(1000)), KernelFault);
  EXPECT_THROW(count("ignores strides", 0, {200, 200, 200, 224, 224, 224}), KernelFault);
  EXPECT_EQ(count("keeps a row", 0, {1, 32, 256, 256, 32, 32}).writing_threads, 32);
  EXPECT_THROW(count("keeps a row", 0, {1, 32, 257, 257, 32, 32}), KernelFault);
}

TEST(Traffic, AKernelThatNeverEndsIsAFault) {
  EXPECT_THROW(count("never ends", 0, square(32)), KernelFault);
}

TEST(CompilerRules, NeighbouringWordsAreJoinedAsFarAsEveryRowIsAligned) {
  const auto loads_for_a_tile = [](const char* name) {
    return count(name, 0, square(32)).shared_loads.requests / 32;
  };
  EXPECT_EQ(loads_for_a_tile("whole tiles"), 32 + 8);
  EXPECT_EQ(loads_for_a_tile("rows of 34"), 32 + 16);
  EXPECT_EQ(loads_for_a_tile("rows of 33"), 32 + 32);
}

TEST(CompilerRules, ALongStepIsJoinedToTheNextOnlyUnderPragmaUnroll) {
  const Shape shape{64, 32, 8, 8, 32, 32};
  EXPECT_EQ(count("long steps", 0, shape).shared_loads.requests, 512);
  EXPECT_EQ(count("long steps unrolled", 0, shape).shared_loads.requests, 128);
}

TEST(CompilerRules, GiveWayToTheMachineCodeWhereAFewDeparturesExplainIt) {
  const auto loads = [](const char* name, const Shape& shape, const LoadWidths& compiled) {
    LaunchCounter counter(habit_named(name), Type::float32, compiled);
    return counter.count(shape).shared_loads.requests;
  };
  const Shape strip{64, 32, 8, 8, 32, 32};
  EXPECT_EQ(loads("long steps", strip, {64, 0, 0}), 512);
  EXPECT_EQ(loads("long steps", strip, {0, 64, 0}), 256);
  EXPECT_EQ(loads("long steps", strip, {0, 0, 64}), 128);
  EXPECT_EQ(loads("whole tiles", square(32), {32, 0, 8}), 32 * (32 + 8));
  EXPECT_EQ(loads("whole tiles", square(32), {16, 0, 0}), 32 * (32 + 32));
  // No departure can join words that are not neighbours, so the rules stand.
  EXPECT_EQ(loads("whole tiles", square(32), {0, 16, 0}), 32 * (32 + 8));
  // Nor do loads that run once, however many of them the machine code holds, speak for the loop's.
  EXPECT_EQ(loads("leaves through shared", {1, 32, 64, 64, 32, 32}, {200, 0, 2}), 16 + 1);
}

TEST(CompilerRules, StoresAreNotJoinedAcrossATestedGlobalLoad) {
  const Shape shape{1, 128, 10, 10, 128, 128};
  EXPECT_EQ(count("fills neighbours", 0, shape).shared_stores.requests, 10);
  EXPECT_EQ(count("fills tested neighbours", 0, shape).shared_stores.requests, 40);
}

TEST(CompilerRules, LanesWithThreeOddTripsRunThemWhileTheOthersWait) {
  const auto loads = [](const char* name, int k) {
    const Tally tally = count(name, 0, {1, 32, k, k, 32, 32}).loads_from(MATRIX_A);
    return std::array{tally.requests, tally.sectors};
  };
  // Lane 0 has 32 trips and the others 31. In all but the first 3 and the last 4, it is 3 behind.
  EXPECT_EQ(loads("strides by a warp", 993), (std::array{35.0, 3 * 4 + 28 * 5 + 4.0}));
  EXPECT_EQ(loads("strides, not unrolled", 993), (std::array{32.0, 31 * 4 + 1.0}));
  for (int k = 900; k < 1030; k += 7) {
    const KernelCode code = habit_named("strides by a warp");
    const Shape shape{1, 32, k, k, 32, 32};
    expect_same_requests(LaunchCounter(code, Type::float32).count(shape),
                         trace_everything(code, Type::float32, shape));
  }
}

TEST(CompilerRules, ARepeatedLoadIsDroppedUnlessEachHasATestOfItsOwn) {
  const Shape shape{1, 128, 50, 50, 128, 128};
  EXPECT_EQ(count("four columns", 0, shape).loads_from(MATRIX_A).requests, 50);
  EXPECT_EQ(count("four guarded columns", 0, shape).loads_from(MATRIX_A).requests, 200);
}

TEST(CompilerRules, ASumInCIsStoredAtEveryStepAndNeverLoaded) {
  const Traffic traffic = count("naive", 32, {1, 32, 50, 50, 32, 32});
  EXPECT_EQ(traffic.global_stores.requests, 51);
  EXPECT_EQ(traffic.loads_from(MATRIX_C).requests, 0);
}

TEST(KernelSource, FindsTheLoopBetweenBarriersAndItsPragma) {
  const KernelSource source(
      "for (int t = 0; t < k; ++t) {  // for (;;) {\r\n"
      "  for (int i = id; i < 9; i += 4)\r\n"
      "    if (i) x = 1; else\r\n"
      "      x = 2;\r\n"
      "  __syncthreads(); /* __restrict__\r\n"
      "  */ #pragma unroll 2\r\n"
      "  for (int i = 0; i < 9; ++i) {\r\n"
      "    for (int j = id; j < 9; ++j) puts(\"}\");\r\n"
      "    y = 1; }\r\n"
      "}");
  const auto loop = [&](int line) {
    const Loop* found = source.loop_between_barriers(line);
    return found == nullptr ? std::tuple(0, -1, false)
                            : std::tuple(found->first_line, found->unroll.value_or(-1),
                                         found->starts_at_a_number);
  };
  EXPECT_EQ(loop(4), std::tuple(2, -1, false));
  EXPECT_EQ(loop(5), std::tuple(0, -1, false));
  EXPECT_EQ(loop(8), std::tuple(7, 2, true));
  EXPECT_EQ(loop(9), std::tuple(7, 2, true));
  EXPECT_EQ(source.line(4), "x = 2;");
  EXPECT_FALSE(source.says_restrict());
}

TEST(KernelSource, BracesAndQuotesInLiteralsEndNoLoop) {
  for (const std::string call : {"putchar('}')", "putchar('\"')", R"(puts("\"}"))", "f(1'000)"}) {
    const KernelSource source("for (;;) {\n" + call + ";\nx = 1;\n}\ny = 2;\n");
    EXPECT_NE(source.loop_between_barriers(3), nullptr) << call;
    EXPECT_EQ(source.loop_between_barriers(5), nullptr) << call;
  }
}

TEST(KernelSource, ABraceInAnIndexEndsNoLoop) {
  const KernelSource source("for (;;)\nx[int{1}] =\n2;\ny = 2;\n");
  EXPECT_NE(source.loop_between_barriers(3), nullptr);
  EXPECT_EQ(source.loop_between_barriers(4), nullptr);
}

TEST(KernelSource, AnyPieceOfAFileIsReadWithoutHarm) {
  const std::string whole = read_file(HABITS_FILE);
  std::mt19937 random(4);
  for (int trial = 0; trial < 200; ++trial) {
    const KernelSource source(whole.substr(random() % whole.size(), random() % 300));
    const Loop* loop = source.loop_between_barriers(2);
    EXPECT_TRUE(loop == nullptr || (loop->first_line <= 2 && loop->last_line >= 2));
  }
}

TEST(Lines, TheWorstIsTheConflictWithItsArrayWaysAndText) {
  const std::vector<LineCost> lines = explained("turned", 0, square(1600)).lines;
  EXPECT_EQ(lines[0].array, "right");
  EXPECT_EQ(lines[0].conflict_ways, 32);
  EXPECT_EQ(lines[0].file, HABITS_FILE);
  EXPECT_TRUE(contains(lines[0].text, "sum += left[y][i]"));
  double shares = 0;
  for (const LineCost& line : lines) shares += line.share;
  EXPECT_NEAR(shares, 1, 1e-9);
}

TEST(Lines, WithoutAnL1CacheAGlobalLoadCostsItsSectors) {
  // Rows of A lie in one bank at 1600, and B's loads touch more sectors.
  const auto worst = [](int capability) {
    return explained("global", 16, square(1600), Detail::time, card(capability)).lines[0];
  };
  EXPECT_EQ(worst(90).array, "A");
  EXPECT_NEAR(worst(50).share, 0.5, 0.01);
}

PredictedTime predicted(const char* name, int block, int n, int multiprocessors = 132) {
  return explained(name, block, square(n), Detail::time, card(90, multiprocessors))
      .prediction.value_or(PredictedTime{});
}

// The times are those of data/reference, and of docs/timing.md for slices.
TEST(Prediction, IsNearWhatAnH100AndItsSlicesMeasured) {
  EXPECT_NEAR(predicted("shared", 32, 1600).seconds / 0.878e-3, 1, 0.08);
  EXPECT_NEAR(predicted("shared", 32, 1600, 4).seconds / 28.0e-3, 1, 0.08);
  EXPECT_NEAR(predicted("global", 8, 1600).seconds / 2.50e-3, 1, 0.08);
  EXPECT_NEAR(predicted("global", 8, 1600, 14).seconds / 23.3e-3, 1, 0.08);
}

// `naive` is held by its stores where the card is full, and otherwise by the loads behind them.
TEST(Prediction, IsNearWhatTheFirstRungsMeasuredOnAnH200) {
  int compared = 0;
  for (const std::string& line : lines_of(read_file("tests/profile/ladder.csv"))) {
    const std::vector<std::string> row = split(line, ',');
    if (row.size() < 8 || !whole_number(row[4])) continue;
    const Explanation e =
        explained(row[0], 32, square(std::stoi(row[4])), Detail::time, target_for({"H200"}));
    EXPECT_NEAR(e.prediction.value_or(PredictedTime{}).seconds / std::stod(row[7]), 1, 0.15)
        << line;
    ++compared;
  }
  EXPECT_EQ(compared, 32);
}

TEST(Prediction, FromAMeasuredCardIsWithinFivePercentOfThatFromTheTable) {
  for (const char* name : {"uncoalesced", "naive", "global", "shared", "registers"}) {
    for (const int n : {256, 1601}) {
      const auto seconds_on = [&](const std::string& card) {
        const Explanation e = explained(name, 16, square(n), Detail::time, target_for({card}));
        return e.prediction.value_or(PredictedTime{}).seconds;
      };
      for (const std::string card : {"H100", "H200"}) {
        EXPECT_NEAR(seconds_on("tests/profile/" + card + ".card") / seconds_on(card), 1, 0.05)
            << card << " " << name << " " << n;
      }
    }
  }
}

TEST(Prediction, NamesWhatLimitsAKernel) {
  EXPECT_EQ(predicted("shared", 16, 1600).limit, Bottleneck::shared_passes);
  EXPECT_EQ(predicted("uncoalesced", 32, 1600).limit, Bottleneck::global_loads);
  EXPECT_EQ(predicted("naive", 16, 1601).limit, Bottleneck::global_stores);
  EXPECT_EQ(predicted("registers", 16, 256).limit, Bottleneck::few_blocks);
}

TEST(Prediction, IsNotMadeForAnOlderCardWhichStillGetsAdvice) {
  const Explanation e = explained("turned", 0, square(1600), Detail::advice, card(61, 2));
  EXPECT_FALSE(e.prediction);
  EXPECT_EQ(e.advice.at(0).change, "pad right by 1");
}

TEST(Prediction, IsNearThePublishedTimesOfOtherCards) {
  int compared = 0;
  for (const std::string& line : lines_of(read_file("tests/profile/other-cards.csv"))) {
    const std::vector<std::string> row = split(line, ',');
    if (row.size() != 7 || !whole_number(row[1])) continue;
    CardChoice choice{row[0]};
    if (!row[3].empty()) choice.megahertz = std::stoi(row[3]);
    const Explanation e =
        explained(row[4], 32, square(std::stoi(row[5])), Detail::time, target_for(choice));
    EXPECT_NEAR(e.prediction.value_or(PredictedTime{}).seconds / std::stod(row[6]), 1,
                row[0] == "T4" ? 0.15 : 0.30)
        << line;
    ++compared;
  }
  EXPECT_EQ(compared, 18);
}

TEST(Prediction, AKernelThatCannotLaunchIsAFault) {
  Residency known;
  known.footprint = {114, 0};
  EXPECT_THROW(Explainer(*find_kernel("shared"), 32, Type::float32, card(90), known), KernelFault);
}

std::vector<std::string> advised(const char* name, int block, int n) {
  std::vector<std::string> changes;
  for (const Advice& advice : explained(name, block, square(n), Detail::advice).advice) {
    changes.push_back(advice.change);
  }
  return changes;
}

TEST(Advice, FitsTheKernelAndTheSize) {
  EXPECT_EQ(advised("turned", 0, 1600).at(0), "pad right by 1");
  EXPECT_EQ(advised("uncoalesced", 32, 1600).at(0), "swap x and y");
  EXPECT_EQ(advised("naive", 16, 1601).at(0), "sum in a variable");
  EXPECT_EQ(advised("shared", 16, 1600), std::vector<std::string>{"more outputs"});
  EXPECT_EQ(advised("registers", 16, 256), std::vector<std::string>{"smaller tiles"});
}

struct Followed {
  const char *before, *change, *after;
  int n, block_before = 0, block_after = 0;
};

// Each kind of advice, with the kernel that a student has once she has followed it.
const Followed FOLLOWED[] = {{"turned", "pad right by 1", "turned and padded", 1600},
                             {"rows of 33", "unpad left", "whole tiles", 2048},
                             {"flat rows of 33", "unpad tiles", "flat rows of 32", 2048},
                             {"width at run time", "constant width", "whole tiles", 2048},
                             {"steps not unrolled", "unroll", "whole tiles", 2048},
                             {"tiles of 4", "larger block", "tiles of 16", 1024},
                             {"global in 4 x 4", "larger block", "global", 1024, 0, 16},
                             {"uncoalesced", "swap x and y", "global", 1600, 32, 32},
                             {"naive", "sum in a variable", "global", 1601, 16, 16},
                             {"global", "use shared memory", "shared", 1600, 16, 16},
                             {"tiles of 16", "more outputs", "patches of 2", 2048},
                             {"patches of 4", "smaller tiles", "patches of 2", 256},
                             {"whole tiles", "smaller tiles", "tiles of 16", 96}};

TEST(Advice, OnceFollowedBringsThePredictionDownAsPromised) {
  for (const char* name : {"H100", "T4", "RTX3060"}) {
    const Target target = target_for({name});
    for (const Followed& step : FOLLOWED) {
      SCOPED_TRACE(testing::Message() << name << ": " << step.before << ", " << step.change);
      const Explanation before =
          explained(step.before, step.block_before, square(step.n), Detail::advice, target);
      const auto advice =
          std::find_if(before.advice.begin(), before.advice.end(),
                       [&](const Advice& piece) { return piece.change == step.change; });
      // On another card a change may be worth too little to be advised.
      EXPECT_TRUE(advice != before.advice.end() || target.name != "H100");
      if (advice == before.advice.end()) continue;
      const Explanation after =
          explained(step.after, step.block_after, square(step.n), Detail::time, target);
      const double left = after.prediction.value_or(PredictedTime{}).seconds /
                          before.prediction.value_or(PredictedTime{}).seconds;
      EXPECT_NEAR(left, 1 - advice->saving, 0.05);
    }
  }
}

TEST(Advice, NeverAsksForAPragmaWhereTheWidthIsKnownOnlyAtRunTime) {
  for (const std::string& change : advised("width at run time", 0, 2048))
    EXPECT_NE(change, "unroll");
}

TEST(Traffic, SectorsMatchWhatNsightComputeCountedOnAnH100) {
  const auto sectors = [](const char* name, int block, int n) {
    const Tally loads = count(name, block, square(n)).global_loads;
    return loads.per_request(loads.sectors);
  };
  EXPECT_NEAR(sectors("global", 8, 1600), 2.500, 0.0005);
  EXPECT_NEAR(sectors("global", 8, 1601), 2.931, 0.0005);
  EXPECT_NEAR(sectors("shared", 8, 1601), 7.466, 0.0005);
  EXPECT_NEAR(sectors("global", 32, 1608), 2.471, 0.0005);
}

TEST(Traffic, TheUncoalescedKernelReadsASectorOfAForEveryLane) {
  const Tally loads = count("uncoalesced", 32, square(1600)).loads_from(MATRIX_A);
  EXPECT_EQ(loads.per_request(loads.sectors), 32);
}

TEST(Traffic, OnlyThreadsInsideCWrite) {
  EXPECT_EQ(count("shared", 16, square(1601)).writing_threads, 1601 * 1601);
}

TEST(Traffic, AHugeDepthIsCountedWithoutBeingWalked) {
  const int k = 2000000000;
  EXPECT_EQ(count("global", 8, {1, 1, k, k, 1, 1}).global_loads.requests, 2.0 * k);
}

TEST(Traffic, TheSampleLoadHasTheRealMatrixsOffsets) {
  const SampleLoad load =
      explained("global", 8, square(1601)).sample_load(MATRIX_A).value_or(SampleLoad{});
  for (int lane = 0; lane < 32; ++lane)
    EXPECT_EQ(load.offsets[lane], ((4 + lane / 8) * 1601 + 1) * 4);
}

TEST(Traffic, MoreLoadsOfAWaitWhenAWarpsRowsEnterSectorsAtDifferentSteps) {
  const auto share = [](int n) {
    const Tally loads = count("global", 16, square(n)).loads_from(MATRIX_A);
    return loads.per_request(loads.waiting);
  };
  EXPECT_DOUBLE_EQ(share(1600), 3.0 / 8);
  EXPECT_NEAR(share(1603), 6.0 / 8, 0.005);
  EXPECT_NEAR(share(1601), 4.0 / 8, 0.005);
}

TEST(TagPasses, MatchWhatNsightComputeCountedOnAnH100) {
  const auto passes = [](const char* name, int block, int n) {
    return explained(name, block, square(n), Detail::time).tags.tag_passes;
  };
  EXPECT_NEAR(passes("global", 8, 1600), 1.562, 0.03);
  EXPECT_NEAR(passes("global", 16, 1616), 1.137, 0.03);
  EXPECT_NEAR(passes("shared", 8, 1607), 2.387, 0.03);
}

TEST(TagPasses, AgreeWithCountingEveryWordOnRandomRequests) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 500; ++trial) {
    const unsigned spread = 1 + random() % 2000;
    const auto shift = static_cast<long long>(random() % 100000);
    std::set<long long> words;
    for (int lane = 0; lane < emulator::WARP_SIZE; ++lane) words.insert(random() % spread);
    std::map<int, std::set<long long>> lines_in_tag_bank;
    std::map<std::size_t, std::array<int, BANKS>> words_by_pass;
    for (const long long word : words) {
      const long long line = (word + shift) / BANKS;
      std::set<long long>& lines = lines_in_tag_bank[tag_bank(line)];
      lines.insert(line);
      ++words_by_pass[lines.size()][(word + shift) % BANKS];
    }
    int miss_passes = 0;
    for (const auto& [pass, in_bank] : words_by_pass) {
      miss_passes += *std::max_element(in_bank.begin(), in_bank.end());
    }
    const TagCost cost = tag_cost({words.begin(), words.end()}, shift);
    ASSERT_EQ(cost.tag_passes, static_cast<int>(words_by_pass.size())) << trial;
    ASSERT_EQ(cost.miss_passes, miss_passes) << trial;
  }
}

TEST(TagPasses, LinesInOneTagBankAreServedOneAfterAnother) {
  ASSERT_EQ(tag_bank(0), tag_bank(5));
  ASSERT_NE(tag_bank(0), tag_bank(1));
  const auto passes = [](const std::vector<long long>& words) {
    const TagCost cost = tag_cost(words, 0);
    return std::pair{cost.tag_passes, cost.miss_passes};
  };
  EXPECT_EQ(passes({0, 32 + 1}), std::pair(1, 1));
  EXPECT_EQ(passes({0, 32}), std::pair(1, 2));
  EXPECT_EQ(passes({0, 5 * 32 + 1}), std::pair(2, 2));
  EXPECT_EQ(passes({0, 32, 5 * 32}), std::pair(2, 3));
}

}  // namespace
