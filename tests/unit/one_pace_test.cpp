// Whole sweeps on a made-up card that warms, cools and hunts: each executable's sampler, and the
// turns that the collector gives them.

#include "src/data/one_pace.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/harness/sampling.h"
#include "src/product/sizes.h"

using namespace data;
using namespace harness;

namespace {

constexpr double PROBE = 2e-4;
const std::vector<std::string> PROGRAMS = {"matmul08", "matmul16", "matmul32"};

// Its heat follows its load with a lag, and above a threshold its clock falls in steps.
struct Card {
  double lag_seconds = 10;
  double most_slowing = 0.58;  // a T4's, from 900 to 570 MHz, reached at a heat of `ceiling`
  double threshold = 0.3;
  double ceiling = 0.6;
  double step = 0.008;
  double hunt = 0;  // a further step, taken and given back every 30 ms
  double heat = 0;
  double now = 0;

  double slowing() const {
    const double wanted =
        most_slowing * std::clamp((heat - threshold) / (ceiling - threshold), 0.0, 1.0);
    return (1 + step * std::floor(wanted / step)) * (1 + hunt * (static_cast<int>(now / 0.03) % 2));
  }

  // Gives the seconds that this work takes. The heat tends to `load`.
  double work(double seconds, double load) {
    seconds *= slowing();
    heat += (load - heat) * (1 - std::exp(-seconds / lag_seconds));
    now += seconds;
    return seconds;
  }

  Burst burst(double seconds, double load, int samples) {
    const auto pace = [&] { return work(PROBES_FOR_A_PACE * PROBE, 0) / PROBES_FOR_A_PACE; };
    Burst burst{{}, pace(), 0};
    if (samples > SAMPLES_OF_A_SLOW_LAUNCH) work(seconds, load);
    for (int i = 0; i < samples; ++i) burst.seconds.push_back(work(seconds, load));
    burst.pace_after = pace();
    return burst;
  }
};

struct Sweep {
  Card card;
  double launch_seconds = 0.012;
  std::map<int, double> loads = {{8, 1}, {16, 1}, {32, 1}};  // by block
  std::string text{};                                        // of the log
  int runs = 0;

  double truth(const std::string& kernel, int n) const {
    return launch_seconds * (kernel == "global" ? 1.5 : 1) * (n > 1600 ? 1.07 : 1);
  }

  // As an executable with these arguments does.
  void run(const std::string& program, const std::string& arguments) {
    std::vector<std::string> words = words_of(arguments);
    std::optional<double> pace;
    if (contains(arguments, "--pace")) {
      pace = std::stod(words.back());
      words.resize(words.size() - 2);
    }
    const int block = std::stoi(program.substr(6));
    std::vector<std::pair<std::string, int>> points;
    Sampler sampler(
        [&](std::size_t point, int samples) {
          return card.burst(truth(points[point].first, points[point].second), loads[block],
                            samples);
        },
        pace);
    card.work(0.4, 0);  // CUDA starts
    for (const Shape& shape : parse_sizes(words, 1)) {
      for (const std::string kernel : {"global", "shared"}) {
        points.emplace_back(kernel, shape.n);
        sampler.add(points.size() % 2, card.work(truth(kernel, shape.n), loads[block]));
      }
    }
    text += "# run: " + program + " " + arguments + " --csv\n";
    auto point = points.begin();
    for (const Timing& timing : sampler.settle()) {
      const auto& [kernel, n] = *point++;
      text += format("%s,T4,%d,float,%d,%d,%d,%.6e,0.001,5,1,1e-07,%s,%.5e\n", kernel.c_str(),
                     block, n, n, n, timing.seconds, timing.noisy ? "noisy" : "ok", timing.pace);
    }
    runs++;
  }

  // As collect_data.sh does.
  Log collect() {
    Header header;
    for (const std::string& key : words_of(
             "log_format name gpu emulated multiprocessors capability peak_gflops host via node "
             "device date driver toolkit revision sources label type pad cold fill")) {
      header[key] = "1";
    }
    header["range"] = "1580:1620";
    header["series"] = "global.08 global.16 global.32 shared.08 shared.16 shared.32";
    text = log_opening(header);
    for (const std::string& program : PROGRAMS) run(program, header["range"]);
    Log log = parse_log({text, "a.log"});
    while (const std::optional<Turn> turn = next_turn(log, PROGRAMS)) {
      run(turn->program, turn->sizes);
      log = parse_log({text, "a.log"});
    }
    for (const Row& row : keep_to_one_pace(log)) text += row.line + "\n";
    return parse_log({text, "a.log"});
  }

