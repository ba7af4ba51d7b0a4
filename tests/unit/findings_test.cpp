// The report's sentences, on the reference data and on made-up curves.
#include "src/report/findings.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "src/common/files.h"
#include "src/common/text.h"
#include "src/data/data_file.h"
#include "src/report/json.h"

namespace {

using Factor = std::function<double(int)>;

// Times that follow n^3 from 1 ms, times a factor.
Series sweep(const std::string& name, const Factor& factor, int first = 1596, int last = 1604) {
  std::string text = "# multiprocessors: 132\n# capability: 9.0\n# columns: n seconds spread\n";
  for (int n = first; n <= last; ++n) {
    text += std::to_string(n) + " " + Json(1e-3 * std::pow(1.0 * n / first, 3) * factor(n)).text +
            " 0.001\n";
  }
  return parse_series(text, name);
}

std::string said_of(const std::vector<Series>& all) {
  const Devices devices = choose_devices(all, {}, {});
  std::string text;
  for (const Device& device : devices) {
    for (const Finding& finding : findings_of(device, devices)) text += finding.text + '\n';
  }
  return text;
}

TEST(Findings, OfTheReferenceCardAndItsPaddedTwinAreTheReleasedOnes) {
  std::vector<Series> all;
  for (const std::string& path : list_folder("data/reference")) {
    if (contains(path, "HBM3.") || contains(path, "HBM3-pad32.")) all.push_back(read_series(path));
  }
  EXPECT_EQ(said_of(all), read_file("tests/released/findings"));
}

TEST(Findings, CallANoisyPointNoiseAndNothingElse) {
  Series series = sweep("Global.Card.08", [](int n) { return n == 1602 ? 1.4 : 1; });
  series.points[6].noisy = true;
  const std::string said = said_of({series});
  EXPECT_PRED2(contains, said, "Noise, not tile effects: Global/8 at 1602.");
  EXPECT_EQ(said.find("1602"), said.rfind("1602"));
}

TEST(Findings, DoNotBlameTilesForWhatTheCountsCannotExplain) {
  const Factor factor = [](int n) { return (n > 1586 ? 1.27 : 1) * (n == 1594 ? 1.15 : 1); };
  const std::string said = said_of({sweep("Shared.Card.32", factor, 1582, 1602)});
  EXPECT_PRED2(contains, said,
               "rises 27% from 1586 to 1587 and stays there, though no tile begins");
  EXPECT_PRED2(contains, said, "15% more time at 1594 than at 1593. The counts do not explain it.");
}

TEST(Findings, SayThatSingleTimingsMayBeNoise) {
  const std::string said = said_of(read_each(
      {"tests/samples/single-shot/Global.H100.32", "tests/samples/single-shot/Shared.H100.16"}));
  EXPECT_PRED2(contains, said, "single timings, so it may be noise.");
  EXPECT_PRED2(contains, said, "Noise, not tile effects: Global/32 at 1580.");
}

TEST(Findings, CoverAnyTracedKernel) {
  const Factor spike = [](int n) { return n == 1600 ? 1.4 : 1; };
  EXPECT_PRED2(contains, said_of({sweep("Naive.Card.08", spike)}), "passes over the L1 banks");
  EXPECT_PRED2(contains, why_not_explored(sweep("Shared.Card.08", spike, 1, 201)), "at most 200");
}

TEST(Json, LetsNoNameEndItsStringOrTheScript) {
  EXPECT_EQ(Json("</script>\"\\\xff").text, R"("\u003c/script>\u0022\u005c")");
}

}  // namespace
