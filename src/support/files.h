#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <string>

namespace acebound {

/// A file or pipe that is read once from its start. Failures are `file` errors.
class InputFile {
 public:
  explicit InputFile(std::string path);

  /// Appends to `buffer` until it holds `size` bytes; false if the file ended first.
  bool fill(std::string& buffer, std::size_t size);

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// The whole of a file; a `limit` error if it holds more than `limit` bytes.
[[nodiscard]] std::string read_text_file(const std::string& path, std::size_t limit);

}  // namespace acebound
