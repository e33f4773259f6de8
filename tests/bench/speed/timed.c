// Runs a command, and then prints its CPU seconds, wall seconds and peak bytes. The kernel counts a
// parent's memory in its child's peak, so a small program must stand between R and the command.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

int main(int count, char** arguments) {
  require(count > 1, "usage: timed COMMAND...");
  const double start = seconds_on(CLOCK_MONOTONIC);
  const pid_t child = fork();
  if (child == 0) {
    execvp(arguments[1], arguments + 1);
    _exit(1);
  }
  struct rusage usage;
  require(wait4(child, nullptr, 0, &usage) == child, "the command did not start");
  const double cpu = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  printf("%g %g %ld\n", cpu, seconds_on(CLOCK_MONOTONIC) - start, usage.ru_maxrss * 1024);
}
