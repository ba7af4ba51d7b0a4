// What a confined job can reach, and how much it may use.

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <sys/socket.h>

#include <filesystem>

#include "homework/grader/confinement.h"
#include "homework/grader/descriptor.h"
#include "homework/grader/sandbox.h"
#include "src/common/text.h"

namespace homework {
namespace {

class HomeworkSandbox : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string obstacle = obstacle_to_confinement(); !obstacle.empty())
      GTEST_SKIP() << obstacle;
    make_folder(outside / "lab");
    for (const char* name : {"open", "lab/key"}) write_file(outside / name, "text");
    sandbox = sandbox_around({outside.path()}, {outside / "lab"});
    sandbox.confined = sandbox.hides_environment = true;
  }

  // The script has the folder outside as $1.
  Outcome run(const std::string& script, const Limits& limits = {600, Clock::wall, 10}) const {
    const JobFolder folder(sandbox);
    const Invocation command{
        {"bash", "-c", script, "-", outside.path()}, Output::captured, "", folder.path()};
    return RunningJob(sandbox, {command, folder.path(), {}, limits, true}).finish();
  }

  // Each must also work unconfined, or its failure would prove nothing.
  void expect_only_confinement_to_stop(const std::string& script) {
    EXPECT_FALSE(run(script).succeeded()) << script;
    sandbox.confined = false;
    EXPECT_TRUE(run(script).succeeded()) << script;
    sandbox.confined = true;
  }

  const ScratchFolder outside;
  Sandbox sandbox;
};

TEST_F(HomeworkSandbox, HasItsScratchFolderAndWhatIsReadable) {
  EXPECT_EQ(run("mkdir d && cat \"$1/open\" >d/copy && cat \"$TMPDIR/d/copy\"").output, "text");
}

TEST_F(HomeworkSandbox, NeitherReadsWhatIsHiddenNorChangesWhatIsReadable) {
  for (const char* script :
       {"cat \"$1/lab/key\"", "ls \"$1/lab\"", "cat /proc/$PPID/cmdline", "echo >>\"$1/open\"",
        "chmod 600 \"$1/open\"", ": >\"$1/new\"", "rm \"$1/open\""}) {
    expect_only_confinement_to_stop(script);
  }
}

TEST_F(HomeworkSandbox, HasNoNetwork) {
  const Descriptor server(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  auto* general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  ASSERT_TRUE(bind(server, general, size) == 0 && listen(server, 2) == 0 &&
              getsockname(server, general, &size) == 0);
  expect_only_confinement_to_stop(": >/dev/tcp/127.0.0.1/" +
                                  std::to_string(ntohs(address.sin_port)));
}

TEST_F(HomeworkSandbox, CannotSignalOthersOrLeaveItsGroup) {
  const Process bystander(Invocation{{"sleep", "600"}, Output::captured});
  expect_only_confinement_to_stop("kill -CONT " + std::to_string(bystander.id()));
  EXPECT_PRED2(contains, run("setsid -w true").output, "not permitted");
}

TEST_F(HomeworkSandbox, HasNoneOfTheGradersVariablesOrOpenFiles) {
  const Descriptor file(dup2(STDERR_FILENO, 50));
  setenv("HOMEWORK_TOKEN", "secret", 1);
  EXPECT_TRUE(run("[[ -z $HOMEWORK_TOKEN && ! -e /proc/self/fd/50 ]]").succeeded());
  unsetenv("HOMEWORK_TOKEN");
}

TEST_F(HomeworkSandbox, StopsAJobAtEachLimitAndKnowsWhich) {
  const Limits small{600, Clock::own, 1, 20, 1, 5};
  EXPECT_EQ(run("x=$(head -c 30000000 /dev/zero | tr '\\0' a); sleep 600; :", small).exceeded,
            Limit::memory);
  const Limits roomy{600, Clock::own, 1, 1000, 1, 5};
  EXPECT_EQ(run("for i in {1..6}; do sleep 600 & done; wait", roomy).exceeded, Limit::processes);
  EXPECT_EQ(run("yes", roomy).exceeded, Limit::output);
  EXPECT_EQ(run("for i in 1 2 3; do head -c 400000 /dev/zero >$i; done", roomy).exceeded,
            Limit::files);
}

TEST_F(HomeworkSandbox, CountsSpinningAndSleepingAgainstItsOwnClock) {
  for (const char* script : {"while :; do :; done", "sleep 600"}) {
    const Outcome outcome = run(script, {0.15, Clock::own, 1});
    EXPECT_EQ(outcome.exceeded, Limit::time) << script;
    EXPECT_FALSE(outcome.was_killed());
  }
}

TEST(HomeworkMeter, DoesNotCountTheWaitForACore) {
  const ScratchFolder folder;
  const Process busy(Invocation{{"sh", "-c", "while :; do :; done"}, Output::captured});
  EXPECT_FALSE(Meter({60, Clock::own, 1}, busy.id(), folder.path()).read(1000, 0));
  EXPECT_TRUE(Meter({60, Clock::wall, 1}, busy.id(), folder.path()).read(1000, 0));
}

}  // namespace
}  // namespace homework
