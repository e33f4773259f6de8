#include "exact/clusters.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "exact/limits.h"

namespace acebound::exact {
namespace {

constexpr double negligible = 1e-12;

/// For each entry, the lowest entry of its cluster.
std::vector<int> cluster_labels(const Block& block, const std::vector<int>& events) {
  std::vector<int> labels(block.space().sizes.size());
  std::ranges::iota(labels, 0);
  const auto tie = [&](int one, int other) {
    const auto [low, high] = std::minmax({labels[one], labels[other]});
    if (low != high && block.member_of(one) == block.member_of(other)) {
      std::ranges::replace(labels, high, low);
    }
  };
  for (const Restriction& restriction : block.space().restrictions) {
    tie(restriction.first, restriction.second);
  }
  for (const int number : events) {
    const Event& event = block.space().events()[number];
    for (std::size_t next = 1; next < event.size(); ++next) {
      tie(event[next - 1].entry, event[next].entry);
    }
  }
  return labels;
}

/// The extreme laws of one entry. Under an ordering, a neighbour's limit can be an extreme too.
std::set<Cluster::Cuts> extreme_laws(const ResponseSpace& space, const Cluster& cluster, int entry,
                                     const std::map<int, Interval>& chances) {
  std::set<Cluster::Cuts> laws;
  const auto own = chances.find(entry);
  if (own == chances.end()) {
    for (int level = 0; level < space.sizes[entry]; ++level) {
      Cluster::Cuts cuts(space.sizes[entry] + 1, 1);
      std::fill_n(cuts.begin(), level + 1, 0);
      laws.insert(std::move(cuts));
    }
    return laws;
  }
  for (const int other : cluster.entries) {
    const Interval limits = chances.contains(other) ? chances.at(other) : own->second;
    for (const double chance : {limits.low, limits.high}) {
      laws.insert({0, 1 - std::clamp(chance, own->second.low, own->second.high), 1});
    }
  }
  return laws;
}

/// Whether the last entry of a corner that is being built keeps its restrictions.
bool is_allowed(const ResponseSpace& space, const Cluster& cluster, const Cluster::Corner& corner) {
  return std::ranges::all_of(space.restrictions, [&](const Restriction& restriction) {
    const auto occurs = [&](const std::pair<int, int>& levels) {
      return cluster.chance(corner, {{.entry = restriction.first, .level = levels.first},
                                     {.entry = restriction.second, .level = levels.second}}) >
             negligible;
    };
    return restriction.second != cluster.entries[corner.size() - 1] ||
           std::ranges::none_of(restriction.forbidden, occurs);
  });
}

void list_corners(const ResponseSpace& space, const std::map<int, Interval>& chances,
                  Cluster& cluster) {
  cluster.corners = {{}};
  for (const int entry : cluster.entries) {
    const std::set<Cluster::Cuts> laws = extreme_laws(space, cluster, entry, chances);
    for (Cluster::Corner& corner : std::exchange(cluster.corners, {})) {
      corner.emplace_back();
      for (const Cluster::Cuts& cuts : laws) {
        corner.back() = cuts;
        if (is_allowed(space, cluster, corner)) {
          cluster.corners.push_back(corner);
        }
      }
    }
    check_size(cluster.corners.empty() ? infinity : static_cast<double>(cluster.corners.size()),
               max_corners, "response types of one variable");
  }
}

}  // namespace

double Cluster::chance(const Corner& corner, const Event& event) const {
  Interval draws{.low = 0, .high = 1};
  for (const Literal& literal : event) {
    if (contains(entries, literal.entry)) {
      const Cuts& cuts = corner[std::ranges::lower_bound(entries, literal.entry) - entries.begin()];
      draws = draws.within({.low = cuts[literal.level], .high = cuts[literal.level + 1]});
    }
  }
  return std::max(draws.width(), 0.0);
}

std::vector<Cluster> make_clusters(const Block& block, const std::vector<int>& events,
                                   const std::map<int, Interval>& chances) {
  const std::vector<int> labels = cluster_labels(block, events);
  std::map<int, Cluster> read;
  for (const int number : events) {
    for (const Literal& literal : block.space().events()[number]) {
      read[labels[literal.entry]].member = block.member_of(literal.entry);
    }
  }
  for (int entry = 0; entry < std::ssize(labels); ++entry) {
    if (const auto place = read.find(labels[entry]); place != read.end()) {
      place->second.entries.push_back(entry);
    }
  }
  std::vector<Cluster> clusters;
  for (auto& [label, cluster] : read) {
    list_corners(block.space(), chances, cluster);
    clusters.push_back(std::move(cluster));
  }
  return clusters;
}

}  // namespace acebound::exact
