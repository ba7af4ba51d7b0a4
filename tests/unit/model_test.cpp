// The model of sweeps, on the reference data and on made-up costs.
#include "src/model/model.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/text.h"
#include "src/data/data_file.h"
#include "src/model/counts.h"
#include "src/model/judge.h"
#include "src/model/terms.h"

namespace {

data::Series reference(const std::string& name) {
  return data::read_series("data/reference/" + name);
}

data::Series global_8(const std::string& folder = "") {
  return reference(folder + "Global.H100-80GBHBM3.08");
}

data::Series scaled(data::Series series, double times, int from = 0) {
  for (data::Point& point : series.points) point.seconds *= point.n >= from ? times : 1;
  return series;
}

TEST(Fit, RecoversAnyCostsThatAreNotNegative) {
  std::minstd_rand random(1);
  std::uniform_real_distribution<double> draw(0, 1);
  for (int trial = 0; trial < 100; ++trial) {
    const model::Factors each{draw(random), draw(random), trial % 2 * draw(random), draw(random)};
    std::vector<model::Observation> observations{{{}, 1}};
    while (observations.size() < 40) {
      const model::Factors factors{draw(random), draw(random), draw(random), draw(random)};
      observations.push_back(
          {factors, std::inner_product(each.begin(), each.end(), factors.begin(), 1.0)});
    }
    const model::Costs costs = model::fit_costs(observations);
    EXPECT_NEAR(costs.base, 1, 1e-3);
    for (int i = 0; i < model::FACTORS; ++i) EXPECT_NEAR(costs.each[i], each[i], 1e-3);
  }
}

TEST(Fit, GivesNoCostToAFactorThatSavesTimeOrNeverVaries) {
  const model::Costs costs =
      model::fit_costs({{{0, 7, 0, 0}, 2}, {{1, 7, 0, 0}, 1}, {{0, 7, 1, 0}, 3}});
  EXPECT_EQ(costs.each[0], 0);
  EXPECT_EQ(costs.each[1], 0);
  EXPECT_GT(costs.each[2], 1);
}

// gnuplot did the released fit, on counts of six digits, so the last digits differ.
TEST(Model, GivesTheReleasedDetails) {
  const auto ours = words_of(model::Model(global_8()).details(), " \n");
  const auto released =
      words_of(read_file("tests/released/model/Global.H100-80GBHBM3.08.details"), " \n");
  ASSERT_EQ(ours.size(), released.size());
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (ours[i] == released[i]) continue;
    const double last_digit = contains(ours[i], "e-") ? 2e-8 : 1.1e-5;  // seconds, or a residual
    EXPECT_NEAR(std::stod(ours[i]), std::stod(released[i]), last_digit) << "word " << i;
  }
}

TEST(Model, GivesTheReleasedPredictionsAndNamesL2OnlyWhereItIsOutgrown) {
  const model::Model model(reference("Shared.H100-80GBHBM3.32"));
  for (const data::Point& point :
       data::read_series("tests/released/model/Shared.H100-80GBHBM3.32.predicted").points) {
    EXPECT_NEAR(model.at(point.n).seconds / point.seconds, 1, 1e-5);
  }
  EXPECT_FALSE(contains(model.details(), "L2_misses"));
  EXPECT_GT(model.at(2900).causes.back(), 0);
}

TEST(Model, OfTheWholeCardPredictsSlicesItHasNotSeen) {
  const std::vector<data::Series> slices = data::read_each(list_folder("data/reference/slices"));
  ASSERT_EQ(slices.size(), 12U);
  for (const data::Series& slice : slices) {
    const model::Model model(
        reference(replaced(base_name(slice.path), "-slice" + slice["slice"], "")));
    std::vector<double> errors;
    for (const data::Point& point : slice.points) {
      errors.push_back(model.at(point.n, slice.multiprocessors()).seconds / point.seconds - 1);
    }
    EXPECT_LE(model::summary_of(errors).median, 0.03) << slice.path;
    EXPECT_LE(model::summary_of(errors).worst, 0.06) << slice.path;
  }
}

TEST(Model, BlamesOnlyTheSpikeAt1600OnConflicts) {
  for (const model::Prediction& point : model::Model(global_8()).fitted) {
    EXPECT_EQ(point.causes[5] > 0.25 * point.seconds, point.n == 1600);
  }
}

TEST(Model, ScalesWithTheCardsSpeed) {
  EXPECT_NEAR(model::Model(scaled(global_8(), 50)).at(1000).seconds /
                  model::Model(global_8()).at(1000).seconds,
              50, 1e-6);
}

TEST(Model, IsPoorWhereTheClockDropsButNotForANoisyPoint) {
  EXPECT_FALSE(model::Model(scaled(global_8(), 1.27, 1587)).errors.good());
  data::Series spiked = scaled(global_8(), 20, 1620);
  spiked.points.back().noisy = true;
  EXPECT_TRUE(model::Model(spiked).errors.good());
}

TEST(Model, FitsAnyTracedKernel) {
  data::Series series = global_8();
  series.header["kernel"] = "naive";
  series.points.resize(12);
  EXPECT_EQ(model::Model(series).fitted.size(), 12U);
}

TEST(Model, SaysWhyAFileCannotBeModelled) {
  const auto reason = [](const char* key, const char* value) {
    data::Series series = global_8();
    series.header[key] = value;
    return model::why_not_modelled(series);
  };
  EXPECT_PRED2(contains, reason("emulated", "yes"), "emulated times");
  EXPECT_PRED2(contains, reason("kernel", "cublas"), "not cublas");
  EXPECT_PRED2(contains, reason("kernel", "hers"), "no kernel called hers");
  EXPECT_PRED2(contains, reason("block", "5"), "has no block 5");
  EXPECT_PRED2(contains, reason("multiprocessors", "unknown"), "Give --sms");
  data::Series few = global_8();
  few.points.resize(11);
  EXPECT_THROW(model::Model{few}, RunError);
}

TEST(Judge, PrintsTheReleasedRowsAndFailsAWindowMadeSlower) {
  model::ModelTrial trial;
  model::judge_model(trial, global_8(),
                     {global_8("windows/1850-1890/"), global_8("windows/2030-2070/")});
  EXPECT_EQ(trial.rows, 3);
  EXPECT_PRED2(contains, joined(words_of(trial.text), " "), "all 0.4% 1.9% 5.0% 28.8%");
  EXPECT_TRUE(trial.passed);
  model::judge_model(trial, global_8(), {scaled(global_8("windows/1850-1890/"), 1.05)});
  EXPECT_PRED2(ends_with, trial.text, "  poor\n");
  EXPECT_FALSE(trial.passed);
}

}  // namespace
