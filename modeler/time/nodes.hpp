#pragma once

#include "time/prior.hpp"

namespace pm {

/// How the runs of an experiment whose ranks vary lie on nodes.
class Nodes {
public:
  /// Nothing unless the number of ranks is a parameter.
  static std::optional<Nodes> of(const Experiment& experiment);

  /// The parameter that is the number of ranks.
  [[nodiscard]] std::size_t ranks() const { return ranks_; }
  /// What a run occupies: its ranks, or its cores where the threads vary.
  [[nodiscard]] const Expression& load() const { return load_; }
  /// The load that fills a node, where the input tells.
  [[nodiscard]] std::optional<double> capacity() const { return capacity_; }

  /// The loads at which a cost may stop rising, given the timed points; the likeliest first.
  [[nodiscard]] Column saturations(const Design& timed) const;
  /// The others that a rank competes with, which are no more from `saturation` on.
  [[nodiscard]] Expression competitors(double saturation) const;

  /// Widens a cost of computation for a node that is fuller than in any timed run.
  void allow_for_filling(const Design& timed, FittedModel& time) const;
  /// Widens the cost of a collective for more nodes than any timed run had.
  void allow_for_more_nodes(const Design& timed, FittedModel& time) const;
  /// Where no timed run left its node, adds what a usual network would cost beyond one, and returns
  /// true.
  bool add_network(const Design& timed, const Prior& prior, FittedModel& time) const;

private:
  [[nodiscard]] double fullest(const Design& timed) const;

  std::size_t ranks_ = 0;
  Expression load_;
  std::optional<double> capacity_;
};

} // namespace pm
