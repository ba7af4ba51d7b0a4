// The report's sentences, on the reference data and on made-up curves.
#include "src/report/findings.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

#include "src/common/files.h"
#include "src/common/text.h"
#include "src/data/data_file.h"
#include "src/report/controls.h"
#include "src/report/curve_findings.h"
#include "src/report/json.h"
#include "src/report/standings.h"
#include "src/report/wording.h"

namespace {

using Factor = std::function<double(int)>;

// Times that follow n^3 from 1 ms, times a factor.
data::Series sweep(const std::string& name, const Factor& factor, int first = 1596,
                   int last = 1604) {
  std::string text = "# multiprocessors: 132\n# capability: 9.0\n# columns: n seconds spread\n";
  for (int n = first; n <= last; ++n) {
    text += std::to_string(n) + " " +
            report::Json(1e-3 * std::pow(1.0 * n / first, 3) * factor(n)).text + " 0.001\n";
  }
  return data::parse_series(text, name);
}

std::string said_of(const std::vector<data::Series>& all) {
  const data::Devices devices = data::choose_devices(all, {}, {});
  std::string text;
  for (const data::Device& device : devices) {
    for (const report::Finding& finding : report::findings_of(device, devices))
      text += finding.text + '\n';
  }
  return text;
}

data::Device reference(const std::string& device) {
  std::vector<data::Series> all;
  for (const std::string& path : list_folder("data/reference")) {
    if (contains(path, "." + device + ".")) all.push_back(data::read_series(path));
  }
  return data::choose_devices(all, {}, {})[0];
}

double spike_at_1600(int n) { return n == 1600 ? 1.4 : 1; }

TEST(Findings, ANoisyCurveIsNeverTheFastest) {
  std::vector<data::Series> all = {sweep("Shared.X.32", [](int) { return 0.5; }),
                                   sweep("Shared.X.16", [](int) { return 1; })};
  const auto heading_once_noisy = [&](data::Series& series) {
    for (data::Point& point : series.points) point.noisy = true;
    return report::answers_of(data::choose_devices(all, {}, {})[0], {})[0].heading;
  };
  EXPECT_EQ(heading_once_noisy(all[0]), "Fastest kernel: Shared/16");
  EXPECT_EQ(heading_once_noisy(all[1]), "No kernel can be called fastest");
}

TEST(Findings, OfTheReferenceCardStartWithTheSpikeAndHoldTheStep) {
  const data::Device card = reference("H100-80GBHBM3");
  const report::Findings findings = report::findings_of(card, {});
  ASSERT_GE(findings.size(), 4U);
  EXPECT_PRED2(starts_with, findings[0].text, "Global/8 takes 45% more time at 1600");
  EXPECT_PRED2(starts_with, findings[2].text, "Shared/8 takes 9.9% less time at 1608");
  EXPECT_PRED2(starts_with, findings[3].text, "Shared/32 rises 7.3% from 1600 to 1601");
  EXPECT_PRED2(ends_with, findings[0].text, "a load from A takes 4 passes, against 1 at 1599.");
  EXPECT_EQ(report::answers_of(card, findings)[1].text, findings[0].text);
}

TEST(Findings, BlameL1OnlyOnCardsThatKeepGlobalLoadsThere) {
  data::Series series = sweep("Global.Card.08", spike_at_1600, 1590, 1604);
  for (const char* capability : {"3.5", "5.0", "6.1"}) {
    series.header["capability"] = capability;
    EXPECT_PRED2(contains, said_of({series}), "at 1599. The counts do not explain it.");
    EXPECT_EQ(report::reason_for(report::SweepShape(series), 10).panel, "");
    EXPECT_EQ(model::Model(series).at(1600).causes[5], 0);
  }
  series.header["capability"] = "7.5";
  EXPECT_EQ(report::reason_for(report::SweepShape(series), 10).panel, "warp-a");
  series.header.erase("capability");
  EXPECT_PRED2(contains, said_of({series}), "only if this card keeps such loads in L1");
}

TEST(Findings, NeverCallAChangeBothNoiseAndUnexplained) {
  std::minstd_rand random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const unsigned roughness = 1 + random() % 300;
    data::Series series =
        sweep("Shared.Card.32", [&](int) { return 1 + random() % roughness / 1000.0; });
    const std::optional<double> spread =
        trial % 3 > 0 ? std::optional(random() % 30 / 1000.0) : std::nullopt;
    for (data::Point& point : series.points) point.spread = spread;
    for (const std::string& line : lines_of(said_of({series}))) {
      EXPECT_FALSE(contains(line, "noise") && contains(line, "do not explain")) << line;
    }
  }
}

TEST(Answers, FindNoSurpriseInASmoothCurveOrInSingleTimings) {
  data::Series rough = sweep("Global.Card.08", [](int n) { return n == 1598 ? 1.2 : 1; });
  for (data::Point& point : rough.points) point.spread.reset();
  for (const data::Series& series : {sweep("Shared.Card.32", [](int) { return 1; }), rough}) {
    const data::Device device = data::choose_devices({series}, {}, {})[0];
    EXPECT_EQ(report::answers_of(device, report::findings_of(device, {}))[1].heading,
              "No surprise");
  }
}

