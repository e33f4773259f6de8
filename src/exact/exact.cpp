#include "exact/exact.h"

#include "support/error.h"

namespace acebound {
namespace {

[[noreturn]] void refuse() {
  throw Error(ErrorKind::unsupported, "this build has no exact discrete route");
}

}  // namespace

std::unique_ptr<Route> make_exact_route(const Problem& /*problem*/) { refuse(); }

std::vector<Interval> exact_bounds(const Problem& /*problem*/, const Query& /*query*/,
                                   Control& /*control*/) {
  refuse();
}

FitTest test_discrete_graph(const Problem& /*problem*/, const Query& /*query*/,
                            Control& /*control*/) {
  refuse();
}

}  // namespace acebound
