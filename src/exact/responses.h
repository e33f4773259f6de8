#pragma once

#include <compare>
#include <map>
#include <optional>
#include <vector>

namespace acebound::exact {

/// Says that one entry of a response function, its value at one setting of the parents, is `level`.
struct Literal {
  int entry = 0;
  int level = 0;
  auto operator<=>(const Literal&) const = default;
};

/// A conjunction of literals, sorted by entry.
using Event = std::vector<Literal>;

/// Both events at once, unless they contradict each other.
[[nodiscard]] std::optional<Event> conjoin(const Event& left, const Event& right);

/// The pairs of levels that an assumption forbids two entries to take.
struct Restriction {
  int first = 0;
  int second = 0;
  std::vector<std::pair<int, int>> forbidden;
};

/// The response types of a c-component, never listed: a type gives each entry a level. A program
/// sees a distribution of types only through the masses of the numbered events.
class ResponseSpace {
 public:
  std::vector<int> sizes;  ///< the number of levels of each entry
  std::vector<Restriction> restrictions;

  ResponseSpace() { number({}); }
  /// The event's number; the sure event has number 0.
  int number(const Event& event);
  [[nodiscard]] const std::vector<Event>& events() const { return events_; }

 private:
  std::vector<Event> events_;
  std::map<Event, int> numbers_;
};

}  // namespace acebound::exact
