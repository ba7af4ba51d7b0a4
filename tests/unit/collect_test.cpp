// The collector's bookkeeping: options, names, logs, resuming, splitting and Slurm's listing.

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/data/class_logs.h"
#include "src/data/new_run.h"
#include "src/data/run_names.h"
#include "src/data/slurm.h"
#include "src/product/sizes.h"

using namespace data;

namespace {

using Words = std::vector<std::string>;

// Arguments are parted by "|" if there is one, and else by spaces.
RunOptions options_of(const std::string& line) {
  Words words = words_of(line, contains(line, "|") ? "|" : " ");
  words.insert(words.begin(), "collect_data.sh");
  return parse_run_options(words);
}

template <typename Error, typename Action>
void expect_refusal(Action action, const std::string& part) {
  try {
    action();
    ADD_FAILURE() << "not refused: " << part;
  } catch (const Error& error) {
    EXPECT_TRUE(contains(error.what(), part)) << error.what() << "\nlacks: " << part;
  }
}

void expect_bad_usage(const std::string& line, const std::string& part) {
  expect_refusal<UsageError>([&] { options_of(line); }, part);
}

Header run_of(const std::string& line, const std::string& host = "bench1") {
  const RunOptions options = options_of(line);
  Sweeper machine{options.targets.empty() ? "" : options.targets[0], host, "node1", {}};
  machine.describe(
      "matmul08",
      "device: K620\ngpu: Quadro K620\nemulated: no\nmultiprocessors: 3\nkernels: " +
          replaced(replaced(options.kernels, "global", "global:block"), ",tuned", " tuned:auto"),
      0);
  Header run = run_header(options, machine);
  run["date"] = "2026-01-02T03:04:05Z";
  run["sources"] = "1";
  return run;
}

const std::string SMALL = "--range 10:19 --blocks 8 --kernels global";

std::string row(int n, const std::string& pace = "1.0e-04", const std::string& status = "ok") {
  return format("global,K620,8,float,%d,%d,%d,1.5e-06,0.002,9,2000.5,1.2e-07,%s,%s\n", n, n, n,
                status.c_str(), pace.c_str());
}

std::string rows(int first, int last, const std::string& pace = "1.0e-04") {
  std::string text;
  for (int n = first; n <= last; n++) text += row(n, pace);
  return text;
}

Log log_of(const Header& run, const std::string& body) {
  return parse_log({log_opening(run) + body, "a.log"});
}

std::string whole_text(const std::string& more = "", const std::string& host = "bench1") {
  return log_opening(run_of(SMALL + more, host)) + rows(10, 19) + "# complete: yes\n";
}

std::string left_after(const std::string& body) {
  return remainder_of(log_of(run_of(SMALL), body), "matmul08", true).sizes;
}

TEST(CollectOptions, ABadRangeIsRefusedByName) {
  for (const std::string range :
       {"abc", "-5", "1e3", "1,600", "1580-1620", "1580:", "1:2:3:4", "1580 1620"}) {
    expect_bad_usage("--range|" + range, "\"" + range + "\" is not a range");
  }
  expect_bad_usage("--range 0:10", "\"0\" is not a whole number above 0");
  expect_bad_usage("--range 1:10:0", "\"0\" is not a whole number above 0");
  expect_bad_usage("--range 1620:1580", "Write 1580:1620");
}

TEST(CollectOptions, EachLimitIsRefusedByName) {
  expect_bad_usage("--range 46341", "limit of 46340");
  expect_bad_usage("--range 1:18446744073709551617", "limit of 46340");
  expect_bad_usage("--pad 46341", "limit of 46340");
  expect_bad_usage("--range 1:10001", "limit of 10000");
  expect_bad_usage("--label " + std::string(65, 'x'), "limit of 64");
  std::string hosts = "--hosts lab0";
  for (int i = 1; i < 64; i++) hosts += format(",lab%d", i);
  EXPECT_EQ(options_of(hosts).targets.size(), 64U);
  expect_bad_usage(hosts + ",lab64", "limit of 64");
}

TEST(CollectOptions, OtherBadValuesAreRefusedWithTheChoices) {
  expect_bad_usage("--blocks 64", "Choose from 8, 16 and 32");
  expect_bad_usage("--blocks 8,", "Choose from 8, 16 and 32");
  expect_bad_usage("--blocks 16,16", "named twice");
  expect_bad_usage("--type half", "float, double or int");
  expect_bad_usage("--device gpu", "a GPU's number or cpu");
  expect_bad_usage("--kernels global;ls", "is not a kernel");
  expect_bad_usage("--label a\nb", "line break");
  expect_bad_usage("--label| ", "blank");
  expect_bad_usage("--label --cold", "--label needs a value");
  expect_bad_usage("--split --label a", "--split needs a value");
  expect_bad_usage("--range", "--range needs a value");
  expect_bad_usage("--cold=no", "--cold takes no value");
  expect_bad_usage("1580", "\"1580\" is not an option");
  expect_bad_usage("--hosts a --slurm", "cannot be used together");
  expect_bad_usage("--slice 0", "above 0");
  expect_bad_usage("--slice 4 --device cpu", "a real GPU");
  expect_bad_usage("--partition gpu", "--partition needs --slurm");
  expect_bad_usage("--split a.log --range 1:2", "--range does not apply");
}

TEST(CollectOptions, NamesThatSshOrSlurmCouldMisreadAreRefused) {
  for (const std::string name : {"-v", "a;b", "a b", "../a", "a`b`"}) {
    expect_bad_usage("|--hosts=lab1," + name, "is not a host name");
    expect_bad_usage("|--slurm=k620," + name, "is not a GPU type");
    expect_bad_usage("--slurm|--partition=" + name, "is not a partition's name");
  }
  expect_bad_usage("--hosts lab1,me@lab1", "the same label");
  expect_bad_usage("--hosts lab.1,lab-1", "the same label");
}

TEST(CollectOptions, ALeadingZeroIsNotOctal) {
  const RunOptions options = options_of("--blocks 32,08 --range=08:010 --pad 08");
  EXPECT_EQ(options.programs, (Words{"matmul08", "matmul32"}));
  EXPECT_EQ(options.range->text(), "8:10");
  EXPECT_EQ(options.flags(), (Words{"--type", "float", "--pad", "8"}));
}

TEST(CollectOptions, SplitTakesManyLogsAndALabel) {
  const RunOptions options = options_of("--split=a.log b=1.log --split --label x c.log");
  EXPECT_EQ(options.logs, (Words{"a.log", "b=1.log", "c.log"}));
  EXPECT_EQ(options.settings.at("label"), "x");
}

TEST(RunNames, UnlikeRunsGetUnlikeNames) {
  const auto name = [](const char* more) { return run_of(SMALL + more)["name"]; };
  EXPECT_EQ(name(" --pad 1"), "K620");
  EXPECT_EQ(name(" --fill ones --cold --pad 8 --type int --label a.b"),
            "K620-a-b-int-pad8-cold-ones");
  EXPECT_EQ(name(" --hosts me@lab1.edu --label a"), "K620-a-lab1-edu");
}

TEST(RunNames, OtherAlphabetsGetTheChecksumThatCksumGives) {
  EXPECT_EQ(name_part("José 3"), "Jos-3-1854eb04");
  EXPECT_EQ(name_part("张三"), "dd2f2080");
  EXPECT_EQ(name_part("../"), "8d7777c5");
}

TEST(RunNames, AnyBytesGiveOnlyLettersDigitsAndSingleHyphens) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 500; trial++) {
    std::string text(random() % 9, ' ');
    for (char& letter : text) letter = static_cast<char>(random());
    const std::string part = name_part(text);
    EXPECT_TRUE(is_made_of(part, "-") && !contains("-" + part + "-", "--")) << part;
  }
}

