// The reader of data files, the choice of devices, and compare.sh's table.

#include <gtest/gtest.h>

#include <random>

#include "src/common/files.h"
#include "src/common/text.h"
#include "src/data/compare.h"
#include "src/data/devices.h"
#include "src/data/file_name.h"
#include "tests/unit/made_up_series.h"

using namespace data;

namespace {

const std::string SAMPLES = "tests/samples/";

std::string points_of(const Series& series) {
  std::string text;
  for (const Point& point : series.points) text += format("%d %g;", point.n, point.seconds);
  return text;
}

// The sizes and seconds in a text, or why it is refused.
std::string outcome(const std::string& text) {
  std::string points;
  const std::string complaint = complaint_of([&] { points = points_of(parse_series(text, "f")); });
  return points.empty() ? complaint : points;
}

TEST(Reader, EachSavedFormOfTheSampleReadsAsTheCleanOne) {
  const auto read = [](const std::string& form) {
    return data_file_text(read_series(SAMPLES + "as-saved/" + form + "/Shared.H100.32"));
  };
  for (const char* form :
       {"commas-and-header", "crlf-and-bom", "semicolons-decimal-commas", "title-and-empty-rows"}) {
    EXPECT_EQ(read(form), read("clean")) << form;
  }
  EXPECT_HAS(complaint_of([&] { read("no-times"); }), "Shared.H100.32:1: size 1598 has no time");
}

TEST(Reader, HeadingsQuotesAndOrderDoNotChangeTheNumbers) {
  for (const char* text :
       {"Matrix size,Time (ms)\n10,500\n20,750\n",
        "\"n\",\"seconds\"\r\"10\",\"0,5\"\r\"20\",\"0,75\"",
        "seconds;remark;n\n0,5;warm day;10\n0,75;;20\n", "# n ms\n10 500\n20 750\n",
        "20 .75\n10 5e-1\n20 0.75\n", "10 0.5 sec\n20 750 ms # slow\n", "1.0e+01 0,5\n20.0 0,75\n",
        ",10,0.5,\n,,,\n,20,0.75,\n", "time n\n0.5 10\n0.75 20\n",
        "kernel,n,GFLOP/s,time\nglobal,10,7,0.5\nglobal,20,8,0.75\n",
        "n,Global\n10,0.5\nn,Global\n20,0.75\n",
        "| n | ms |\n|---|---|\n| 10 | 500 |\n| 20 | 750 |\n"}) {
    EXPECT_EQ(outcome(text), "10 0.5;20 0.75;") << text;
  }
}

TEST(Reader, AUnitComesFromTheTimeColumnsHeadingOrAUnitLine) {
  for (const std::string& top :
       words_of("n,Block 16 (ms)|n Block 16 (ms)|n,Block 16 ms|n,timems|n,Time (milli-seconds)|n,t "
                "(m sec)|"
                "# unit: ms\nn,Mine|n,Time（ms）|Size,Time (millisec)|# unit: ms|# Units: "
                "msec|N;time/ms|"
                "n,t [ms]|size,elapsedMs|n,tiled_ms|Size Execution time in ms|x,Milliseconds|"
                "Größe,Zeit in ms|n,Time per launch (ms)|n,min time (ms)|GFLOPS lab\nn,ms|# "
                "columns: n ms|"
                "# n kernel time (ms)|# n time ms|# Matrix size, Time (ms)|Times in us\nn,ms|Times "
                "in ms\n# unit: ms",
                "|")) {
    EXPECT_EQ(outcome(top + "\n1600,1.53\n"), "1600 0.00153;") << top;
  }
  for (const std::string top : {"n,Time (µs)", "n,Time (\xB5s)", "# unit: us", "n,usec"}) {
    EXPECT_EQ(outcome(top + "\n1600,1530\n"), "1600 0.00153;") << top;
  }
}

TEST(Reader, AUnitThatOnlyProseGivesIsRefusedWithWhereToPutIt) {
  for (const std::string& top : words_of(
           "TIMES IN MS|Times in milliseconds\nSize,Time|# units = msec|Size,Time\n,(ms)|# ms|# "
           "time: ms|"
           "Run of 3 May, times in ms|# all values in us|Results (ms) for lab 3|# Times in minutes|"
           "# Times x 1000|GFLOPS against size|# Zeiten in Millisekunden|Time (ms) by size",
           "|")) {
    EXPECT_HAS(outcome(top + "\n1600,1.53\n"), "add a line \"# unit: ms\"") << top;
  }
  EXPECT_HAS(outcome("1600 1.53\n# all times are in ms\n"), "f:2: \"all times are in ms\" seems");
  EXPECT_HAS(outcome("1600 1.53 # ms\n"), "f:1: \"ms\" seems to give a unit");
  EXPECT_EQ(outcome("Times in ms\n# unit: s\n1600 5\n"), "1600 5;");
}

TEST(Reader, NoRemarkChangesANumber) {
  std::mt19937 random(3);
  const std::vector<std::string> words = words_of(
      "lab machine in US us ms MS (ms) [ns] converted from times time seconds 4 , ; | : # size of");
  const std::vector<std::string> tops = {"", "n,time\n", "n,seconds\n"};
  int read = 0;
  for (int trial = 0; trial < 1500; trial++) {
    std::string remark = "# my";
    for (int count = random() % 6; count >= 0; count--)
      remark += " " + words[random() % words.size()];
    std::string text = tops[random() % tops.size()] + "1580,0.00087\n1581,0.00088\n";
    const size_t end_of_row = text.find("87\n") + 2;
    const size_t places[] = {0, text.find("1580"), text.size(), end_of_row, text.find('\n')};
    const size_t place = places[random() % 5];
    text.insert(place, text[place] == '\n' ? " " + remark : remark + "\n");
    const std::string result = outcome(text);
    ASSERT_TRUE(result == "1580 0.00087;1581 0.00088;" || contains(result, "seems to give a unit"))
        << text << result;
    read += result[0] == '1';
  }
  EXPECT_GT(read, 1200);
}

TEST(Reader, NoRowIsTakenForATitle) {
  EXPECT_HAS(outcome("n,time\n1580a,failed\n1581,0.2\n"), ":2: \"1580a\" is not a size");
  EXPECT_HAS(outcome("n;Time (ms);GFLOPS\n2 000;1,7;9000\n500;0,05;9000\n"),
             ":2: \"2 000\" is not a size. Write it with no separator");
  EXPECT_HAS(outcome("n,Time,GFLOPS\n1580*,0.00087,9000\n1581,0.0002,9000\n"),
             ":2: \"1580*\" is not a size");
  for (const std::string top : {"", "Lab 3\n", "n,time\n", "n time\n"}) {
    for (const std::string row : {"1580* 0.00087", "1580*,0.00087*", "n=1580 0.00087",
                                  "1580x1580,0.00087", "1 580;0,00087", "(1580) 0.00087", "1580*",
                                  "first 1580 0.00087", "1580a 0.00087s", "1580 0.00087; warm"}) {
      EXPECT_HAS(outcome(top + row + "\n1581 0.00088\n"), top.empty() ? "f:1: " : "f:2: ")
          << top << row;
    }
  }
}

TEST(Reader, AFileThatStopsShortOfItsStatedRangeIsNoticed) {
  const auto spans = [](const std::string& range) {
    return parse_series("# range: " + range + "\n10 1\n14 2\n", "f").spans_its_range();
  };
  for (const char* range : {"10:14", "10:15:2", "wide", "10:17:4"})
    EXPECT_TRUE(spans(range)) << range;
  for (const char* range : {"10:15", "10:16:2", "9:14"}) EXPECT_FALSE(spans(range)) << range;

  const ScratchFolder work;
  const std::string whole = read_file(SAMPLES + "format-1/Shared.H100-80GBHBM3.32");
  write_file(work / "cut", whole.substr(0, whole.find("\n1592 ")));
  testing::internal::CaptureStderr();
  EXPECT_EQ(read_series(work / "cut").points.size(), 12U);
  EXPECT_HAS(testing::internal::GetCapturedStderr(),
             "has sizes 1580 to 1591, but states the range 1580:1620");
}

TEST(Reader, AnEmptyCellMovesNoOther) {
  for (const char* text : {"kernel,n,time,gflops\nshared,10,0.5,7\n,20,0.75,8\n",
                           "n\tgflops\ttime\trun\n10\t7\t0.5\t1\n20\t\t0.75\t2\n",
                           ",n,time,gflops\n0,10,0.5,7\n1,20,0.75,\n",
                           "\"\",\"n\",\"time\"\n\"1\",10,0.5\n\"2\",20,0.75\n",
                           "n\t\ttime\tgflops\n10\t0.5\t\t7\n20\t0.75\t8\n",
                           "card\tn\ttime\n(my card)\t10\t0.5\n(my card)\t20\t0.75\n",
                           ";n;;time;\n;10;;0,5;\n;20;;0,75;\n"}) {
    EXPECT_EQ(outcome(text), "10 0.5;20 0.75;") << text;
  }
  EXPECT_HAS(outcome("n\ttime\tgflops\n10\t0.5\t7\n20\t\t8\n"), ":3: size 20 has no time");
  EXPECT_HAS(outcome("n,time,gflops\n10,0.5,7\n,2,8\n"), ":3: \"\" is not a size");
}

TEST(Reader, AHeadingSaysWhichColumnIsTheSizeAndWhichTheUnit) {
  for (const char* text :
       {"n,time,unit\n1600,2,ms\n", "n;Unit;Time\n1600;µs;2000\n", "1600 2000 μs\n",
        "Time(ms) N\n2 1600\n", "Run #,n,Time (ms),remark\n1,1600,2,warm; slow\n",
        "Trial,Problem size,Time (ms)\n1,1600,2\n", "n,Time m.s.\n1600,2\n",
        "n,timeus\n1600,2000\n", "n,ms\nGPU,H100\n1600,2\n",
        "Block size,Matrix size (N x N),Time (ms)\n16,1600,2\n"}) {
    EXPECT_EQ(outcome(text), "1600 0.002;") << text;
  }
  EXPECT_HAS(outcome("n,time,unit\n1600,2,min\n"), ":2: \"min\" is not a known unit");
  EXPECT_HAS(outcome("1600 1.5 ms\n1601 1.6\n"), ":2: some rows have a unit");
}

TEST(Reader, ATimeThatMayHoldAThousandsSeparatorIsRefused) {
  EXPECT_HAS(outcome("n,us\n1600,\"1,531\"\n"), ":2: \"1,531\" may hold a thousands separator");
  EXPECT_HAS(outcome("n\tms\n10\t998\n11\t1,531\n"), ":3: \"1,531\" may hold");
  EXPECT_HAS(outcome("n;us\n10;998,5\n11;1.531\n"), ":3: \"1.531\" may hold");
  EXPECT_EQ(outcome("n;ms\n10;1,531\n11;2\n"), "10 0.001531;11 0.002;");
  EXPECT_EQ(outcome("n;us\n10;1,531\n11;1,6\n"), "10 1.531e-06;11 1.6e-06;");
  EXPECT_EQ(outcome("n,us\n10,1.531\n"), "10 1.531e-06;");
}

TEST(Reader, AWordInPassingIsNoUnit) {
  for (const std::string top : {"Bob's timings",
                                "# measured for us",
                                "# after a warm-up of 200 ms",
                                "Second run",
                                "Ms Smith's class",
                                "n;Zeit",
                                "# the card peaks at 60 TFLOPS",
                                "n,Shared (16)",
                                "n,Time (avg)",
                                "Times in room 12",
                                "Times of 1000 x 1000",
                                "# label: ms lab",
                                "FLOPS homework\nn,time",
                                "# lab machine in US",
                                "# converted from ms",
                                "# group 4 (MS)",
                                "# measured with cudaEventElapsedTime (ms); warm-up skipped",
                                "# size; converted from ms",
                                "Size sweep on the lab machine in US",
                                "# size matters",
                                "# size, in US",
                                "# size of ms",
                                "# size 1580 took 5 ms"}) {
    EXPECT_EQ(outcome(top + "\n1600,0.5\n"), "1600 0.5;") << top;
  }
}

TEST(Reader, AnotherQuantityOrAnUnknownUnitIsRefusedByItsWords) {
  for (const std::string words : {"GFLOPS",
                                  "GFLOP/s",
                                  "GB/s",
                                  "Speedup",
                                  "Occupancy",
                                  "Error",
                                  "Millisekunden",
                                  "Time (10^-3)",
                                  "Time x1000",
                                  "Speed-up",
                                  "Time (min)",
                                  "Time [cycles]",
                                  "Time in jiffies",
                                  "Time (0.001 s)",
                                  "time_minutes",
                                  "launches per second",
                                  "centiseconds",
                                  "Time (s) x 1000",
                                  "Time (sec*1000)",
                                  "Time/n^3 (ns)",
                                  "Global/Shared",
                                  "Shared speed",
                                  "Relative time"}) {
    EXPECT_HAS(outcome("Size," + words + "\n1600,5\n"), "f:1: \"" + words + "\" states another");
  }
  for (const std::string unit : {"ticks", "min"}) {
    EXPECT_HAS(outcome("# unit: " + unit + "\n1600 5\n"), "f:1: \"" + unit + "\" states another");
  }
  EXPECT_HAS(outcome("# size GFLOPS\n1600 5\n"), "f:1: \"GFLOPS\" states another");
  EXPECT_HAS(outcome("# unit: ms\nn,seconds\n1600,5\n"), "state different units");
  EXPECT_HAS(outcome("# unit: ms\n10 5\n# unit: us\n20 5\n"), "f:3: a second unit");
}

TEST(Reader, AHeadingIsKnownByItsCellsWhateverItCallsTheSize) {
  for (const std::string separator : {",", ";", "\t", ", "}) {
    const auto under = [&](const std::string& heading) {
      return outcome("Lab 3\n" + replaced(heading + "\n\n1600,5\n", ",", separator));
    };
    EXPECT_HAS(under("Taille,Gain"), "f:2: \"Gain\" states another");
    EXPECT_HAS(under("Rows,Speed"), "f:2: \"Speed\" states another");
    EXPECT_EQ(under("Taille,Temps"), "1600 5;");
    EXPECT_EQ(under("Rows,Shared 16"), "1600 5;");
    EXPECT_EQ(under("Taille,Gain (ms)"), "1600 0.005;");
  }
  EXPECT_EQ(outcome("Monday, first try\n1600,5\n"), "1600 5;");
  EXPECT_EQ(outcome("Monday, first try\n1600 5\n"), "1600 5;");
  EXPECT_EQ(outcome("Course,Parallel\nn,time\n1600,5\n"), "1600 5;");
}

TEST(Reader, EachSampleOfAHeadingGivesThePlainFilesNumbersOrAMessage) {
  const auto read = [](const char* name) {
    return outcome(read_file(SAMPLES + "headings/" + name));
  };
  for (const char* name : {"block16-ms.csv", "millisec.csv"})
    EXPECT_EQ(read(name), read("same-in-seconds.dat"));
  EXPECT_HAS(read("title-ms.csv"), "\"Times in milliseconds\" seems to give a unit");
  EXPECT_HAS(read("gflops.csv"), "\"GFLOPS\" states another quantity");
  EXPECT_HAS(
      read("wide-ms.csv"),
      R"(several columns of times: "naive_ms", "tiled_ms", "cublas_ms". A data file holds one)");
}

TEST(Reader, AUnitAtTheEndOfAHeadingMakesTimesOfTheCurvesAndAveragesBeforeIt) {
  EXPECT_HAS(outcome("n,Global,Shared (ms)\n1600,1.3,0.9\n"), R"(times: "Global", "Shared )");
  EXPECT_HAS(outcome("n,mean,std (ms)\n1600,1.3,0.01\n"), "several columns of times");
  const std::string plain = outcome("n,ms\n1600,0.9\n");
  EXPECT_EQ(outcome("GPU,block,n,time (ms)\n0,16,1600,0.9\n"), plain);
  EXPECT_EQ(outcome("n,Shared GFLOPS,Shared (ms)\n1600,9102.2,0.9\n"), plain);
}

TEST(Reader, ARowThatCouldMeanTwoThingsIsRefusedWithItsLine) {
  EXPECT_HAS(outcome("1598,0,001\n"), ":1: 3 columns");
  EXPECT_HAS(outcome("1598 0.002 0.001\n"), "no heading says which is the time");
  EXPECT_HAS(outcome("1,598 0.001\n"), "\"1,598\" is not a size");
  EXPECT_HAS(outcome("1.000;0,001\n"), "\"1.000\" is not a size");
  EXPECT_HAS(outcome("0.001 1598\n"), "\"0.001\" is not a size");
  EXPECT_HAS(outcome("l598 0.001\n1599 0.001\n"), ":1: \"l598\" is not a size");
  EXPECT_HAS(outcome("10 1\n20 2\n10 3\n"), ":3: size 10 has another time on line 1");
  EXPECT_HAS(outcome("run,n,time\na,10,1\nb,20,2\nTotal,30,3\n"), ":4: this row is the total");
  EXPECT_HAS(outcome("10 1\nSegmentation fault\n"), ":2: \"Segmentation\" is not a size");
  for (const std::string time : {"0.000000", "-1", "nan", "inf", "1e999", "0x10"}) {
    EXPECT_HAS(outcome("10 1\n20 " + time + "\n"), ":2: \"" + time + "\" is not a time");
  }
}

TEST(Reader, ADamagedOrOversizedFileIsRefused) {
  EXPECT_HAS(outcome("# columns: n seconds spread samples gflops error status\n10 1.5"),
             "cut short");
  EXPECT_HAS(outcome("# format: 2\n10 1\n"), "format 2 is not known");
  EXPECT_HAS(outcome("# format: 1\n# multiprocessors: 3; ls\n10 1\n"),
             "not a possible value of \"multiprocessors\"");
  EXPECT_HAS(outcome("# block: 8\n10 1\n# block: 16\n20 1\n"), ":3: a second run starts here");
  EXPECT_HAS(outcome(""), "f: no rows");
  EXPECT_HAS(outcome(std::string("\xff\xfe"
                                 "1\0",
                                 4)),
             "not plain text");
  std::string many;
  for (int n = 1; n <= 10001; n++) many += format("%d 1\n", n);
  EXPECT_HAS(outcome(many), "the limit is 10000 sizes");
  const ScratchFolder work;
  write_file(work / "huge", std::string(2100000, '7'));
  EXPECT_HAS(complaint_of([&] { read_series(work / "huge"); }),
             "the limit for a data file is 2 MB");
  EXPECT_HAS(complaint_of([&] { read_series(work.path()); }), "not a file");
}

TEST(Reader, AFormat1FileSurvivesWritingAndASpreadsheet) {
  const std::string name = "Shared.H100-80GBHBM3.32";
  const std::string once = data_file_text(read_series(SAMPLES + "format-1/" + name));
  EXPECT_EQ(data_file_text(parse_series(once, "other")), once);
  const Series saved = parse_series(replaced(replaced(once, " ", ";"), ".", ","), name + ".csv");
  EXPECT_EQ(points_of(saved), points_of(parse_series(once, name)));
  EXPECT_EQ(saved["capability"] + " " + saved["multiprocessors"], "9.0 132");
}

TEST(Reader, SettingsComeFromTheNameWhereNoHeaderGivesThem) {
  const std::string text =
      data_file_text(parse_series("64 0.1", "a/Tuned.CPU-a-double-pad32-cold-ones.auto"));
  EXPECT_HAS(text, "# kernel: tuned\n# block: auto\n# gpu: CPU-a\n# emulated: yes");
  EXPECT_HAS(text, "# type: double\n# pad: 32\n# cold: yes\n# fill: ones");
  EXPECT_EQ(parse_file_name("Mine.K620.4.csv").value().text(), "Mine.K620.04");
  for (const char* stray : {"Global.X.16~", "Global.X.16.1", "notes.txt", "Global..16", "1.X.16"})
    EXPECT_FALSE(parse_file_name(stray)) << stray;
}

TEST(Reader, OnlyFirstLaunchesAreTakenForNoise) {
  std::string noisy;
  std::vector<Series> all = read_each(list_folder(SAMPLES + "single-shot"));
  all.push_back(
      parse_series("10 0.00002\n100 0.00002\n1000 0.0004\n4000 0.03\n", "Global.Wide.16"));
  for (const Series& series : all) {
    for (const Point& point : series.points)
      noisy += point.noisy ? format("%s %d;", series.name().c_str(), point.n) : "";
  }
  EXPECT_EQ(noisy, "Global/8 1580;Global/32 1580;");
}

TEST(Reader, RandomTablesInRandomFormsReadBackAsWritten) {
  std::mt19937 random(1);
  const std::vector<std::string> separators = {" ", "\t", ";", ",", ", ", " | "};
  for (int trial = 0; trial < 300; trial++) {
    const std::string& separator = separators[random() % separators.size()];
    const std::string end = random() % 2 ? "\n" : random() % 2 ? "\r\n" : "\r";
    const bool comma = !contains(separator, ",") && random() % 2;
    std::string text = random() % 2 ? "\uFEFF" : "";
    if (random() % 2) text += "My timings" + end;
    if (random() % 2) text += "n" + separator + "seconds" + end;
    std::string expected;
    for (int n = 5000; n > 0; n -= 1 + random() % 900) {
      const std::string time = format(random() % 2 ? "%.5f" : "%.4e", (1 + random() % 99999) / 1e4);
      text += std::to_string(n) + separator + (comma ? replaced(time, ".", ",") : time) + end +
              (random() % 5 ? "" : end);
      expected.insert(0, format("%d %g;", n, std::stod(time)));
    }
    ASSERT_EQ(outcome(text), expected) << text;
  }
}

TEST(Reader, AnyMixtureOfWordsGivesPointsOrAMessage) {
  std::mt19937 random(2);
  const std::vector<std::string> pieces = {"n",  "time", "ms", "in", "(",  "status",
                                           "10", "0,5",  " ",  "\t", ",",  ";",
                                           "|",  "\"",   "#",  ":",  "\n", "\xC3"};
  for (int trial = 0; trial < 5000; trial++) {
    std::string text;
    for (int count = random() % 12; count > 0; count--) text += pieces[random() % pieces.size()];
    const std::string result = outcome(text + "\n10 2");
    ASSERT_TRUE(starts_with(result, "f:") || ends_with(result, ";")) << text;
  }
}

// The chosen devices' titles. Those that only stand beside the others are in brackets.
std::string choice(const std::string& own, const std::string& names = "") {
  std::vector<Series> series;
  for (const std::string& device : words_of(own))
    series.push_back(made_up("Shared." + device + ".16"));
  std::vector<std::string> titles;
  for (const Device& device :
       choose_devices(series, {made_up("Shared.H200.16")}, words_of(names))) {
    titles.push_back(device.has_own_views ? device.id : "[" + device.id + "]");
  }
  return joined(titles, " ");
}

TEST(Devices, ALoneGpuIsComparedWithTheReferenceAndSeveralOnlyWhenAsked) {
  EXPECT_EQ(choice("CPU"), "CPU reference-H200");
  EXPECT_EQ(choice("A A-pad32"), "A A-pad32 [reference-H200]");
  EXPECT_EQ(choice("A B"), "A B");
  EXPECT_EQ(choice("A B", "a reference"), "A reference-H200");
}

TEST(Devices, TheClosestMatchOfAWordChoosesAndAnUnknownWordListsThem) {
  EXPECT_EQ(choice("K620-bench1 K620-bench10 P400", "bench1 p4"), "K620-bench1 P400");
  EXPECT_HAS(complaint_of([] { choice("K620 P400", "K80"); }),
             "There are: K620, P400, reference-H200.");
}

TEST(Devices, NamesSortAsPeopleCountAndIdsAreSafeAndUnique) {
  EXPECT_EQ(choice("lab10 Lab9 lab02 lab1"), "lab1 lab02 Lab9 lab10");
  EXPECT_EQ(choice("a$b a`'b"), "a-b a-b-2");
}

TEST(Compare, JoinsOnSizesAndNotOnRows) {
  const std::string table = comparison_table(
      {parse_series("10 1\n20 2\n30 3\n40 4", "a"), parse_series("40 2\n20 8\n50 1", "b")});
  EXPECT_HAS(table, "# 1: a (left out: 2 of its sizes)");
  EXPECT_HAS(table, "20     2.000000e+00  8.000000e+00    4.000");
  EXPECT_HAS(complaint_of([] {
               comparison_table({parse_series("10 1", "a"), parse_series("20 1\n22 1", "b")});
             }),
             "b has 20 to 22");
  EXPECT_HAS(complaint_of([] {
               comparison_table({made_up("Global.K620.16"), made_up("Global.CPU.16")});
             }),
             "Global.CPU.16 was emulated");
}

TEST(Compare, AGapIsBeyondTheNoiseOnlyAboveOnePercentAndThreeSpreadsEitherWayRound) {
  const auto verdict = [](double ratio, std::optional<double> spread, bool noisy = false) {
    const Point a{1, 1, 0.001, {}, {}, false};
    const Point b{1, ratio, spread, {}, {}, noisy};
    EXPECT_EQ(judge_gap(a, b, false), judge_gap(b, a, false));
    return judge_gap(a, b, false);
  };
  EXPECT_EQ(verdict(1.008, 0.001), Gap::within_noise);
  EXPECT_EQ(verdict(0.98, 0.001), Gap::beyond_noise);
  EXPECT_EQ(verdict(1.05, 0.02), Gap::within_noise);
  EXPECT_EQ(verdict(1.07, 0.02), Gap::beyond_noise);
  EXPECT_EQ(verdict(1.5, 0.001, true), Gap::noisy);
  EXPECT_EQ(verdict(1.2, {}), Gap::noise_unknown);
  EXPECT_EQ(verdict(1.3, {}), Gap::beyond_noise);
}

TEST(Compare, AFirstLaunchStaysOutOfTheMean) {
  const std::string table = comparison_table(
      {parse_series("10 1\n11 1\n12 1", "a"), parse_series("10 90\n11 2\n12 2", "b")});
  EXPECT_HAS(table,
             "# 2 takes 2.000 times as long as 1 (geometric mean of 2 steady sizes; 2 differ");
}

}  // namespace
