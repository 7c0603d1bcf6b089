#include "sandbox.hpp"

namespace {

class Cluster : public Sandbox {
 protected:
  const std::string small = "cltour-cluster --size 1 --work 1 --repeat 1 ";
};

TEST_F(Cluster, SharesAmongAnyNumberOfLocalDevices) {
  for (const auto& [options, devices, chunks] : {std::tuple{"--devices 0 --chunks 1", 1U, 1},
                                                 {"--devices 0,0,0 --chunks 7", 3U, 7},
                                                 {"--devices 0,0,0,0,0 --chunks 2", 5U, 2}}) {
    const auto report = json(on_pocl() + small + options);
    EXPECT_EQ(report["verified"], true);
    ASSERT_EQ(report["jobs"].size(), 3U);
    for (const auto& job : report["jobs"]) {
      ASSERT_EQ(job["chunks"].size(), devices);
      int total = 0;
      for (const int count : job["chunks"]) total += count;
      EXPECT_EQ(total, chunks);
      EXPECT_EQ(job["bytes"].get<int>() * job["steps"].get<int>(), 1 << 20);
    }
  }
  expect(paired_as("shared-context") + "lesson-cluster", 0, {"2 device(s)", "Verified"});
}

TEST_F(Cluster, SaysThatThereIsNoRemoteDriver) {
  if (is_installed("pocld")) GTEST_SKIP() << "pocld is on the PATH";
  expect(small, 0, {"Using the local devices only", "Verified"});
  for (const std::string option : {"--servers 2", "--mistake dead-server", "--link 10"})
    expect(small + option, 77, {"there is no remote driver"});
  expect(small + "--pocld nowhere", 2, {"'nowhere' is not a program"});
  expect(small + "--local --servers 2", 2, {"start no server"});
  expect(small + "--devices 0,", 2, {"is not a list"});
}

TEST_F(Cluster, FailsOnABrokenKernelAndOnOneLostChunk) {
  expect(small + "--local" + broken_kernel("scramble.cl", "i >= count", "i >= count - 1"), 1,
         {"WRONG"});
  // Each job makes two runs alone and two together, with two reads in each.
  for (const std::string read : {"1", "6", "24"}) {
    expect(on_pocl() + awkward("LOSE_READ=" + read) + small + "--devices 0,0 --chunks 2", 1,
           {"WRONG"});
  }
}

TEST_F(Cluster, TakesAFailedReadForAnErrorAndNotForAResult) {
  expect(awkward("LOSE_READ=1 FAILED_COMMANDS=1") + small + "--local", 3, {"has lost its server"});
}

TEST_F(Cluster, IsCleanUnderOclgrind) {
  NEEDS_OCLGRIND();
  EXPECT_EQ(oclgrind_log("cltour-cluster --local --work 1 --repeat 1"), "");
}

// Every script here runs in a private network, so even a server that is --exposed is out of reach.
class RemoteCluster : public Cluster {
 protected:
  void SetUp() override {
    NEEDS_POCL_REMOTE();
    write(
        "logging-pocld",
        "#!/bin/sh\necho $$ >> servers\nreadlink /proc/$$/ns/net >> networks\nexec pocld \"$@\"\n");
    fs::permissions(path("logging-pocld"), fs::perms::owner_all);
  }

  std::string run(const std::string& script, int status, const Texts& texts = {}) const {
    return expect(with_remote_driver(script), status, texts);
  }

  // The kernel kills them as the program ends. A dead process has no command line.
  void expect_servers_gone() const {
    expect(
        "test -s servers && for pid in $(< servers); do "
        "timeout 20 sh -c \"while grep -qs . /proc/$pid/cmdline; do sleep 0.05; done\" || exit; "
        "done",
        0);
    fs::remove(path("servers"));
  }