TEST(Log, LineEndsAMarkAndStraySpacesChangeNothing) {
  const auto files = data_files_of(parse_log({whole_text(), "a.log"}));
  for (const char* end : {"\r\n", "\r", " \r\n", "\n\n"}) {
    const Log log = parse_log({"\uFEFF" + replaced(whole_text(), "\n", end), "a.log"});
    EXPECT_TRUE(log.complete);
    EXPECT_EQ(data_files_of(log), files);
  }
}

TEST(Log, ASpreadsheetsCopyIsRefusedAsOne) {
  for (const std::string& text :
       {replaced(whole_text(), ",", ";"), replaced(whole_text(), ",", "\t"),
        replaced(whole_text(), "\n", ",,,\n"), "\"" + replaced(whole_text(), "\n", "\"\n\"")}) {
    expect_refusal<RunError>(
        [&] {
          parse_log({text, "a.log"});
        },
        "a.log was saved by a spreadsheet");
  }
}

TEST(Log, TheLastRowOfAPointStands) {
  const Log log = log_of(run_of(SMALL), rows(10, 19) + row(11, "1e-4", "noisy"));
  EXPECT_EQ(log.find("global.08", 11)->status, "noisy");
}

TEST(Log, AFailureIsExplainedByItsOwnLastMessage) {
  const auto failure = [](const char* body) { return log_of(run_of(SMALL), body).failure; };
  EXPECT_EQ(failure("# note: hot\n# note: it fell\n# note:    off\n# failed: matmul08, status 1"),
            "it fell off");
  EXPECT_EQ(failure("# note: hot\n# run: matmul16\n# failed: matmul16, status 3"),
            "matmul16 ended with status 3.");
  EXPECT_EQ(failure("# failed: matmul08, status 137"), "matmul08 was ended by signal KILL.");
}

