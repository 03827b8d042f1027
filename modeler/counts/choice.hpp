#pragma once

#include "counts/count_model.hpp"
#include "counts/search.hpp"

namespace pm {

/// A count that another may be a simple multiple of, such as the entries of a loop.
struct Base {
  const CountModel* count = nullptr; ///< Null stands for 1.
  std::string name;
  double length = 0; ///< Nats to say that it is this one.
};

/// A formula that is known to hold for a count, with its values at the points of the experiment.
struct Known {
  Summand summand;
  const CountModel* count = nullptr; ///< Has the values, if the formula does not.
};

/// What the program's structure says about a count.
struct Surroundings {
  std::vector<Base> bases{{}}; ///< The likeliest first.
  /// What its ratio to a base may be a sum of, such as the trips per entry of the loops around it.
  std::vector<Known> factors;
  std::vector<Known> parts; ///< What it may be a sum of itself.
  /// The ratio to the first base that the compiler found, if the counts bear it out.
  std::optional<Summand> form;
};

/// Picks the formula of each count of one experiment. Safe to use from several threads.
class Chooser {
public:
  /// `ranks` are those of each point if counts are means over them, and else empty. `known` are
  /// formulas that any count may be made of.
  Chooser(const Design& design, const Search& search, Column ranks = {},
          std::vector<Summand> known = {});

  /// Nothing when there are too few points for any formula.
  [[nodiscard]] std::optional<CountModel> operator()(const Observations& observations,
                                                     const Surroundings& surroundings = {}) const;

  /// The nats that the count takes to state, given each base; infinite if it is no multiple of
  /// that.
  [[nodiscard]] Column information(const Observations& observations,
                                   const std::vector<const CountModel*>& bases) const;

  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] const Decomposition& decomposition() const { return search_.decomposition(); }
  [[nodiscard]] const CountOptions& options() const { return search_.options(); }

private:
  struct Option;
  struct Ratio {
    Indices points;
    Counts counts;
  };

  [[nodiscard]] Ratio measured(const Observations& observations) const;
  [[nodiscard]] std::optional<Ratio> divided(const Ratio& count, const CountModel* base) const;
  [[nodiscard]] Dictionary dictionary_of(const std::vector<Known>& all,
                                         const Indices& points) const;
  [[nodiscard]] const Dictionary& known_at(const Indices& points) const;
  [[nodiscard]] std::vector<Candidate> candidates(const Ratio& ratio,
                                                  const std::vector<Known>& factors) const;
  [[nodiscard]] std::vector<Option> options_for(const Ratio& count,
                                                const Surroundings& surroundings) const;
  [[nodiscard]] bool part_ways(const Expression& a, const Expression& b) const;
  [[nodiscard]] bool is_confirmed(const std::vector<Option>& all) const;
  void add_options(const std::vector<Candidate>& found, const Base& base, const Counts& ratio,
                   std::vector<Option>& all) const;
  [[nodiscard]] double bound_of(const std::vector<Option>& all) const;
  void add_interval(const std::vector<Option>& all, CountModel& count) const;

  const Design& design_;
  const Search& search_;
  Column ranks_;
  std::vector<Known> known_;
  std::vector<Point> probes_; ///< Beyond the runs, where formulas that agree on them may part.
  mutable std::mutex mutex_;
  mutable std::map<Indices, Dictionary> dictionaries_;
};

} // namespace pm