  // Gives the most noisy points in any one curve. All the others must be of one clock.
  int collect_and_check() {
    Log log = collect();
    std::map<std::string, int> noisy;
    std::set<double> paces, slowings;
    for (const auto& [place, row] : log.rows) {
      noisy[place.first] += row.status == "noisy";
      if (row.status == "noisy") continue;
      paces.insert(row.pace_seconds());
      slowings.insert(std::stod(row.seconds) / truth(row.kernel, row.n));
    }
    if (!paces.empty()) {
      EXPECT_LT(*paces.rbegin() / *paces.begin(), 1.02);
      EXPECT_LT(*slowings.rbegin() / *slowings.begin(),
                1.02 + card.step + card.hunt);  // the probes miss steps between them
    }
    EXPECT_TRUE(keep_to_one_pace(log).empty()) << "splitting the log again would change it";
    int most = 0;
    for (const auto& [series, count] : noisy) most = std::max(most, count);
    return most;
  }
};

TEST(OnePace, ASteadyCardRunsEachExecutableOnce) {
  Sweep sweep;
  sweep.card.most_slowing = 0;
  EXPECT_EQ(sweep.collect_and_check(), 0);
  EXPECT_EQ(sweep.runs, 3);
}

TEST(OnePace, ACardThatThrottlesAndStaysThrottledGivesSixWholeCurves) {
  for (const double launch_seconds : {0.002, 0.012, 0.06}) {
    for (const double lag : {0.3, 2.0, 8.0, 30.0}) {
      Sweep sweep{{lag}, launch_seconds};
      EXPECT_EQ(sweep.collect_and_check(), 0) << launch_seconds << ' ' << lag;
    }
  }
}

TEST(OnePace, ACardThatCoolsGivesSixWholeCurves) {
  for (const double lag : {1.0, 4.0, 12.0}) {
    Sweep sweep{{lag}};
    sweep.card.heat = 1;  // from another program
    sweep.loads = {{8, 0.1}, {16, 0.1}, {32, 0.1}};
    EXPECT_EQ(sweep.collect_and_check(), 0) << lag;
  }
}

TEST(OnePace, ACardThatThrottlesAndThenHuntsGivesSixWholeCurves) {
  for (const double lag : {0.3, 2.0, 8.0}) {
    Sweep sweep{{lag}};
    sweep.card.hunt = 0.0125;
    EXPECT_EQ(sweep.collect_and_check(), 0) << lag;
  }
}

TEST(OnePace, HungrierExecutablesRestToKeepTheClockOfTheLeanest) {
  for (const double lag : {0.7, 2.0, 8.0}) {
    Sweep sweep{{lag, 0.3, 0.3, 1}};
    sweep.loads = {{8, 0.7}, {16, 0.8}, {32, 0.9}};
    EXPECT_EQ(sweep.collect_and_check(), 0) << lag;
  }
}

TEST(OnePace, WhateverTheCardDoesSteadyRowsShareAClockAndTheSweepEnds) {
  std::mt19937 random(1);
  const auto between = [&](double least, double most) {
    return least + (most - least) * (random() % 1000) / 1000;
  };
  int noisy = 0;
  for (int trial = 0; trial < 12; ++trial) {
    Sweep sweep{{std::exp(between(-3, 4)), between(0, 0.6), between(0, 0.5), between(0.6, 1),
                 between(0.004, 0.012), trial % 2 * between(0, 0.03), between(0, 1)},
                between(0.002, 0.05)};
    for (auto& [block, load] : sweep.loads) load = between(0.3, 1);
    noisy += sweep.collect_and_check();
    EXPECT_LE(sweep.runs, 12);
  }
  EXPECT_GT(noisy, 0);
}

// As ./matmul32 1600 4096 8192 --type double --kernels tensor,cublas on an H100.
TEST(OnePace, LargeProductsThatThrottleTheCardDoNotSlowTheSmallOnes) {
  Card card{0.08, 0.37, 0.45, 0.6};  // it throttles after 50 ms
  const std::vector<double> truths = {1.6e-4, 1.5e-4, 2.3e-3, 2.3e-3, 0.018, 0.018};
  Sampler sampler(
      [&](std::size_t point, int samples) { return card.burst(truths[point], 1, samples); });
  for (std::size_t point = 0; point < truths.size(); ++point) sampler.add(point % 2, truths[point]);
  const std::vector<Timing> timings = sampler.settle();
  for (std::size_t point = 0; point < truths.size(); ++point) {
    EXPECT_FALSE(timings[point].noisy) << point;
    EXPECT_NEAR(timings[point].seconds / truths[point], 1, 0.01) << point;
  }
}

}  // namespace