TEST(Resume, OnlyMissingOrWrongPointsAreMeasured) {
  EXPECT_EQ(left_after(""), "10:19");
  EXPECT_EQ(left_after(rows(10, 12)), "13:19 --pace 1.0e-04");
  EXPECT_EQ(left_after(rows(10, 11) + row(12, "", "wrong")), "12:19 --pace 1.0e-04");
  EXPECT_EQ(left_after(rows(10, 12, "")), "13:19");
  EXPECT_EQ(left_after(rows(10, 19)), "");
}

TEST(Resume, PointsFromASlowClockAreMeasuredAgainUnlessTheExecutableFinished) {
  const std::string slow_start = rows(10, 12, "1.27e-04") + rows(13, 16);
  EXPECT_EQ(left_after(slow_start), "10:12 17:19 --pace 1.0e-04");
  EXPECT_EQ(left_after(slow_start + rows(17, 19) + "# finished: matmul08\n"), "");
}

TEST(Resume, ThePaceToKeepIsTheMedian) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 50; trial++) {
    Words paces(random() % 9 + 1);
    std::string body;
    for (size_t i = 0; i < paces.size(); i++) {
      paces[i] = std::to_string(random() % 9 + 1) + ".0e-04";
      body += row(10 + i, paces[i]);
    }
    std::sort(paces.begin(), paces.end());
    EXPECT_EQ(words_of(left_after(body)).back(), paces[(paces.size() - 1) / 2]);
  }
}

TEST(Resume, ARowCutShortAtAnyByteIsNeverTrusted) {
  const std::string last = row(13);
  for (size_t length = 0; length + 1 < last.size(); length++) {
    EXPECT_EQ(left_after(rows(10, 12) + last.substr(0, length)), "13:19 --pace 1.0e-04") << length;
  }
}

TEST(Resume, KeptAndRemainingSizesMakeUpAnyRangeExactly) {
  std::mt19937 random(11);
  for (int trial = 0; trial < 100; trial++) {
    const int first = random() % 300 + 1;
    const Range range{first, first + static_cast<int>(random() % 40),
                      static_cast<int>(random() % 7 + 1)};
    std::string body;
    std::multiset<int> all;
    for (int n = range.first; n <= range.last; n += range.step) {
      all.insert(n);
      if (random() % 2 == 0) body += row(n, "");
    }
    const Remainder left =
        remainder_of(log_of(run_of(SMALL + " --range " + range.text()), body), "matmul08", true);
    std::multiset<int> covered;
    for (const std::string& line : left.kept) covered.insert(parse_row(line)->n);
    for (const Shape& shape : parse_sizes(words_of(left.sizes), 1)) covered.insert(shape.n);
    EXPECT_EQ(covered, all);
  }
}

