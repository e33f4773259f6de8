#include "adversarial/layout.h"

#include <boost/pending/disjoint_sets.hpp>
#include <cmath>

namespace acebound::adversarial {

Layout::Layout(const std::vector<Run>& runs, std::size_t rows) : block_of_row_(rows) {
  // The nodes are the strata of every run, and a row joins all those that it lies in.
  std::vector<int> first_node = {0};
  for (const Run& run : runs) {
    first_node.push_back(first_node.back() + (run.strata != nullptr ? run.strata->count : 1));
  }
  const auto node = [&](std::size_t run, std::size_t row) {
    return first_node[run] + (runs[run].strata != nullptr ? runs[run].strata->of_row[row] : 0);
  };
  boost::disjoint_sets_with_storage<> joined(first_node.back());
  for (std::size_t run = 1; run < runs.size(); ++run) {
    for (std::size_t row = 0; row < rows; ++row) {
      joined.union_set(node(0, row), node(run, row));
    }
  }

  std::vector<int> block_of_root(first_node.back(), -1);
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (int own = first_node[run]; own < first_node[run + 1]; ++own) {
      int& number = block_of_root[joined.find_set(own)];
      if (number < 0) {
        number = static_cast<int>(blocks_.size());
        blocks_.emplace_back();
      }
      Game::Block& block = blocks_[number];
      for (int index = 0; index < runs[run].length; ++index) {
        block.multipliers.push_back(runs[run].first + ((own - first_node[run]) * runs[run].length) +
                                    index);
      }
      block.tile = runs.size() == 1 ? runs[run].tile : static_cast<int>(block.multipliers.size());
    }
  }
  for (std::size_t row = 0; row < rows && !runs.empty(); ++row) {
    block_of_row_[row] = block_of_root[joined.find_set(node(0, row))];
  }
}

double Layout::cost() const {
  double total = 0;
  for (const Game::Block& block : blocks_) {
    total += std::pow(block.tile, 2) * static_cast<double>(block.multipliers.size());
  }
  return total;
}

std::vector<Game::Block> Layout::blocks(std::span<const int> rows) const {
  std::vector<Game::Block> blocks = blocks_.empty() ? std::vector<Game::Block>(1) : blocks_;
  for (int anchor = 0; anchor < std::ssize(rows); ++anchor) {
    blocks[blocks_.empty() ? 0 : block_of_row_[rows[anchor]]].anchors.push_back(anchor);
  }
  return blocks;
}

}  // namespace acebound::adversarial
