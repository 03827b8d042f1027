#pragma once

#include "time/cost_kinds.hpp"
#include "time/cost_share.hpp"

namespace pm {

/// The model of a time, or of any other noisy metric.
struct TimeModel {
  FittedModel fitted;
  NormalForm growth;             ///< The leading terms.
  std::vector<Expression> prior; ///< Empty when the terms came from the times alone.
  bool is_guessed = true;        ///< Whether its growth rests on anything but exact counts.
  double noise = 0;              ///< Relative scatter of the undisturbed runs around the model.
  double disturbed_runs = 0;     ///< How many runs the fit set aside.
  CostKind kind = CostKind::plain;
  CostCurve curve; ///< As the explanation's.
  /// What explains the times better than the prior, or nearly as well, and is not the model.
  std::optional<CostKind> suspected;
  double prior_error = 0;       ///< Typical relative error of the prior alone.
  bool is_undetermined = false; ///< The timed points leave some coefficient open.
  std::vector<CostShare> shares;

  [[nodiscard]] bool exceeds_prior() const { return kind > CostKind::uneven && !prior.empty(); }
};

struct TimeOptions {
  bool with_rivals = false;
  bool may_search = true; ///< Whether terms searched on the times may enter a prediction.
  std::set<std::size_t> idle_parameters; ///< Those that a cost per visit cannot depend on.
  double usual_cost = 0; ///< Of one nominal unit of this kind of prior, in the whole program.
  const Nodes* nodes = nullptr; ///< Null where nothing is assumed about the ranks.
  bool is_oversubscribed =
      false; ///< Such times are no evidence against a prior, nor of any term in the ranks.
  std::vector<PriorPart> lags;
  bool exceeds_counts = false;          ///< Times were taken beyond the runs that gave the counts.
  const Footprint* footprint = nullptr; ///< Null where costs do not follow it.
};

/// The model that an explanation gives, with its noise and lack of fit.
TimeModel summarise(Explanation chosen, const Observations& times);

/// Terms from the prior, coefficients from the times. `design` holds all the experiment's points.
TimeModel fit_prior(const Design& design, const Observations& times, const Prior& prior,
                    const TimeOptions& options);

/// Terms and coefficients from the values alone; nothing when there are too few points.
std::optional<TimeModel> fit_alone(const Chooser& choose, const Observations& values,
                                   const TimeOptions& options);

} // namespace pm
