#include "support/files.h"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace acebound {

InputFile::InputFile(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rbe"), std::fclose) {
  if (!file_) {
    fail();
  }
}

bool InputFile::fill(std::string& buffer, std::size_t size) {
  constexpr std::size_t block = std::size_t{1} << 16;
  while (buffer.size() < size && std::feof(file_.get()) == 0) {
    const std::size_t held = buffer.size();
    const std::size_t wanted = std::min(block, size - held);
    buffer.resize(held + wanted);
    buffer.resize(held + std::fread(&buffer[held], 1, wanted, file_.get()));
    if (std::ferror(file_.get()) != 0) {
      fail();
    }
  }
  return buffer.size() >= size;
}

void InputFile::fail() const {
  const std::string reason = std::generic_category().message(errno);
  throw Error(ErrorKind::file, "cannot read \"" + valid_utf8(path_) + "\": " + reason);
}

std::string read_text_file(const std::string& path, std::size_t limit) {
  std::string text;
  InputFile(path).fill(text, limit + 1);
  check_limit(text.size(), limit, "bytes in " + in_quotes(path));
  return text;
}

}  // namespace acebound
