#pragma once

#include "pipeline/experiment_models.hpp"

namespace pm {

/// How much of one call path runs inside some of its loops. What is started from several sites is
/// shared among them by how often each is passed.
class ShareInside {
public:
  /// `calls` is the share of the call path's own calls that already lies inside.
  ShareInside(const ExperimentModels& models, std::size_t call_path,
              const std::set<std::string>& loops, const Expression& calls);

  /// Of a callee or a counter that is started from these sites.
  Expression of_sites(const std::vector<std::string>& sites);
  /// Of each counter that has any, and under "" of the calls.
  std::map<std::string, Expression> of_counters();

private:
  Expression of_site(const std::string& site);
  [[nodiscard]] Expression passes(const std::string& site) const;

  const CallPath& path_;
  const CallPathModels& models_;
  bool has_loops_;
  std::map<std::string, Expression> known_;
};

/// What the calls of a call path, under "", and each of its counters add to a metric by the prior;
/// without a prior, their blocks. The model of the metric is shared among them in these ratios.
std::map<std::string, Expression> weights_of(const ExperimentModels& models, std::size_t call_path,
                                             const MetricModel& model);

/// A factor that formulas for people show as its value at the target.
Expression as_share(const Expression& factor);

} // namespace pm