  const std::string logged = small + "--pocld ./logging-pocld ";
  // One server, started as the lesson says.
  const std::string by_hand =
      "POCL_DEVICES=cpu chrt --batch 0 pocld -a 127.0.0.1 -p 12020 & server=$!\n"
      "until ss -ltn | grep -q :12022; do kill -0 $server || exit 99; sleep 0.05; done\n"
      "export POCL_DEVICES='cpu remote' POCL_REMOTE0_PARAMETERS=127.0.0.1:12020/0\n";
};

TEST_F(RemoteCluster, StartsServersInANetworkOfTheirOwnAndStopsThem) {
  run("readlink /proc/$$/ns/net > ours; " + logged + "--servers 3 --link 200 --json > report", 0,
      {"no authentication"});
  const auto report = nlohmann::json::parse(read("report"));
  EXPECT_EQ(report["verified"], true);
  EXPECT_EQ(report["link_mbit"], 200);
  ASSERT_EQ(report["devices"].size(), 4U);
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(report["devices"][i]["remote"], i > 0);
    EXPECT_GE(report["jobs"][0]["chunks"][i], 1);
  }
  EXPECT_EQ(split(trim(read("networks")), '\n').size(), 3U);
  EXPECT_FALSE(contains(read("networks"), read("ours")));
  expect_servers_gone();

  run("cltour-check --strict -- " + small, 0, {"Servers: 2", "Verified", "0 findings"});
}

TEST_F(RemoteCluster, OpensNoPortUnaskedWhereThereIsNoPrivateNetwork) {
  // The limit holds in the test's own namespace only.
  const std::string forbid = "echo 0 > /proc/sys/user/max_net_namespaces || exit 99\n";
  run(forbid + small, 0, {"Using the local devices only", "no private network"});
  run(forbid + logged, 77, {"no private network"});
  EXPECT_FALSE(fs::exists(path("servers")));
  run(forbid + logged + "--exposed", 0, {"run code as you", "remote device 2", "Verified"});
  expect_servers_gone();
}

TEST_F(RemoteCluster, ReportsAServerThatNeverStarts) {
  run(small + "--pocld false", 3, {"has ended (exit status 1)"});
  write("logging-pocld", "#!/bin/sh\necho $$ >> servers\nexec sleep 100\n");
  run(logged + "--timeout 1", 3, {"server 1 has not answered for 1 s"});
  expect_servers_gone();
  run(by_hand + small + "--exposed", 3, {"another program has one of the ports"});
}

TEST_F(RemoteCluster, ReportsAServerThatIsLostInMidJob) {
  // Either the sample or the driver may be the first to notice.
  const std::string output = run(logged + "--mistake dead-server", 3, {"killed in mid-job"});
  EXPECT_TRUE(contains(output, "error: server 2 has ended") || contains(output, "lost its server"))
      << output;
  expect_servers_gone();
  run(logged + "--mistake frozen-server --timeout 8", 3, {"remote device 2 has not answered"});
  expect_servers_gone();
}

TEST_F(RemoteCluster, StopsItsServersOnAnErrorAndOnASignal) {
  run(logged + broken_kernel("scramble.cl", "step = 0", "step = 1"), 1, {"WRONG"});
  expect_servers_gone();
  for (const auto& [signal, status] : {std::pair{"INT", 130}, {"KILL", 137}, {"SEGV", 3}}) {
    // With job control, a background job does not ignore SIGINT.
    run("set -m; : > out; " + logged + "--repeat 10000 > out &\n" +
            "until grep -q 'remote device 2' out; do kill -0 $! || exit 99; sleep 0.05; done\n" +
            "kill -" + signal + " -- -$!; wait $!",
        status);
    expect_servers_gone();
  }
}

TEST_F(RemoteCluster, UsesTheReadersOwnServerAndNoticesItsDeath) {
  run(by_hand + "lesson-cluster && " + small + "--json", 0,
      {"2 device(s)", "\"servers\": 0", "\"remote\": true"});
  run(by_hand + ": > out; " + small + "--repeat 100 --timeout 8 > out &\n" +
          "until grep -q 'remote device 1' out; do kill -0 $! || exit 99; sleep 0.05; done\n" +
          "kill -KILL $server; wait $!",
      3, {"error: "});
  run("POCL_DEVICES='cpu remote' POCL_REMOTE0_PARAMETERS=127.0.0.1:12020/0 " + small, 3,
      {"only 0 of 1 remote devices answered"});
}

}  // namespace
