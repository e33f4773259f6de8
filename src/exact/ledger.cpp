#include "exact/ledger.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace acebound::exact {
namespace {

constexpr double work_per_second = 1e6;
constexpr double least_stage = 1e5;
/// A time limit of 0 means that no gap is worth closing, not that no answer is wanted.
constexpr double least_essential = 2e6;

}  // namespace

Ledger::Ledger(double seconds)
    : seconds_(seconds), essential_limit_(std::max(seconds * work_per_second, least_essential)) {}

void Ledger::charge_essential(double work) {
  spent_ += work;
  essential_ += work;
  require(0);
}

void Ledger::require(double work) const {
  if (work >= essential_left()) {
    throw Error(ErrorKind::limit, "the exact program is too large for the time limit of " +
                                      format_number(seconds_) +
                                      " seconds; raise it, merge levels or leave out variables");
  }
}

void Ledger::allow(double share) {
  allow_at_most(share);
  stage_end_ = std::max(stage_end_, spent_ + least_stage);
}

void Ledger::allow_at_most(double share) {
  stage_start_ = spent_;
  stage_end_ = spent_ + (share * std::max((seconds_ * work_per_second) - spent_, 0.0));
}

}  // namespace acebound::exact
