#pragma once

#include "counts/choice.hpp"

namespace pm {

enum class PriorKind : std::uint8_t {
  computation,   ///< A cost per block of each loop.
  communication, ///< The operation's row of the cost table.
  per_visit      ///< Only the visits are known; the cost per visit has to be searched.
};

/// Something that has one cost per unit.
struct PriorPart {
  enum class Role : std::uint8_t { overhead, work };

  Role role = Role::overhead;
  Regressor regressor;
  Column values; ///< At every point of the experiment.
  /// The usual cost of a unit relative to other parts of the same kind of prior; 0 if unknown.
  double nominal = 0;
  bool is_guessed = false; ///< Whether the formula only approximates the count.
  NormalForm growth{1};
  std::vector<std::string> counters; ///< The metrics of those that it stands for.
  /// What one unit asks of a network: messages that wait for each other, and bytes.
  double rounds = 0;
  double bytes = 0;
};

/// The terms that a call path's time may have.
struct Prior {
  PriorKind kind = PriorKind::computation;
  std::vector<PriorPart> parts;
  std::optional<CountModel> visits;  ///< For a prior per visit.
  std::vector<std::string> left_out; ///< Counts too irregular to be terms.
  bool is_assumed = false;           ///< The user set the trips of a loop in it.

  /// The blocks of all threads together, where the parts follow the busiest.
  std::optional<PriorPart> all_threads;

  /// The distinct parts as they are shown: without their scale, slowest first, and of an
  /// approximation only the leading terms.
  [[nodiscard]] std::vector<Expression> terms() const;
  [[nodiscard]] NormalForm growth() const;
  /// What the parts would cost at their nominal costs, at every point of the experiment.
  [[nodiscard]] Column nominal_total() const;
};

PriorPart in_role(PriorPart part, PriorPart::Role role, double nominal);
PriorPart product(PriorPart part, const PriorPart& factor);
/// Multiples of one formula cannot be told apart at any scale, so they become one part.
void add_part(Prior& prior, PriorPart part);

/// Builds the priors of one experiment.
class PriorBuilder {
public:
  PriorBuilder(const Experiment& experiment, const Chooser& choose);

  /// Nothing when the call path has no usable count.
  [[nodiscard]] std::optional<Prior> operator()(const CallPath& path,
                                                const PathCounts& counts) const;

  /// A count as a part whose cost is unknown.
  [[nodiscard]] PriorPart part_of(const CountModel& count) const;

  /// Resident memory: a constant, and the share of the heap that is touched.
  [[nodiscard]] Prior resident(const CountModel& heap) const;

private:
  void follow_busiest_thread(const PathCounts& counts, Prior& prior) const;
  void add_communication(const CallPath& path, const PathCounts& counts, Prior& prior) const;
  void add_summed_blocks(const CountModel& blocks, Prior& prior) const;
  void add_computation(const PathCounts& counts, Prior& prior) const;
  [[nodiscard]] PriorPart constant_part() const;
  [[nodiscard]] std::optional<PriorPart> communicator_size(const PathCounts& counts) const;

  const Experiment& experiment_;
  const Chooser& choose_;
  Indices all_points_;
};

} // namespace pm
