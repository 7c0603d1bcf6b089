#include <sys/wait.h>

#include <thread>

#include "sandbox.hpp"

namespace {

using Process = Sandbox;

TEST_F(Process, GivesBothStreamsAndHowItEnded) {
  const ProcessResult result =
      run_process({"sh", "-c", "head -c 999999 /dev/zero; echo $X >&2; exit 5"},
                  {.environment = {{"X", "a b"}}});
  EXPECT_EQ(result.out.size(), 999999U);
  EXPECT_EQ(result.err, "a b\n");
  EXPECT_EQ(result.exit_code, 5);
  EXPECT_EQ(run_process({"sh", "-c", "kill -TERM $$"}).signal, "Terminated");
  const ProcessResult absent = run_process({"./absent"});
  EXPECT_EQ(absent.exit_code, 127);
  EXPECT_EQ(absent.err, "cannot run ./absent: No such file or directory");
}

TEST_F(Process, IsStoppedAtItsLimitWithItsChildren) {
  const ProcessResult result =
      run_process({"sh", "-c", "(sleep 2; touch late) & echo begun; sleep 100"},
                  {.folder = path(""), .time_limit_s = 1});
  EXPECT_TRUE(result.timed_out);
  EXPECT_EQ(result.out, "begun\n");
  EXPECT_FALSE(
      run_process({"sh", "-c", "(sleep 2; touch late) &"}, {.folder = path("")}).timed_out);
  expect("sleep 2.5; test ! -e late", 0);
}

TEST_F(Process, IsStillWatchedAfterItClosesItsStreams) {
  EXPECT_EQ(run_process({"sh", "-c", "exec >&- 2>&-; sleep 0.1; exit 4"}).exit_code, 4);
}

TEST_F(Process, IsKilledWhenItsParentThreadEnds) {
  pid_t child = 0;
  std::thread([&] { child = start_program({"sleep", "20"}, [] {}); }).join();
  EXPECT_EQ(WTERMSIG(wait_for_child(child)), SIGKILL);
}

}  // namespace
