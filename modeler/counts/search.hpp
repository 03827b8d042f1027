#pragma once

#include "counts/score.hpp"

#include <map>
#include <mutex>

namespace pm {

/// The axes of a process grid, the longest first.
struct ProcessGrid {
  std::size_t parameter = 0; ///< The one that they depend on.
  std::vector<Expression> axes;
  double length = 0;
};

/// What is known of an experiment's parameters besides their values.
struct Decomposition {
  std::optional<std::size_t> ranks;
  std::vector<ProcessGrid> grids;
};

/// Asks every source that needs nothing but the counts, and remembers the answers: most counts of
/// a program are multiples of a few. Safe to use from several threads. A design must not be
/// searched by two of these, since it keeps their dictionaries.
class Search {
public:
  Search(CountOptions options, Decomposition decomposition)
      : options_(options), decomposition_(std::move(decomposition)) {}

  [[nodiscard]] const CountOptions& options() const { return options_; }
  [[nodiscard]] const Decomposition& decomposition() const { return decomposition_; }

  enum class Runs : std::uint8_t { all, some_may_differ };

  /// The best formulas, best first. None if there are too few points for any.
  [[nodiscard]] std::vector<Candidate> operator()(const Counts& counts,
                                                  Runs runs = Runs::some_may_differ) const {
    return search(counts, runs, true);
  }
  /// The same for one line of counts in several parameters, whose scale holds the others' factors.
  [[nodiscard]] std::vector<Candidate> along(const Counts& counts, const Indices& line) const {
    return search(counts.subset(line), Runs::all, false);
  }

private:
  [[nodiscard]] std::vector<Candidate> search(const Counts& counts, Runs runs,
                                              bool knows_scale) const;
  [[nodiscard]] std::vector<Candidate> ask_sources(const Counts& counts, Runs runs) const;

  CountOptions options_;
  Decomposition decomposition_;
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<const Design*, Runs, Column, Column>, std::vector<Candidate>>
      answers_;
};

} // namespace pm