TEST(Resume, ASizeIsKeptOnlyWithAllItsKernels) {
  const Log log = log_of(run_of(SMALL + ",tuned"),
                         rows(10, 11) + replaced(row(10), "global,K620,8", "tuned,K620,auto"));
  EXPECT_EQ(remainder_of(log, "matmul08", true).sizes, "11:19 --pace 1.0e-04");
}

TEST(Resume, OtherSettingsAreRefusedByName) {
  const std::vector<Log> logs = {log_of(run_of(SMALL), "")};
  for (const std::string change :
       {"range 10:13", "type int", "pad 4", "label x", "fill ones", "device 1"}) {
    expect_refusal<UsageError>([&] { log_to_resume(run_of(SMALL + " --" + change), logs); },
                               "and is now \"" + words_of(change)[1] + "\"");
  }
  for (const std::string key :
       {"cold", "series", "gpu", "driver", "toolkit", "revision", "sources"}) {
    Header run = run_of(SMALL);
    run[key] = "other";
    expect_refusal<UsageError>([&] { log_to_resume(run, logs); },
                               key == "sources" ? "has been edited" : key + " was");
  }
}

TEST(Resume, TheMatchingRunIsFoundAmongLaterOnesAndIsNeverAnotherHosts) {
  const std::vector<Log> logs = {log_of(run_of(SMALL, "bench7"), ""),
                                 log_of(run_of(SMALL + " --type int"), ""),
                                 log_of(run_of(SMALL), "")};
  EXPECT_EQ(log_to_resume(run_of(SMALL), logs), &logs[2]);
  EXPECT_EQ(log_to_resume(run_of(SMALL, "bench9"), logs), nullptr);
}

TEST(Resume, AnInterruptedRunThatALaterOneMadeGoodIsPassedOver) {
  const std::vector<Log> logs = {parse_log({whole_text(), "b.log"}), log_of(run_of(SMALL), "")};
  EXPECT_EQ(log_to_resume(run_of(SMALL + " --range 20:22"), logs), nullptr);
}

const std::string OWN_NAME = "K620.vm.20260102T030405Z.AbCdEf.log";

// An unlabelled log, with times of its own.
std::string student_log(int student, const std::string& host = "vm") {
  return replaced(whole_text("", host), "1.5e", format("1.5%de", student));
}

struct Split : testing::Test {
  ScratchFolder data, inbox;
  std::string notices;
  void SetUp() override { make_folder(data / "logs"); }

  // Saves each text under its name, and splits them in one command. Gives each one's device part.
  Words split_files(const std::vector<std::pair<std::string, std::string>>& files,
                    const std::string& more = "") {
    std::string command = "--data|" + data.path() + more + "|--split";
    for (const auto& [name, text] : files) {
      make_folder((inbox / name).substr(0, (inbox / name).rfind('/')));
      write_file(inbox / name, text);
      command += "|" + inbox / name;
    }
    Words devices;
    notices.clear();
    for (const SplitLog& log : split_logs(options_of(command))) {
      if (!log.refusal.empty()) throw RunError(log.refusal);
      devices.push_back(split(log.written.names.at(0), '.')[1]);
      notices += replaced(joined(log.written.notices, "\n"), inbox / "", "") + "\n";
    }
    return devices;
  }

  // Under the name that the collector gave it.
  std::string split_text(const std::string& text, const std::string& more = "") {
    return split_files({{replaced(header_of(text)["name"], "/", "") + OWN_NAME.substr(4), text}},
                       more)
        .at(0);
  }
};

