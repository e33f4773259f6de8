#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"
#include "report/frame.h"
#include "report/studies.h"

namespace acebound {

struct NamedFrame {
  std::string name;
  Frame frame;
};

/// An answer in the user's own terms, free of the problem that it came from. The public header
/// lists its frames and their columns.
struct Result {
  Status status = Status::ok;
  /// The first is the summary, which has one row.
  std::vector<NamedFrame> frames;

  /// Throws an `argument` error if there is no such frame.
  [[nodiscard]] const Frame& frame(std::string_view name) const;
};

[[nodiscard]] Result describe_answer(const Problem& problem, const Query& query,
                                     const Answer& answer, const Studies& studies);

/// One object: the summary's cells, and an array for each other frame.
[[nodiscard]] std::string to_json(const Result& result);

/// A report for people to read.
[[nodiscard]] std::string to_report(const Result& result);

}  // namespace acebound
