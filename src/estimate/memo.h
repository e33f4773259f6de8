#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "problem/problem.h"

namespace acebound {

struct FoldModels;

/// Fitted regressions by a hash of all that they depend on, so that further queries, the rungs of a
/// ladder and the points of a curve fit none twice. Safe to use from several threads.
class FitMemo {
 public:
  using Models = std::shared_ptr<const FoldModels>;

  [[nodiscard]] Models recall(std::size_t key, const std::function<Models()>& fit);

 private:
  std::mutex mutex_;
  std::unordered_map<std::size_t, Models> known_;
};

/// The problem with a memo, which its copies share.
[[nodiscard]] Problem with_memo(Problem problem);

}  // namespace acebound
