// Starting other programs, and sharing work among the cores.

#include "src/common/process.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "homework/grader/parallel.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/text.h"

namespace {

Invocation shell(const std::string& script) { return {{"sh", "-c", script}, Output::captured}; }

TEST(Process, KeepsBothEndsOfALongOutput) {
  const Ending ending = run_command(shell("echo first; seq 500000; echo last >&2; exit 4"));
  EXPECT_TRUE(starts_with(ending.output, "first\n") && ends_with(ending.output, "\nlast\n"));
  EXPECT_LT(ending.output.size(), 2000000U);
  EXPECT_EQ(ending.status, 4);
}

TEST(Process, StopsAHangAndDoesNotWaitForChildrenLeftBehind) {
  EXPECT_TRUE(run_command(shell("exec sleep 600"), 0.05).timed_out);
  EXPECT_TRUE(run_command(shell("sleep 600 &")).succeeded());
}

TEST(Process, TellsASignalFromAStatus) {
  const Ending ending = run_command(shell("kill -TERM $$"));
  EXPECT_EQ(ending.signal, SIGTERM);
  EXPECT_EQ(ending.shell_status(), 128 + SIGTERM);
  EXPECT_EQ(run_command(shell("exit 143")).signal, 0);
}

TEST(Process, StartsInItsFolderWithItsVariablesAndDescriptors) {
  const ScratchFolder folder;
  const int file = open((folder / "third").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  const Invocation command{{"sh", "-c", "echo \"$WORD\"; echo three >&3; : >made"},
                           Output::to_file,
                           folder / "output",
                           folder.path(),
                           {"WORD=a $b"},
                           {file}};
  EXPECT_TRUE(run_command(command).succeeded());
  close(file);
  EXPECT_EQ(read_file(folder / "output"), "a $b\n");
  EXPECT_EQ(read_file(folder / "third"), "three\n");
  EXPECT_TRUE(path_exists(folder / "made"));
}

TEST(Process, ThatCannotStartIsAnError) {
  EXPECT_THROW(run_command({{"/no/such/program"}}), RunError);
  EXPECT_THROW(run_command({{"true"}, Output::captured, "", "/no/such/folder"}), RunError);
  Invocation unprepared = shell("true");
  unprepared.prepare = [] { throw RunError("not ready."); };
  EXPECT_THROW(run_command(unprepared), RunError);
}

TEST(Parallel, DoesEachPieceOnceAndStopsAtAFailure) {
  std::vector<int> done(100);
  homework::in_parallel(done.size(), [&](std::size_t i) { ++done[i]; });
  EXPECT_EQ(std::count(done.begin(), done.end(), 1), 100);
  const auto fail_at_three = [&](std::size_t i) {
    if (i == 3) throw RunError("three");
    ++done[i];
  };
  EXPECT_THROW(homework::in_parallel(done.size(), fail_at_three, 1), RunError);
  EXPECT_EQ(std::count(done.begin(), done.end(), 2), 3);
}

}  // namespace
