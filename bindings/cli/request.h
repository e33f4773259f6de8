#pragma once

#include <cstddef>
#include <string>

#include "library.h"

namespace cli {

/// Everything that the command line asks for.
struct Request {
  std::string data;
  std::string graph;  ///< text, or the name of a file
  Owner<acebound_options> options = own(acebound_options_free, acebound_options_new);
  Owner<acebound_query> query = own(acebound_query_free, acebound_query_new);
  std::string lower_witness;
  std::string upper_witness;
  std::size_t witness_rows = 10'000;
  bool json = false;
};

/// Fills the request, or prints the help or the version and returns false. Throws on a mistake.
[[nodiscard]] bool parse_arguments(Request& request, int count, const char* const* arguments);

}  // namespace cli
