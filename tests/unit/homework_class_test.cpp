// From a course site's download to the gradebook, short of compiling.

#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "homework/grader/archives.h"
#include "homework/grader/finder.h"
#include "homework/grader/likeness.h"
#include "homework/grader/results.h"
#include "src/common/text.h"

namespace homework {
namespace {

namespace fs = std::filesystem;

std::string solution(const std::string& body = "") {
  return "#include \"matmul.h\"\nvoid matmul_optimized(const int* A, int n)\n{" + body + "}\n";
}

void put(const std::string& folder, const Sources& files) {
  for (const auto& [name, text] : files) {
    make_folder(fs::path(folder + "/" + name).parent_path());
    write_file(folder + "/" + name, text);
  }
}

// "NAME#ID[late]:FILE ...", with - where the solution is not found.
std::string students_in(const Sources& files, bool was_archive = false) {
  const ScratchFolder folder;
  put(folder.path(), files);
  const Sandbox sandbox;
  std::vector<std::string> rows;
  for (const Submission& submission : read_download(folder.path(), was_archive).submissions) {
    const Found found = Finder(folder / "no lab", sandbox).find(submission);
    for (const Student& student : submission.students) {
      rows.push_back(student.name + "#" + student.id + (student.late.empty() ? "" : "late") + ":" +
                     (found.main.empty() ? "-" : found.main));
    }
  }
  return joined(rows, " ");
}

TEST(HomeworkSites, CanvasGivesOneStudentForEachUser) {
  EXPECT_EQ(students_in({{"doe_jane_LATE_7_90_hw_4.cu", solution()},
                         {"doe_jane_LATE_7_91_tile-1.h", ""},
                         {"li_8_92_matmul_kernel-2.cu", solution()},
                         {"li_9_text.html", ""},
                         {"._li_8_92_matmul_kernel-2.cu", solution()}}),
            "doe_jane#7late:hw_4.cu li#8:matmul_kernel-2.cu li#9:-");
}

TEST(HomeworkSites, NumbersInAnInstructorsNamesAreNotCanvass) {
  EXPECT_EQ(students_in({{"cs_101_2026_ann.cu", solution()}, {"cs_101_2026_bo.cu", solution()}}),
            "cs_101_2026_ann#:cs_101_2026_ann.cu cs_101_2026_bo#:cs_101_2026_bo.cu");
}

TEST(HomeworkSites, MoodleIsReadWithOrWithoutFoldersAndInsideOneMore) {
  EXPECT_EQ(students_in({{"HW/Ann B_1_assignsubmission_file/a.cu", solution()},
                         {"HW/Ann B_1_assignsubmission_onlinetext/onlinetext.html", solution()},
                         {"HW/Jos\xE9_2_assignsubmission_file_b.cu", solution()}}),
            "Ann B#1:a.cu José#2:b.cu");
}

TEST(HomeworkSites, GradescopesRosterNamesEachMemberOfAGroup) {
  const std::string roster =
      "---\nsubmission_5:\n  :submitters:\n  - :name: 'Ann O''Neil'\n    :sid: '017'\n"
      "  - :sid: \n    :name: Bo\n  :history:\n  - :name: not a student\n";
  EXPECT_EQ(students_in({{"assignment_1_export/submission_metadata.yml", roster},
                         {"assignment_1_export/submission_5/a.cu", solution()},
                         {"assignment_1_export/submission_6/a.cu", solution()}}),
            "Ann O'Neil#017:a.cu Bo#:a.cu submission_6#6:a.cu");
}

TEST(HomeworkSites, ALoneFolderIsAStudentUnlessItWrapsAClass) {
  const Sources two = {{"x/ann/a.cu", solution("1;")}, {"x/bo/a.cu", solution("2;")}};
  EXPECT_EQ(students_in(two), "x#:-");
  EXPECT_EQ(students_in(two, true), "ann#:a.cu bo#:a.cu");
  EXPECT_EQ(students_in({{"ann/homework/a.cu", solution()}}, true), "ann#:homework/a.cu");
  EXPECT_EQ(students_in({{"hw-submissions/hw-ann/a.cu", solution()}}), "hw-ann#:a.cu");
}

TEST(HomeworkSites, LooseFilesAreStudentsUnderAnyEnding) {
  EXPECT_EQ(students_in({{"ann.CU", solution()},
                         {"bo.cu.txt", solution()},
                         {"cy.rar", ""},
                         {"di.cu", solution("1;")},
                         {"di/matmul_kernel.cu", solution("2;")},
                         {"common.cuh", ""},
                         {"notes.pdf", ""},
                         {"__MACOSX/ann.cu", ""}}),
            "ann#:ann.CU bo#:bo.cu.txt cy#:- di#:-");
}

Found found_in(const Sources& files, const Sources& lab = {}) {
  const ScratchFolder folder;
  put(folder / "ann", files);
  put(folder / "lab", lab);
  const Sandbox sandbox;
  return Finder(folder / "lab", sandbox).find({{{"ann"}}, {{"", folder / "ann"}}});
}

TEST(HomeworkFinder, GoesByWhatAFileDefines) {
  const std::string call = "void matmul_optimized(int); int main() { matmul_optimized(1); }";
  EXPECT_EQ(found_in({{"a/b/HW4.CU", solution()},
                      {"main.cu", call},
                      {"old.cu", "/*" + solution() + "*/"},
                      {"a/b/HW4.CU~", solution("1;")},
                      {"README.md", solution("2;")}})
                .main,
            "a/b/HW4.CU");
  EXPECT_EQ(found_in({{"s.h", "#define SOLVE void \\\n matmul_optimized(int n)"},
                      {"k.cu", "#include \"s.h\"\nSOLVE {}"}})
                .main,
            "k.cu");
  EXPECT_EQ(found_in({{"all.cuh", solution()}, {"k.cpp", "#include \"all.cuh\""}}).main, "k.cpp");
  const Found report = found_in({{"report.txt", "I wrote:\n" + solution()}});
  EXPECT_EQ(report.main, "");
  EXPECT_PRED2(contains, report.reason, "report.txt");
}

TEST(HomeworkFinder, ChoosesAmongSeveralOnlyByTheAssignment) {
  const auto choice = [](const char* one, const char* other) {
    return found_in({{one, solution("1;")}, {other, solution("2;")}}).main;
  };
  EXPECT_EQ(choice("try.cu", "Matmul_Kernel (1).cu"), "Matmul_Kernel (1).cu");
  EXPECT_EQ(choice("matmul_kernel.cu", "old/matmul_kernel.cu"), "matmul_kernel.cu");
  EXPECT_EQ(choice("homework/matmul_kernel.cu", "tests/a/matmul_kernel.cu"),
            "homework/matmul_kernel.cu");
  EXPECT_EQ(choice("a.cu", "b.cu"), "");
  EXPECT_EQ(choice("matmul_kernel.cu", "matmul_kernel-1.cu"), "");
  EXPECT_EQ(choice("final/src/matmul_kernel.cu", "old/matmul_kernel.cu"), "");
  EXPECT_EQ(found_in({{"a.cu", solution()}, {"b.cu", solution()}}).main, "a.cu");
}

TEST(HomeworkFinder, PassesOverTheLabsOwnFiles) {
  const Sources lab = {{"homework/matmul_kernel.cu", solution()}, {"matmul.cu", "int lab;"}};
  Sources copy = lab;
  EXPECT_EQ(found_in(copy, lab).main, "homework/matmul_kernel.cu");
  copy["homework/mine.cu"] = "#include \"../matmul.cu\"\n" + solution();
  const Found found = found_in(copy, lab);
  EXPECT_EQ(found.main, "homework/mine.cu");
  EXPECT_EQ(found.sources.size(), 1U);
}

TEST(HomeworkFinder, LeadsEachIncludeToItsRenamedFile) {
  const Found found =
      found_in({{"src/k.cu", "#include \"inc\\Tile.h\"\n#include \"cuda.h\"\n" + solution()},
                {"tile-1.h", "#include \"tile.h\""},
                {"fake/cuda.h", ""},
                {"unused.h", ""}});
  EXPECT_PRED2(starts_with, found.sources.at("src/k.cu"),
               "#include \"../tile-1.h\"\n#include \"cuda.h\"");
  EXPECT_EQ(found.sources.size(), 2U);
}

TEST(HomeworkFinder, FollowsAMacroOnlyToTheHeaderThatItNames) {
  const Found found = found_in({{"k.cu", "#define BODY \"body.h\"\n#include BODY"},
                                {"body.h", solution()},
                                {"other.cu", "#include KERNEL_FILE"}});
  EXPECT_EQ(found.main, "k.cu");
  EXPECT_EQ(found.sources.size(), 2U);
}

TEST(HomeworkFinder, SurvivesAnyJumbleOfText) {
  const std::vector<std::string> parts = {
      "#include ", "\"a.cu\"", "\"../",    "matmul_optimized", "(", ")",  "{",  "}",
      "\n",        "\\",       "#define ", "__global__",       "<", "\"", "/*", " ",
      "R\"",       "\xFF"};
  std::mt19937 random(1);
  const LabKernels lab("/no/lab");
  for (int trial = 0; trial < 500; ++trial) {
    Sources files;
    for (int i = 0; i < 30; ++i)
      files[i % 2 == 0 ? "a.cu" : "b.h"] += parts[random() % parts.size()];
    const Sources program = IncludeGraph(files).with_includes("a.cu");
    EXPECT_TRUE(!defines_solution(program) ||
                contains(files["a.cu"] + files["b.h"], "matmul_optimized"));
    EXPECT_NE(likeness_of({{"a.cu", "x;" + files["a.cu"]}}), "");
    EXPECT_TRUE(lab.copied_in(program).empty());
  }
}

class HomeworkArchive : public testing::Test {
 protected:
  std::string refusal_of(const std::string& script, int megabytes = 10) {
    EXPECT_TRUE(run_command({{"sh", "-c", script}, Output::captured, "", work.path()}).succeeded());
    return unpack(work / "archive", into, megabytes, sandbox);
  }

