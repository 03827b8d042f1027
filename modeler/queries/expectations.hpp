#pragma once

#include "queries/growth_check.hpp"

namespace pm {

/// One line of a file of expectations: `solve: O(n log n)` or `MPI_Send [bytes]: O(n)`.
struct Expectation {
  std::size_t line = 0;
  std::string target; ///< A region, the end of a call path, or `/a regular expression/`.
  std::string metric; ///< Empty: blocks, or bytes for an MPI call.
  std::string bound_text;
  NormalForm bound;
};

/// Throws InputError with file and line.
std::vector<Expectation> parse_expectations(const std::string& file,
                                            const std::vector<std::string>& lines,
                                            const ExperimentModels& models);

/// An expectation held against one call path with all those under it.
struct Verdict {
  const Expectation* expectation = nullptr;
  std::size_t call_path = 0;
  std::string metric;
  NormalForm growth; ///< The count's leading terms.
  bool is_exact = true;

  std::vector<GrowthFinding> excesses;  ///< The loops that exceed the bound, the worst first.
  std::vector<GrowthFinding> undecided; ///< Those of which the runs cannot tell.

  [[nodiscard]] bool fails(bool is_strict) const {
    return !excesses.empty() || (is_strict && !undecided.empty());
  }
};

/// Throws InputError for an expectation that matches nothing or has no count to judge by, since
/// a gate that checks nothing must not pass.
std::vector<Verdict> check_expectations(const std::string& file,
                                        const std::vector<Expectation>& expectations,
                                        const ExperimentModels& models);

} // namespace pm