TEST(Answers, DoNotCallACurveSmoothThatWasNotSearched) {
  const auto second_answer = [](const std::vector<data::Series>& all) {
    const data::Device device = data::choose_devices(all, {}, {})[0];
    return report::answers_of(device, report::findings_of(device, {}))[1].text;
  };
  const data::Series stepped = sweep("Tuned.Card.auto", [](int n) { return n > 1600 ? 1.3 : 1; });
  const std::string note = "Steps, spikes and dips are not looked for in Tuned.";
  EXPECT_EQ(second_answer({stepped}), note);
  const std::string both = second_answer({sweep("Shared.Card.32", [](int) { return 1; }), stepped});
  EXPECT_TRUE(starts_with(both, "No step") && ends_with(both, note)) << both;
}

TEST(Ripple, LeavesOutALoneSpikeButNotRecurringDips) {
  const data::Device card = reference("H100-80GBHBM3");
  EXPECT_EQ(data::percent(report::SweepShape(*card.find("Global/8")).ripple()), "2.3%");
  EXPECT_EQ(data::percent(report::SweepShape(*card.find("Shared/8")).ripple()), "3.1%");
}

TEST(Controls, ConcludeFromTheDataAndCanGoEitherWay) {
  const auto device = [](double ripple, double step, const char* multiprocessors = "132") {
    data::Series series = sweep(
        "Shared.Card.32", [&](int n) { return (1 + n % 2 * ripple) * (n > 1600 ? step : 1); });
    series.header["multiprocessors"] = multiprocessors;
    return data::choose_devices({series}, {}, {})[0];
  };
  const data::Device plain = device(0.02, 1.05);
  const data::Device smooth = device(0, 1.05, "4");
  const data::Device level = device(0.02, 1, "4");
  EXPECT_PRED2(starts_with, report::padding_control(plain, {&smooth}).conclusion,
               "Padding removes the ripple");
  EXPECT_PRED2(contains, report::padding_control(plain, {&smooth}).conclusion, "The step stays");
  EXPECT_PRED2(starts_with, report::padding_control(plain, {&level}).conclusion,
               "Padding leaves the ripple");
  EXPECT_PRED2(contains, report::padding_control(plain, {&level}).conclusion, "The step goes");
  EXPECT_PRED2(contains, report::slice_control(plain, {&level}).conclusion, "The ripple stays");
  EXPECT_PRED2(contains, report::slice_control(plain, {&smooth}).conclusion, "The ripple changes");
  EXPECT_PRED2(contains, report::slice_control(plain, {&plain}).conclusion,
               "The step hardly changes");
}

TEST(Controls, CompareOnlyCurvesOfOneSource) {
  data::Device plain = reference("H100-80GBHBM3");
  data::Device padded = reference("H100-80GBHBM3-pad32");
  const size_t all = report::padding_control(plain, {&padded}).results.size();
  plain.series[0].header["fingerprint"] = "aaaaaaaa";
  padded.series[0].header["fingerprint"] = "bbbbbbbb";
  EXPECT_EQ(report::padding_control(plain, {&padded}).results.size(), all - 1);
}

TEST(Class, ASliceOrOtherOptionsAreNoFurtherMachineOrKind) {
  const auto heading = [](const std::vector<std::string>& devices) {
    std::vector<data::Series> all;
    for (const std::string& device : devices)
      all.push_back(sweep("Shared." + device + ".32", spike_at_1600));
    const data::Devices chosen = data::choose_devices(all, {}, {});
    return report::summary_of(data::kinds_of(chosen)).heading;
  };
  EXPECT_EQ(heading({"T4-ann", "T4-slice4-ann", "T4-ann-double", "T4-ann-cold"}), "");
  EXPECT_EQ(heading({"T4-ann", "T4-slice4-ann", "T4-ann-double", "T4-slice4-bo"}),
            "The class: 2 machines, 1 kind of card");
}

TEST(Terms, AreFoundAsWholeWordsInEitherNumber) {
  std::string found;
  for (const report::Term& term : report::terms_in("Around 4 passes, in a warp's L1 cache."))
    found += term.word + std::string(";");
  EXPECT_EQ(found, "warp;L1 cache;pass;");
}

TEST(Findings, CallANoisyPointNoiseAndNothingElse) {
  data::Series series = sweep("Global.Card.08", [](int n) { return n == 1602 ? 1.4 : 1; });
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
  const std::string said = said_of(data::read_each(
      {"tests/samples/single-shot/Global.H100.32", "tests/samples/single-shot/Shared.H100.16"}));
  EXPECT_PRED2(contains, said, "single timings, so it may be noise.");
  EXPECT_PRED2(contains, said, "Noise, not tile effects: Global/32 at 1580.");
}

TEST(Findings, CoverAnyTracedKernel) {
  EXPECT_PRED2(contains, said_of({sweep("Naive.Card.08", spike_at_1600)}),
               "a load from A takes 4 passes");
  EXPECT_PRED2(contains, report::why_not_explored(sweep("Shared.Card.08", spike_at_1600, 1, 201)),
               "at most 200");
}

TEST(Json, LetsNoNameEndItsStringOrTheScript) {
  EXPECT_EQ(report::Json("</script>\"\\\xff").text, R"("\u003c/script>\u0022\u005c")");
}

}  // namespace
