#include "exact/responses.h"

#include <algorithm>
#include <iterator>

namespace acebound::exact {

std::optional<Event> conjoin(const Event& left, const Event& right) {
  Event both;
  std::ranges::set_union(left, right, std::back_inserter(both));
  if (std::ranges::adjacent_find(both, {}, &Literal::entry) != both.end()) {
    return std::nullopt;
  }
  return both;
}

int ResponseSpace::number(const Event& event) {
  const auto [place, is_new] = numbers_.try_emplace(event, static_cast<int>(events_.size()));
  if (is_new) {
    events_.push_back(event);
  }
  return place->second;
}

}  // namespace acebound::exact
