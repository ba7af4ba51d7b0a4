// Wide sweeps, and the picture of their alignment.
#include "src/plots/alignment.h"

#include <gtest/gtest.h>

#include <random>

#include "src/common/files.h"
#include "src/common/text.h"
#include "tests/unit/made_up_series.h"

namespace {

// Its speed grows with n, and is `gain` times that at the multiples of 32.
data::Series wide(const std::string& name, double gain = 1, int step = 1, int last = 1300) {
  std::string text;
  for (int n = 256; n <= last; n += step)
    text += format("%d %.9e\n", n, 1e-9 * n * n / (n % 32 == 0 ? gain : 1));
  return data::parse_series(text, name);
}

TEST(Alignment, ASweepIsWideIfItHasManySizesOverSeveralTiles) {
  EXPECT_TRUE(plots::is_wide(wide("Global.X.08")));
  EXPECT_TRUE(plots::is_wide(wide("Global.X.08", 1, 13)));
  EXPECT_FALSE(plots::is_wide(wide("Global.X.08", 1, 256)));
  EXPECT_FALSE(plots::is_wide(wide("Global.X.08", 1, 1, 340)));
}

TEST(Alignment, AGainIsFoundWhateverTheSlopeAndTheStep) {
  std::minstd_rand random(1);
  for (int trial = 0; trial < 20; trial++) {
    const double gain = 0.6 + random() % 100 / 100.0;
    const data::Series series = wide("Global.X.08", gain, 1 + 2 * (trial % 4));
    EXPECT_NEAR(plots::speed_over_odd(series, plots::ALIGNMENTS[0]).value_or(0), gain, 1e-6);
    EXPECT_NEAR(plots::speed_over_odd(series, plots::ALIGNMENTS[2]).value_or(0), 1, 1e-6);
  }
  EXPECT_HAS(plots::alignment_gains(wide("Global.X.08", 0.7)),
             "multiples of 32 are 30% slower, the rest are as fast.");
}

TEST(Alignment, NoisyPointsAndSweepsWithNoOddSizeGiveNoGain) {
  data::Series series = wide("Global.X.08", 0.7);
  for (data::Point& point : series.points) point.noisy = point.n % 32 == 0;
  EXPECT_FALSE(plots::speed_over_odd(series, plots::ALIGNMENTS[0]));
  EXPECT_EQ(plots::alignment_gains(wide("Global.X.08", 0.7, 8)), "");
}

TEST(Alignment, ThePictureHasAPanelForEachKernelAndFurtherOnesEveryBlock) {
  const data::Devices devices =
      data::choose_devices({wide("Global.X.08"), wide("Global.X.32"), wide("Shared.X.08"),
                            wide("Shared.X.32"), wide("Cublas.X.auto")},
                           {}, {});
  std::string said;
  for (const plots::Picture& picture : plots::plan_alignment(devices, {})) {
    said += picture.name;
    for (const plots::Curve& curve : picture.curves) said += " " + curve.title;
    said += "; ";
  }
  EXPECT_EQ(said,
            "alignment-X Global/8 Shared/32 cuBLAS; alignment-X-global Global/8 Global/32; "
            "alignment-X-shared Shared/8 Shared/32; ");
}

}  // namespace
