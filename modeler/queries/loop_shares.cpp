// Times are measured for call paths, not for loops. These are the ratios in which a call path's
// cost is shared among its loops, and a callee's among the sites that call it.

#include "queries/loop_shares.hpp"

#include "core/metrics.hpp"
#include "core/simplify.hpp"
#include "queries/grouping.hpp"
#include "time/cost_curve.hpp"

#include <algorithm>

namespace pm {
namespace {

/// No derived value of the user's has a space in its name.
constexpr const char* share_name = "its share";
/// Keeps a quotient of counts that are all 0 finite.
constexpr double least_passes = 1e-9;

} // namespace

Expression as_share(const Expression& factor) {
  return Expression::apply(Expression::Kind::derived, {factor}, share_name);
}

Expression with_factors_at(const Expression& model, const Point& at) {
  if (!model.has(Expression::Kind::derived))
    return model;
  return rewritten(with_costs_at(model, at), [&](const Expression::Atom& atom) {
    return atom.name == share_name ? std::optional<Expression>(atom(at)) : std::nullopt;
  });
}

ShareInside::ShareInside(const ExperimentModels& models, std::size_t call_path,
                         const std::set<std::string>& loops, const Expression& calls)
    : path_(models.experiment.call_paths[call_path]), models_(models.call_paths[call_path]),
      has_loops_(!loops.empty()), known_{{"", calls}} {
  for (const std::string& loop : loops)
    known_[loop] = 1;
}

Expression ShareInside::passes(const std::string& site) const {
  const MetricModel* count = models_.find(site.empty() ? metric::visits : site);
  if (count == nullptr)
    return 0;
  const auto counter = path_.counters.find(site);
  const bool is_loop = counter != path_.counters.end() && counter->second.loop;
  return max(0, count->fitted.model) / (is_loop ? counter->second.loop->weight : 1);
}

Expression ShareInside::of_site(const std::string& site) {
  // Until it is worked out the entry is that of the calls, which ends a circle of sites.
  const auto [entry, is_new] = known_.try_emplace(site, known_.at(""));
  if (const auto counter = path_.counters.find(site); is_new && counter != path_.counters.end())
    entry->second = of_sites(counter->second.sites);
  return entry->second;
}

Expression ShareInside::of_sites(const std::vector<std::string>& sites) {
  if (sites.empty() || !has_loops_)
    return known_.at("");
  Expression first = of_site(sites.front());
  if (std::all_of(sites.begin(), sites.end(),
                  [&](const std::string& site) { return (of_site(site) - first).is_zero(); }))
    return first;
  std::vector<Expression> inside;
  std::vector<Expression> all;
  for (const std::string& site : sites)
    inside.push_back(all.emplace_back(passes(site)) * of_site(site));
  return as_share(sum_of(inside) / max(least_passes, sum_of(all)));
}

std::map<std::string, Expression> ShareInside::of_counters() {
  std::map<std::string, Expression> shares;
  if (!known_.at("").is_zero())
    shares[""] = known_.at("");
  for (const auto& [metric, counter] : path_.counters)
    if (Expression share = of_site(metric); !share.is_zero())
      shares[metric] = std::move(share);
  return shares;
}

std::map<std::string, Expression> weights_of(const ExperimentModels& models, std::size_t call_path,
                                             const MetricModel& model) {
  const CallPathModels& path = models.call_paths[call_path];
  std::map<std::string, Expression> weights{{"", 0}};
  if (model.shares.empty())
    for (const MetricModel& count : path.metrics)
      if (metric::is_counter(count.metric))
        weights[count.metric] = count.fitted.model;
  for (const CostShare& share : model.shares) {
    double blocks = 0;
    for (const std::string& counter : share.counters)
      blocks += path.find(counter)->fitted.model(models.largest_point);
    if (blocks > 0)
      for (const std::string& counter : share.counters)
        weights[counter] +=
            path.find(counter)->fitted.model * (share.seconds(models.largest_point) / blocks);
    else
      weights[""] += share.seconds;
  }
  return weights;
}

} // namespace pm
