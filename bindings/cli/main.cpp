#include <acebound.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <system_error>

#include "library.h"
#include "progress_bar.h"
#include "request.h"

namespace cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;
constexpr int exit_falsified = 3;
constexpr int exit_unconverged = 4;

Owner<acebound_graph> load_graph(const std::string& source) {
  std::error_code ignored;
  // Text with no graph syntax is a file's name, so that a mistyped one is reported as such.
  const bool is_file =
      std::filesystem::exists(source, ignored) ||
      (source.find_first_of("<>{;[\n") == std::string::npos && !source.contains(" -- ") &&
       !source.contains(" ~ ") && !source.contains("→"));
  return own(acebound_graph_free, is_file ? acebound_graph_read : acebound_graph_parse,
             source.c_str());
}

bool same_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  return !one.empty() && (one == other || std::filesystem::equivalent(one, other, ignored));
}

void refuse_overwriting(const Request& request) {
  for (const std::string& path : {request.lower_witness, request.upper_witness}) {
    if (same_file(path, request.data) || same_file(path, request.graph)) {
      throw std::invalid_argument("the witness would overwrite the input '" + path + "'");
    }
  }
  if (same_file(request.lower_witness, request.upper_witness)) {
    throw std::invalid_argument("the two witnesses need different files");
  }
}

Owner<acebound_fit> make_fit(const Request& request) {
  const auto graph = load_graph(request.graph);
  const auto table = own(acebound_table_free, acebound_table_read_csv, request.data.c_str(),
                         graph.get(), request.options.get());
  ProgressBar bar;
  return own(acebound_fit_free, acebound_fit_new, graph.get(), table.get(), request.options.get(),
             ProgressBar::callback(), &bar);
}

Owner<acebound_result> answer(const Request& request, const acebound_fit* fit) {
  ProgressBar bar;
  return own(acebound_result_free, acebound_result_new, fit, request.query.get(),
             ProgressBar::callback(), &bar);
}

void write_witness(const Request& request, const acebound_fit* fit, acebound_side side,
                   const std::string& path) {
  if (path.empty()) {
    return;
  }
  ProgressBar bar;
  const auto units = own(acebound_frame_free, acebound_fit_draw_witness, fit, request.query.get(),
                         side, request.witness_rows, ProgressBar::callback(), &bar);
  const auto text = own(acebound_text_free, acebound_frame_to_csv, units.get());
  if (!(std::ofstream(path, std::ios::binary) << text.get() << std::flush)) {
    throw std::runtime_error("cannot write the witness to '" + path + "'");
  }
}

int run(const Request& request) {
  refuse_overwriting(request);
  const auto fit = make_fit(request);
  const auto result = answer(request, fit.get());
  const char* text = nullptr;
  check(
      (request.json ? acebound_result_get_json : acebound_result_get_report)(&text, result.get()));
  if (!(std::cout << text << std::flush)) {
    throw std::runtime_error("cannot write to standard output");
  }
  acebound_verdict verdict = ACEBOUND_VERDICT_OK;
  check(acebound_result_get_verdict(&verdict, result.get()));
  if (verdict != ACEBOUND_VERDICT_OK) {
    return verdict == ACEBOUND_VERDICT_FALSIFIED ? exit_falsified : exit_unconverged;
  }
  write_witness(request, fit.get(), ACEBOUND_SIDE_LOWER, request.lower_witness);
  write_witness(request, fit.get(), ACEBOUND_SIDE_UPPER, request.upper_witness);
  return 0;
}

int run_reporting_failures(int count, char** arguments) {
  try {
    Request request;
    return parse_arguments(request, count, arguments) ? run(request) : 0;
  } catch (const std::invalid_argument& mistake) {
    std::cerr << "acebound: " << mistake.what() << "\nTry 'acebound --help'.\n";
    return exit_usage;
  } catch (const std::exception& failure) {
    std::cerr << "acebound: " << failure.what() << '\n';
    return exit_failure;
  }
}

}  // namespace
}  // namespace cli

int main(int count, char** arguments) {
  const int status = cli::run_reporting_failures(count, arguments);
#ifdef __SANITIZE_ADDRESS__
  return status;  // leaks are sought at the usual exit
#else
  // LibTorch's static destructors would take longer than most answers do.
  std::cout.flush();
  std::quick_exit(status);
#endif
}
