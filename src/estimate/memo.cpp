#include "estimate/memo.h"

namespace acebound {

FitMemo::Models FitMemo::recall(std::size_t key, const std::function<Models()>& fit) {
  constexpr std::size_t most_fits = 256;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = known_.find(key); found != known_.end()) {
      return found->second;
    }
  }
  Models models = fit();
  const std::scoped_lock lock(mutex_);
  if (known_.size() >= most_fits) {
    known_.clear();
  }
  known_.emplace(key, models);
  return models;
}

Problem with_memo(Problem problem) {
  problem.memo = problem.memo ? problem.memo : std::make_shared<FitMemo>();
  return problem;
}

}  // namespace acebound