  const Sandbox sandbox{};
  const ScratchFolder work;
  const JobFolder into{sandbox, work.path()};
};

TEST_F(HomeworkArchive, IsUnpackedWithoutItsLinksAndWhateverItsModes) {
  EXPECT_EQ(refusal_of("mkdir d && echo 1 >d/a && ln -s / d/link && tar --mode=0 -czf archive d"),
            "");
  EXPECT_EQ(list_folder(into / "d"), std::vector{into / "d/a"});
  EXPECT_EQ(read_file(into / "d/a"), "1\n");
}

TEST_F(HomeworkArchive, IsRefusedIfAPathLeavesItsFolder) {
  EXPECT_PRED2(contains,
               refusal_of("mkdir d && : >a && cd d && tar -cPf ../archive ../a && rm ../a"),
               "../a");
  EXPECT_FALSE(path_exists(work / "a"));
}

TEST_F(HomeworkArchive, IsRefusedIfItIsTooLargeOrDamaged) {
  EXPECT_PRED2(contains, refusal_of("echo rubbish | gzip | head -c 15 >archive"), "damaged");
  EXPECT_PRED2(contains, refusal_of("head -c 3000000 /dev/zero >a && tar -czf archive a", 1),
               "more than 1 MB");
}

constexpr const char* KERNEL = R"(
template <typename T> __global__ void multiply_plain(const T* a, T* c, int n) {
  const int row = blockIdx.y * 16 + threadIdx.y;  // a remark
  T sum = 0;
  for (int i = 0; i < n; ++i) sum += a[row * n + i];
  c[row] = sum;
})";

TEST(HomeworkLikeness, IgnoresNamesCommentsAndSpacingAndNothingElse) {
  const std::string text = KERNEL + solution("int sum;");
  const auto is_like = [&](const char* from, const char* to) {
    return likeness_of({{"a.cu", text}}) == likeness_of({{"b.cu", replaced(text, from, to)}});
  };
  EXPECT_TRUE(is_like("row", "r") && is_like("int sum;", "int other;"));
  EXPECT_TRUE(is_like("// a remark", "/* mine\n */") && is_like(" = ", "\n=\t"));
  EXPECT_FALSE(is_like("16", "32") || is_like(".y", ".x") || is_like("c[row]", "c[n]"));
}

TEST(HomeworkLikeness, KnowsALabKernelThatWasMadeForInts) {
  const ScratchFolder lab;
  put(lab.path(), {{"matmul.cu", KERNEL}, {"kernels/yours.cu", replaced(KERNEL, "16", "8")}});
  const std::string copy =
      replaced(replaced(KERNEL, "template <typename T>", ""), "T", "unsigned int");
  const LabKernels kernels(lab.path());
  EXPECT_EQ(kernels.copied_in({{"a.cu", replaced(copy, "sum", "s")}}),
            std::vector<std::string>{"plain"});
  EXPECT_TRUE(kernels.copied_in({{"a.cu", replaced(copy, "16", "8")}}).empty());
}

Row row_of(const Student& student, const std::string& content, const std::string& score,
           const std::string& judged_on = "K620") {
  Row row{student, {{content.empty() ? Status::not_found : Status::correct, ""}, "for " + content}};
  row.score = score;
  row.judged_on = judged_on;
  row.content = row.likeness = content;
  row.group = student.name + student.id;
  return row;
}

std::string scores_in(const Book& book) {
  std::string text;
  for (const Row& row : book.shown()) text += row.student.name + "=" + row.score + " ";
  return text;
}

TEST(HomeworkBook, LateWorkJoinsTheClassAndOutlastsARerun) {
  const std::vector<Row> all = {row_of({"ann", "1"}, "a", "25"), row_of({"bo", "2"}, "b", "30")};
  Book book;
  book.enter("class", all);
  book.enter("late",
             {row_of({"ann"}, "a2", "50"), row_of({"bo"}, "", "", ""), row_of({"cy"}, "c", "55")});
  for (const char* download : {"class", "class again"}) {
    EXPECT_EQ(scores_in(Book(book.text())), "ann=50 bo=30 cy=55 ");
    book.enter(download, all);
  }
  EXPECT_EQ(scores_in(book), "ann=50 bo=30 cy=55 ");
}

TEST(HomeworkBook, AScoreFromAGpuOutlastsTheEmulatorAndTheMachinesTrouble) {
  Book book;
  book.enter("class",
             {row_of({"ann"}, "a", "25"), row_of({"bo"}, "b", "30"), row_of({"cy"}, "c", "35")});
  book.enter("class", {row_of({"ann"}, "a", "", EMULATOR), row_of({"bo"}, "b", "", ""),
                       row_of({"cy"}, "changed", "", EMULATOR)});
  EXPECT_EQ(scores_in(book), "ann=25 bo=30 cy= ");
}

TEST(HomeworkBook, FlagsEqualWorkButNotAGroupsAndKeepsNamesText) {
  Row partner = row_of({"=A1,\"x\""}, "a", "1");
  partner.group = "Ann B";
  Book book;
  book.enter("class", {row_of({"Ann B"}, "a", "1"), partner, row_of({"cy"}, "b", "1")});
  EXPECT_PRED2(contains, book.csv(), "\n\"'=A1,\"\"x\"\"\",correct,1,,0,0,,,K620,,,\n");
  book.enter("late", {row_of({"di", "4", "yes"}, "b", "1"), row_of({"ed"}, "a", "1")});
  EXPECT_PRED2(contains, book.csv(), "\ndi,correct,1,,0,0,,,K620,4,yes,same-as:cy\n");
  EXPECT_PRED2(contains, book.csv(), " same-as:Ann_B\"\n");
}

TEST(HomeworkBook, NamesakesGetFeedbackOfTheirOwn) {
  Book book;
  book.enter("class", {row_of({"li", "1"}, "a", ""), row_of({"Li", "2"}, "b", ""),
                       row_of({"../x"}, "c", "")});
  EXPECT_EQ(book.feedback(false),
            (Sources{{"li_1.txt", "for a"}, {"Li_2.txt", "for b"}, {".._x.txt", "for c"}}));
}

TEST(HomeworkResults, LoseARemovedStudentsFeedbackButNoGradebook) {
  const ScratchFolder folder;
  const Results results(folder.path());
  const Row ann = row_of({"ann"}, "a", "25");
  write_file(folder / "gradebook.csv", "of the first release");
  for (int i = 0; i < 2; ++i) results.publish("class", {ann, row_of({"bo"}, "b", "30")});
  write_file(folder / "feedback/mine.txt", "");
  results.publish("class", {ann});
  EXPECT_EQ(list_folder(folder / "feedback"),
            (std::vector{folder / "feedback/ann.txt", folder / "feedback/mine.txt"}));
  EXPECT_EQ(read_file(folder / "gradebook-earlier-1.csv"), "of the first release");
  EXPECT_PRED2(contains, read_file(folder / "gradebook-earlier-2.csv"), "bo,correct,30");
  EXPECT_FALSE(contains(read_file(folder / "gradebook.csv"), "bo,"));
}

}  // namespace
}  // namespace homework
