#include "src/harness/sampling.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "src/common/errors.h"
#include "src/common/statistics.h"

using namespace harness;

namespace {

constexpr std::size_t POINTS = 41;
constexpr double PROBE = 2e-4;
constexpr double DROP = 1.27;

// A card whose behaviour is a function of how many launches it has made.
struct MadeUpCard {
  using OverTime = std::function<double(int launches)>;

  double launch_seconds = 1e-3;
  OverTime slowing = [](int) { return 1.0; };      // of the clock, which the probe sees too
  OverTime disturbance = [](int) { return 1.0; };  // of the launches alone
  int launches = 0;
  std::size_t curves = 1;  // which take the points in turn

  // With a real step of 7% in the middle, which must survive.
  double truth(std::size_t point) const { return launch_seconds * (point > 20 ? 1.07 : 1); }

  std::vector<Timing> sweep(std::optional<double> pace = std::nullopt) {
    Sampler sampler(
        [this](std::size_t point, int samples) {
          Burst burst{{}, PROBE * slowing(launches), 0};
          for (int i = 0; i < samples; ++i, ++launches) {
            burst.seconds.push_back(truth(point) * slowing(launches) * disturbance(launches));
          }
          burst.pace_after = PROBE * slowing(std::max(launches - 1, 0));
          return burst;
        },
        pace);
    for (std::size_t point = 0; point < POINTS; ++point) sampler.add(point % curves, truth(point));
    return sampler.settle();
  }

  // How far the points that are not marked noisy stray from the true shape of the curve.
  double distortion(const std::vector<Timing>& timings) const {
    double least = HUGE_VAL;
    double most = 0;
    for (std::size_t point = 0; point < POINTS; ++point) {
      if (timings[point].noisy) continue;
      least = std::min(least, timings[point].seconds / truth(point));
      most = std::max(most, timings[point].seconds / truth(point));
    }
    return most / least - 1;
  }
};

long noisy_points(const std::vector<Timing>& timings) {
  return std::count_if(timings.begin(), timings.end(), [](const Timing& t) { return t.noisy; });
}

TEST(Sampling, GivesTheTruthOnASteadyCard) {
  MadeUpCard card;
  const std::vector<Timing> timings = card.sweep();
  EXPECT_EQ(noisy_points(timings), 0);
  for (std::size_t point = 0; point < POINTS; ++point) {
    EXPECT_DOUBLE_EQ(timings[point].seconds, card.truth(point));
  }
}

TEST(Sampling, MendsADropOfTheClockWheneverItComes) {
  for (const double launch_seconds : {1e-3, 0.09}) {
    for (int moment = 0; moment < 215; ++moment) {
      MadeUpCard card{launch_seconds, [=](int now) { return now < moment ? 1 : DROP; }};
      const std::vector<Timing> timings = card.sweep();
      EXPECT_EQ(noisy_points(timings), 0) << moment;
      EXPECT_LT(card.distortion(timings), 1e-9) << moment;
    }
  }
}

TEST(Sampling, BringsAllCurvesToOnePaceWheneverTheClockFallsOrRises) {
  for (const double change : {DROP, 1 / DROP}) {
    for (int moment = 0; moment < 230; moment += 3) {
      MadeUpCard card{1e-3, [=](int now) { return now < moment ? 1 : change; }};
      card.curves = 3;
      const std::vector<Timing> timings = card.sweep();
      EXPECT_EQ(noisy_points(timings), 0) << moment;
      EXPECT_LT(card.distortion(timings), 1e-9) << moment;
    }
  }
}

TEST(Sampling, MendsASlowingThatTheProbeCannotSee) {
  for (const double launch_seconds : {1e-3, 0.09}) {
    for (int moment = 0; moment < 215; ++moment) {
      MadeUpCard card{launch_seconds};
      card.disturbance = [=](int now) { return now < moment ? 1 : DROP; };
      const std::vector<Timing> timings = card.sweep();
      EXPECT_LE(noisy_points(timings), 1) << moment;
      EXPECT_LT(card.distortion(timings), 1e-9) << moment;
    }
  }
}

TEST(Sampling, IgnoresOneHighSampleWhereverItFalls) {
  for (const double launch_seconds : {1e-3, 0.09}) {
    for (int moment = 0; moment < 215; ++moment) {
      MadeUpCard card{launch_seconds};
      card.disturbance = [=](int now) { return now == moment ? 1.2 : 1; };
      const std::vector<Timing> timings = card.sweep();
      EXPECT_EQ(noisy_points(timings), 0) << moment;
      EXPECT_LT(card.distortion(timings), 1e-9) << moment;
    }
  }
}

TEST(Sampling, NeverLetsAWanderingClockPassForAStep) {
  std::mt19937 random(3);
  long marked = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const int spell = 10 + static_cast<int>(random() % 150);
    const double creep = std::uniform_real_distribution(0.0, 5e-4)(random);
    MadeUpCard card{trial % 2 == 0 ? 1e-3 : 0.09,
                    [=](int now) { return (now / spell % 2 == 0 ? 1 : DROP) * (1 + creep * now); }};
    const std::vector<Timing> timings = card.sweep();
    EXPECT_LT(card.distortion(timings), 0.02) << trial;
    marked += noisy_points(timings);
  }
  EXPECT_GT(marked, 0);
}

