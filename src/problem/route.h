#pragma once

#include "problem/answer.h"
#include "problem/query.h"
#include "support/control.h"

namespace acebound {

/// One way to answer queries on a problem. Safe to query from several threads at once.
class Route {
 public:
  Route() = default;
  Route(const Route&) = delete;
  Route(Route&&) = delete;
  Route& operator=(const Route&) = delete;
  Route& operator=(Route&&) = delete;
  virtual ~Route() = default;

  /// Throws an `unsupported` error that names any query or assumption it cannot honour, and a
  /// `limit` error if the problem is too large for it.
  [[nodiscard]] virtual Answer answer(const Query& query, Control& control) const = 0;
};

}  // namespace acebound
