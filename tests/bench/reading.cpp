// The CPU time and peak memory of reading a CSV file and building its problem.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "data/csv.h"
#include "problem/build.h"
#include "support/text.h"

using namespace acebound;

namespace {

constexpr int used_columns = 5;

struct Shape {
  const char* name;
  int rows;
  int digits;  ///< significant digits, or 0 for yes and no
  int unused_columns;
};

void write_file(const std::string& path, const Shape& shape) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> uniform(-100, 100);
  std::string unused;
  for (int column = 0; column < shape.unused_columns; ++column) {
    unused += ",12.3456";
  }
  std::ofstream file(path);
  file << "a,b,c,x,y" << unused << '\n';
  for (int row = 0; row < shape.rows; ++row) {
    for (int column = 0; column < used_columns; ++column) {
      const double value = uniform(random);
      const char* const word = value > 0 ? "yes" : "no";
      file << (column > 0 ? "," : "")
           << (shape.digits > 0 ? format_number(value, shape.digits) : word);
    }
    file << unused << '\n';
  }
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void measure(const std::string& path, const Shape& shape) {
  const Graph graph = parse_graph("x [exposure] y [outcome] {a b c} -> {x -> y}");
  const double start = cpu_seconds();
  const Table table = read_csv_file(path, graph.observed_names());
  const double read = cpu_seconds();
  const Problem problem = build_problem(graph, table, {});
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%-26s %9d rows  read %5.2f s  build %5.2f s  peak %5ld MB  %9zu distinct rows\n",
              shape.name, shape.rows, read - start, cpu_seconds() - read,
              usage.ru_maxrss * 1024 / 1'000'000, problem.sample->rows());
  std::fflush(stdout);
}

}  // namespace

int main() {
  const auto path =
      std::filesystem::temp_directory_path() / ("acebound-" + std::to_string(getpid()) + ".csv");
  int status = 0;
  for (const Shape& shape :
       {Shape{"15 digits", 1'000'000, 15, 0}, Shape{"15 digits, 50 unused", 1'000'000, 15, 50},
        Shape{"15 digits", 10'000'000, 15, 0}, Shape{"2 digits", 10'000'000, 2, 0},
        Shape{"yes and no", 10'000'000, 0, 0}}) {
    write_file(path, shape);
    // A process of its own gives each shape its own peak.
    if (fork() == 0) {
      measure(path, shape);
      _exit(0);
    }
    wait(&status);
    std::filesystem::remove(path);
    if (status != 0) {
      return 1;
    }
  }
}
