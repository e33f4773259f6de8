#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "exact/expectation.h"
#include "support/control.h"

namespace acebound::exact {

/// One question in the terms of one layout: the sample's tables, the block's events and each piece
/// as a sum over them.
class Formulation {
 public:
  /// The arguments outlive it. Throws a `limit` error if it would be too large.
  Formulation(const Problem& problem, const CodedSample& data, Layout layout,
              const Question& question, const Query& query, Control& control);
  Formulation(const Formulation&) = delete;
  Formulation& operator=(const Formulation&) = delete;
  ~Formulation() = default;

  [[nodiscard]] const CodedSample& data() const { return *data_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Population& population() const { return population_; }
  [[nodiscard]] const std::optional<Block>& block() const { return block_; }
  /// The variables outside the block whose laws the data leave partly open.
  [[nodiscard]] VariableSet gaps() const;

  /// The setting of its member's pillow at each branch of a stratum; -1 if it never occurs.
  [[nodiscard]] const std::vector<int>& settings(std::size_t stratum) const {
    return settings_[stratum];
  }
  /// Each stratum's frequencies if the sample's rows had these weights.
  [[nodiscard]] std::vector<Frequencies> frequencies(std::span<const double> row_weights) const;
  /// Passes over one piece at each of a stratum's roots.
  void walk(std::size_t stratum, std::size_t piece, const Pass& pass) const;

 protected:
  const CodedSample* data_;
  Layout layout_;
  Population population_;
  std::optional<Block> block_;
  std::vector<Expectation> expectations_;
  std::size_t paths_ = 0;  ///< the nodes of all expectations

 private:
  std::vector<std::vector<int>> settings_;
};

}  // namespace acebound::exact