TEST_F(Split, ALogThatIsUnfinishedDamagedOrNewerIsRefusedAndWritesNothing) {
  const std::vector<Words> edits = {{"# complete: yes", "", "failed or was interrupted"},
                                    {row(11), "", "no row for global.08 at size 11"},
                                    {row(11), row(11, "", "wrong"), "wrong product at size 11"},
                                    {"10,1.5e-06", "10,1.5x", "line 25 is not a row"},
                                    {"10,1.5e-06", "10,0.0", "line 25 is not a row"},
                                    {"log_format: 1", "log_format: 2", "log format 2"},
                                    {"name: K620", "name: ../up", "letters, digits and hyphens"},
                                    {"series: ", "series: ../up.08 ", "series is not valid"},
                                    {"range: 10:19", "range: 1:2:0", "no valid range"},
                                    {"# pad: 1\n", "", "no \"pad\" line"},
                                    {"log_format", "format", "is not a log"}};
  for (const Words& edit : edits) {
    expect_refusal<RunError>([&] { split_text(replaced(whole_text(), edit[0], edit[1])); },
                             edit[2]);
  }
  EXPECT_EQ(list_folder(data.path()).size(), 1U);
}

TEST_F(Split, StudentsWithOneKindOfCardAreAllKeptAndSplittingAgainAddsNothing) {
  const Words logs = {whole_text(" --type int", "ann"), whole_text(" --type int", "ubuntu"),
                      replaced(whole_text(" --type int", "ubuntu"), "1.5e", "2.5e")};
  for (int round = 0; round < 2; round++) {
    EXPECT_EQ(split_text(logs[0]), "K620-int");
    EXPECT_EQ(split_text(logs[1]), "K620-ubuntu-int");
    EXPECT_EQ(split_text(logs[2]), "K620-ubuntu-2-int");
  }
  EXPECT_EQ(header_of(read_file(data / "Global.K620-ubuntu-2-int.08"))["label"], "ubuntu-2");
}

TEST_F(Split, LogsJoinedInOneFileAreEachKeptUnderTheirOwnHost) {
  const std::string joined_logs = trimmed(student_log(1, "ann"), "\n") + student_log(2, "bo") +
                                  "\uFEFF" + replaced(student_log(3, "cy"), "\n", "\r\n");
  EXPECT_EQ(split_files({{"class.log", joined_logs}}), (Words{"K620", "K620-bo", "K620-cy"}));
  for (const auto& [device, student, host] : {std::tuple("K620", 1, "ann"), {"K620-bo", 2, "bo"}}) {
    const std::string text = read_file(data / format("Global.%s.08", device));
    EXPECT_EQ(header_of(text)["host"], host);
    EXPECT_TRUE(contains(text, format("\n19 1.5%de-06 ", student))) << text;
  }
  expect_refusal<RunError>(
      [&] {
        split_files({{"two.log", student_log(1) + replaced(student_log(2), "10,1.52", "10,x")}});
      },
      "two.log (log 2) is damaged: line 60 ");
}

TEST_F(Split, UnlabelledLogsOfAClassTakeTheNamesOfTheirFiles) {
  EXPECT_EQ(split_files({{"lab3_ann.log", student_log(1)},
                         {"lab3 Bo Li.log.txt", student_log(2)},
                         {"lab3_x.log", whole_text(" --label cy", "vm")}}),
            (Words{"K620-ann", "K620-Bo-Li", "K620-cy"}));
}

TEST_F(Split, ACourseSitesNamesAndFoldersTellWhoseALogIs) {
  EXPECT_EQ(split_files({{"leeann_10234_998811_" + OWN_NAME, student_log(1)},
                         {"libo_10235_998812_" + OWN_NAME, student_log(2)}}),
            (Words{"K620-leeann", "K620-libo"}));
  EXPECT_EQ(split_files({{"Cy Ott_51234_assignsubmission_file/" + OWN_NAME, student_log(3)},
                         {"Di Poe_51235_assignsubmission_file/logs/" + OWN_NAME, student_log(4)}}),
            (Words{"K620-Cy-Ott", "K620-Di-Poe"}));
}

TEST_F(Split, ALateLogTakesItsFilesNameOnlyIfItsOwnIsTaken) {
  EXPECT_EQ(split_files({{"ann.log", student_log(1)}}), Words{"K620"});
  EXPECT_EQ(split_files({{"bo.log", student_log(2)}}), Words{"K620-bo"});
}

