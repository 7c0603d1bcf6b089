// Prints how often a signal arrives:  counts_signals NUMBER
// It makes the file "ready", and "arrived" after the first. SIGALRM ends it.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace {

volatile std::sig_atomic_t arrivals = 0, is_over = 0;

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::signal(std::atoi(argv[1]), [](int) { arrivals = arrivals + 1; });
  std::signal(SIGALRM, [](int) { is_over = 1; });
  alarm(60);
  std::ofstream("ready").flush();
  while (arrivals == 0 && !is_over) usleep(1000);
  std::ofstream("arrived").flush();
  while (!is_over) usleep(1000);
  std::printf("%d\n", arrivals);
}
