// Slices, and a class grouped by kind of card.

#include "src/data/kinds.h"

#include <gtest/gtest.h>

#include <random>

#include "src/common/text.h"
#include "tests/unit/made_up_series.h"

using namespace data;

namespace {

Series machine(const std::string& gpu, int number, double ms, const std::string& setting = "") {
  return made_up(
      format("Shared.%s-s%d%s.16", replaced(gpu, " ", "").c_str(), number, setting.c_str()), ms,
      "# format: 1\n# gpu: " + gpu + "\n");
}

std::string summary(const std::vector<Series>& all) {
  const Devices devices = choose_devices(all, {}, {});
  std::string text;
  for (const CardKind& kind : kinds_of(devices)) {
    text += format("%s: %zu", kind.name.c_str(), kind.machines.size());
    for (const Machine& one : kind.machines) {
      if (one.is_slow) text += format(" (%s %.1f)", one.device->id.c_str(), one.slowdown);
    }
    text += "; ";
  }
  return text;
}

TEST(Kinds, AreOneGpuWithOneSetOfSettings) {
  EXPECT_EQ(summary({machine("Tesla T4", 1, 1), machine("Tesla T4", 2, 1),
                     machine("Tesla T4", 1, 9, "-double"), machine("Tesla T4", 2, 9, "-double"),
                     machine("Tesla T4", 1, 1, "-pad32"), machine("K620", 3, 5),
                     made_up("Shared.CPU.16")}),
            "K620-s3: 1; Tesla T4: 2; Tesla T4, double: 2; ");
}

TEST(Kinds, FilesWithNoHeaderAreGroupedByTheCardInTheirNames) {
  EXPECT_EQ(summary({made_up("Shared.K620-ann.16"), made_up("Shared.K620-bo.16"),
                     made_up("Shared.GTX-750.16"), made_up("Shared.GTX-980.16"),
                     made_up("Shared.A100-40GB.16"), made_up("Shared.A100-80GB.16")}),
            "A100-40GB: 1; A100-80GB: 1; GTX-750: 1; GTX-980: 1; K620: 2; ");
}

TEST(Kinds, OnlyAMachineOutOfLineWithItsOwnKindIsSlow) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; trial++) {
    std::vector<Series> all = {machine("Old", 1, 80), machine("Old", 2, 88)};
    for (int i = 1; i <= 12; i++) all.push_back(machine("New", i, 1 + random() % 100 / 1000.0));
    EXPECT_EQ(summary(all), "New: 12; Old: 2; ");
    all.push_back(machine("New", 13, 1.05 * 1.5));
    EXPECT_HAS(summary(all), "New: 13 (New-s13 1.");
  }
}

TEST(Kinds, SlowMachinesAreFoundThoughTheyAreHalfOrMore) {
  EXPECT_EQ(summary({machine("X", 1, 1), machine("X", 2, 2)}), "X: 2 (X-s2 2.0); ");
  EXPECT_EQ(summary({machine("X", 1, 1), machine("X", 2, 2), machine("X", 3, 2)}),
            "X: 3 (X-s2 2.0) (X-s3 2.0); ");
  EXPECT_EQ(
      summary({machine("X", 1, 1), machine("X", 2, 1), machine("X", 3, 3), machine("X", 4, 3)}),
      "X: 4 (X-s3 3.0) (X-s4 3.0); ");
}

TEST(Kinds, AMachineIsComparedOnlyWhereAnotherHasASteadyTime) {
  std::vector<data::Series> all = {machine("X", 1, 1), machine("X", 2, 1), machine("X", 3, 2),
                                   machine("X", 4, 5)};
  for (data::Point& point : all[2].points) point.n += 8;  // one size is left in common
  all[2].points[0].seconds = 2 * all[0].points[8].seconds;
  for (data::Point& point : all[3].points) point.n += 100;
  const data::Devices devices = data::choose_devices(all, {}, {});
  const std::vector<data::Machine> machines = data::kinds_of(devices)[0].machines;
  EXPECT_DOUBLE_EQ(machines[2].slowdown, 2);
  EXPECT_FALSE(machines[3].is_compared() || machines[3].is_slow);
}

TEST(Kinds, AnEditedKernelDoesNotMakeItsMachineSlow) {
  std::vector<data::Series> all = {machine("X", 1, 3), machine("X", 2, 1), machine("X", 3, 1)};
  for (data::Series& series : all) series.header["fingerprint"] = "aaaaaaaa";
  EXPECT_EQ(summary(all), "X: 3 (X-s1 3.0); ");
  all[0].header["fingerprint"] = "bbbbbbbb";
  EXPECT_EQ(summary(all), "X: 3; ");
}

TEST(Kinds, ABandSpansTheSteadyPointsOfAllButTheSlowMachines) {
  std::vector<Series> all = {machine("X", 1, 1), machine("X", 2, 1.02), machine("X", 3, 1.04),
                             machine("X", 4, 2)};
  all[2].points[1].noisy = true;
  const Devices devices = choose_devices(all, {}, {});
  const Band band = kinds_of(devices)[0].bands[0];
  EXPECT_DOUBLE_EQ(band.fastest[0], 0.001);
  EXPECT_DOUBLE_EQ(band.median.points[0].seconds, 0.00102);
  EXPECT_DOUBLE_EQ(band.slowest[0], 0.00104);
  EXPECT_EQ(band.slowest[1], all[1].points[1].seconds);
}

TEST(Kinds, OneMachineCanBePicked) {
  const std::vector<Series> all = {machine("X", 1, 1), machine("X", 1, 1, "-pad32"),
                                   machine("X", 10, 1)};
  const Devices devices = choose_devices(all, {}, {}, "s1");
  EXPECT_TRUE(devices[0].is_picked && !devices[1].is_picked && !devices[2].is_picked);
  EXPECT_HAS(complaint_of([&] { choose_devices(all, {}, {}, "x"); }), "\"x\" names 2");
}

TEST(Slices, AreNamedAsPartOfTheirCardAndAreNoSecondGpu) {
  const Devices devices = choose_devices(
      {made_up("Shared.H100-ann.16"),
       made_up("Shared.H100-slice14-ann.16", 8, "# slice: 14\n# multiprocessors: 16\n")},
      {made_up("Shared.H200.16"), made_up("Shared.H200-slice4.16")}, {});
  ASSERT_EQ(devices.size(), 4U);
  EXPECT_EQ(devices[1].title, "H100-ann, slice of 16");
  EXPECT_EQ(devices[3].title, "H200, slice of 4 (reference)");
  EXPECT_EQ(whole_card_twin(devices[1], devices), &devices[0]);
  EXPECT_EQ(whole_card_twin(devices[3], devices), &devices[2]);
  EXPECT_EQ(whole_card_twin(devices[0], devices), nullptr);
  EXPECT_EQ(kinds_of(devices).size(), 4U);
}

}  // namespace
