#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "problem/problem.h"
#include "problem/route.h"

namespace acebound::plan {

/// The route that picks the best of the others for each query, under the assumptions as they stand.
class Planner final : public Route {
 public:
  explicit Planner(Problem problem);

  [[nodiscard]] Answer answer(const Query& query, Control& control) const override;

 private:
  [[nodiscard]] Answer complier_route(const Query& query, Control& control) const;
  /// Holds a point to what the stated assumptions allow, and names those that it does not need.
  [[nodiscard]] Answer checked_point(Answer answer, const Query& query, Control& control) const;
  /// For an effect that is no point. `opened` is an identified answer without full overlap.
  [[nodiscard]] Answer bounds(const Query& query, std::optional<Answer> opened,
                              Control& control) const;
  /// The same by the closed forms and the search. `note` says why no exact program answers.
  [[nodiscard]] Answer without_program(const Query& query, std::optional<Answer> opened,
                                       const std::optional<std::string>& note,
                                       Control& control) const;
  /// The search's answer within `outer`, or `outer` where the search cannot be run.
  [[nodiscard]] Answer searched(const Query& query, Answer outer, Control& control) const;
  [[nodiscard]] const Route& search() const;

  Problem problem_;
  std::unique_ptr<Route> exact_;
  mutable std::mutex search_mutex_;
  mutable std::unique_ptr<Route> search_;  ///< made when first needed
};

}  // namespace acebound::plan