TEST_F(Split, ACopiedLogIsNamedAsOne) {
  EXPECT_EQ(
      split_files(
          {{"ann.log", student_log(1)}, {"bo.log", student_log(1)}, {"cy.log", student_log(2)}}),
      (Words{"K620-ann", "K620-ann", "K620-cy"}));
  EXPECT_TRUE(contains(notices, "bo.log holds the same run as ann.log")) << notices;
  split_files({{"di.log", student_log(2, "edited")}});
  EXPECT_TRUE(contains(notices, "di.log has the very same times as ")) << notices;
  EXPECT_TRUE(contains(notices, "Global.K620-cy.08")) << notices;
}

// Trying vm, vm-2, vm-3 and so on for each log would open the first files again and again.
TEST_F(Split, ManyLogsOfOneHostCostAFewReadsEach) {
  constexpr int STUDENTS = 100;
  std::string all;
  for (int student = 0; student < STUDENTS; student++) all += student_log(student + 1000);
  const auto reads_so_far = [] {
    std::ifstream counters("/proc/self/io");
    long count = 0;
    for (std::string key; counters >> key >> count && key != "syscr:";) continue;
    return count;
  };
  const long before = reads_so_far();
  for (int round = 0; round < 2; round++)
    EXPECT_EQ(split_files({{"all.log", all}}).back(), "K620-vm-99");
  if (before == 0) GTEST_SKIP() << "this kernel does not count a process's reads";
  EXPECT_LT(reads_so_far() - before, 20 * STUDENTS);
}

TEST_F(Split, AnEarlierReleasesRowsFromAnotherClockAreKeptAsNoisy) {
  split_text(log_opening(run_of(SMALL)) + rows(10, 11, "1.27e-04") + rows(12, 19) +
             "# complete: yes\n");
  const std::string text = read_file(data / "Global.K620.08");
  EXPECT_TRUE(contains(
      text, "\n11 1.5e-06 0.002 9 2000.5 1.2e-07 noisy\n12 1.5e-06 0.002 9 2000.5 1.2e-07 ok\n"))
      << text;
}

TEST_F(Split, ALabelGoesBeforeTheLogsOwn) {
  EXPECT_EQ(split_text(whole_text(" --cold"), "|--label|ann b"), "K620-ann-b-cold");
  EXPECT_EQ(split_text(whole_text(" --label bo"), "|--label|a"), "K620-a-bo");
}

TEST_F(Split, LabelsThatWouldShareAFileNameAreRefused) {
  split_text(whole_text(" --label a+b"));
  split_text(whole_text(" --label double"));
  expect_refusal<RunError>(
      [&] { refuse_unlike_files(run_of(SMALL + " --label a.b"), data.path()); },
      "whose label is \"a+b\" and not \"a.b\"");
  EXPECT_THROW(refuse_unlike_files(run_of(SMALL + " --type double"), data.path()), RunError);
}

TEST(Slurm, GpuTypesAreReadFromEveryFormThatSinfoPrints) {
  const char* listing =
      "cpu up idle (null)\n"
      "big up mixed gpu:a100:4(S:0,1),gpu:1g.5gb:7(S:0),mps:100\n"
      "old up idle shard:8,gpu:2(S:0-1)\n"
      "long up allocated gpu:a100:no_consume:4\n"
      "closed down idle gpu:t4:1\n"
      "lost up idle* gpu:v100:1\n"
      "sick up drained gpu:p100:1\n";
  std::map<std::string, std::string> flags;
  for (const SlurmJob& job : slurm_jobs_for(options_of("--slurm"), listing, {})) {
    flags[job.type] = contains(job.refusal, "down or drained")
                          ? "down"
                          : job.flags + " --partition=" + job.partitions;
  }
  const Header expected = {{"gpu", "--gres=gpu:1 --partition=old"},
                           {"1g.5gb", "--gres=gpu:1g.5gb:1 --partition=big"},
                           {"a100", "--gres=gpu:a100:1 --partition=big,long"},
                           {"t4", "down"},
                           {"v100", "down"},
                           {"p100", "down"}};
  EXPECT_EQ(flags, expected);
}

}  // namespace
