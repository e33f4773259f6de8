#pragma once

#include <memory>
#include <string>
#include <vector>

#include "exact/program.h"

namespace acebound::exact {

/// Throws an `unsupported` error if an assumption gives the equation of one of the variables a
/// form.
void refuse_equation_forms(const Problem& problem, const VariableSet& variables);

/// Builds programs for one question. Its arguments outlive it and them.
class Chooser {
 public:
  Chooser(const Problem& problem, const CodedSample& data, const Question& question,
          const Query& query, Control& control, Ledger& ledger);

  /// The program that loses least among those that are not too large.
  [[nodiscard]] std::unique_ptr<Program> best() const;
  /// The arguments are those of `make_layout`.
  [[nodiscard]] std::unique_ptr<Program> build(int anchor, bool whole) const;
  /// Null if the program is too large or cannot honour an assumption.
  [[nodiscard]] std::unique_ptr<Program> try_build(int anchor, bool whole) const;
  /// The last member of each c-component besides the block that the treatment affects and that
  /// constrains the data.
  [[nodiscard]] VariableSet other_anchors(const Layout& layout) const;
  /// Why even a solved program may be wider than the sharp bounds; empty if it is not. Its
  /// optimum meets the `gaps`.
  [[nodiscard]] std::string describe_loss(const Program& program, const VariableSet& gaps) const;

 private:
  [[nodiscard]] std::unique_ptr<Program> with_treatment_block() const;
  [[nodiscard]] std::unique_ptr<Program> with_other_block() const;
  [[nodiscard]] bool has_restriction(const VariableSet& members) const;

  const Problem* problem_;
  const CodedSample* data_;
  const Question* question_;
  const Query* query_;
  Control* control_;
  Ledger* ledger_;
  VariableSet essential_;
};

}  // namespace acebound::exact
