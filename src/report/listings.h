#pragma once

#include "graph/graph.h"
#include "problem/problem.h"
#include "problem/witness.h"
#include "report/frame.h"

namespace acebound {

/// Each node with its role and its c-component.
[[nodiscard]] Frame describe_graph(const Graph& graph);

/// A witness's units, in the data's own values.
[[nodiscard]] Frame describe_witness(const Problem& problem, Witness witness);

}  // namespace acebound