TEST(Sampling, GivesAWholeCurveWhenTheClockHuntsBetweenTwoSteps) {
  for (const double step : {0.008, 0.0091, 0.01, 0.0125, 0.0175}) {
    for (const double launch_seconds : {1e-4, 1e-3, 0.09}) {
      for (const int spell : {1, 2, 3, 5, 8}) {
        for (const bool at_random : {false, true}) {
          MadeUpCard card{
              launch_seconds, [=](int now) {
                const unsigned turn = now / spell;
                return 1 + step * ((at_random ? turn * turn * 2654435761U >> 19 : turn) % 2);
              }};
          const std::vector<Timing> timings = card.sweep();
          EXPECT_EQ(noisy_points(timings), 0) << step << ' ' << launch_seconds << ' ' << spell;
          EXPECT_LT(card.distortion(timings), step + 1e-9);
        }
      }
    }
  }
}

TEST(Sampling, StillMendsOneSmallStepOfTheClock) {
  for (int moment = 0; moment < 215; ++moment) {
    MadeUpCard card{1e-3, [=](int now) { return now < moment ? 1 : 1.015; }};
    EXPECT_LT(card.distortion(card.sweep()), 1e-9) << moment;
  }
}

TEST(Sampling, AHuntingClockExcusesNeitherADropNorScatter) {
  const auto hunting = [](int now) { return 1 + 0.0125 * (now / 3 % 2); };
  for (int moment = 0; moment < 215; moment += 5) {
    MadeUpCard card{1e-3, [=](int now) { return hunting(now) * (now < moment ? 1 : DROP); }};
    EXPECT_LT(card.distortion(card.sweep()), 0.02) << moment;
  }
  MadeUpCard scattered{1e-3, hunting, [](int now) { return 1 + 0.05 * (now % 5); }};
  EXPECT_EQ(noisy_points(scattered.sweep()), POINTS);
}

TEST(Sampling, AHuntingClockHidesNoSlowingThatTheProbeCannotSee) {
  for (const int spell : {1, 3, 7}) {
    for (int moment = 0; moment < 215; moment += 5) {
      MadeUpCard card{0.09, [=](int now) { return 1 + 0.0125 * (now / spell % 2); },
                      [=](int now) { return now < moment ? 1 : DROP; }};
      EXPECT_LT(card.distortion(card.sweep()), 0.02) << spell << ' ' << moment;
    }
  }
}

TEST(Sampling, MarksWhatStaysUnsteady) {
  MadeUpCard card;
  card.disturbance = [](int now) { return 1 + 0.05 * (now % 5); };
  EXPECT_EQ(noisy_points(card.sweep()), POINTS);
}

TEST(Sampling, BelievesOnlyThePaceThatItIsHeldTo) {
  EXPECT_EQ(noisy_points(MadeUpCard().sweep(PROBE)), 0);
  EXPECT_EQ(noisy_points(MadeUpCard().sweep(PROBE * DROP)), POINTS);
}

TEST(Sampling, KeepsASlowCardsSweepToAboutAMinute) {
  MadeUpCard card{0.09};
  card.sweep();
  const int checked_launches = POINTS + 1;
  EXPECT_LT(6 * (card.launches + checked_launches) * 0.09, 70);
}

TEST(Sampling, NeverReportsAZeroOrNonFiniteTime) {
  for (const double bad : {0.0, HUGE_VAL, std::nan("")}) {
    MadeUpCard once;
    once.disturbance = [=](int now) { return now >= 10 && now < 15 ? bad : 1; };
    EXPECT_LT(once.distortion(once.sweep()), 1e-9);
    MadeUpCard always;
    always.disturbance = [=](int) { return bad; };
    EXPECT_THROW(always.sweep(), RunError);
  }
}

TEST(Statistics, MatchAWorkedExample) {
  EXPECT_DOUBLE_EQ(median({4, 1, 3, 2}), 2.5);
  EXPECT_DOUBLE_EQ(relative_spread({9, 10, 11, 12, 100}), 1.4826 / 11);
}

TEST(Statistics, IgnoreOrderUnitsAndTheSizeOfAnOutlier) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> values(4 + random() % 12);
    for (double& value : values) value = std::uniform_real_distribution(1.0, 2.0)(random);
    std::vector<double> changed = values;
    for (double& value : changed) value *= 1024;
    values.push_back(10);
    changed.push_back(1e12);
    std::shuffle(changed.begin(), changed.end(), random);
    EXPECT_DOUBLE_EQ(median(changed), 1024 * median(values));
    EXPECT_DOUBLE_EQ(relative_spread(changed), relative_spread(values));
  }
}

}  // namespace
