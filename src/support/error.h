#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace acebound {

/// What a caller would do differently about a failure. Each kind has one status in the C interface.
enum class ErrorKind : std::uint8_t {
  argument,     ///< a NULL, an index or an option out of range
  graph,        ///< graph text or structure
  data,         ///< the table's contents
  assumption,   ///< assumption text, or an assumption that does not fit the problem
  file,         ///< a file that cannot be read
  unsupported,  ///< a valid request that the chosen route cannot honour
  limit,        ///< past a documented limit of size
  cancelled,
};

/// A failure whose message is written for the user: it names the cause and says what to do.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace acebound
