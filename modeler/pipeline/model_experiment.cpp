#include "pipeline/model_experiment.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "counts/conversions.hpp"
#include "counts/decomposition.hpp"
#include "counts/experiment_counts.hpp"
#include "dnn/dnn.hpp"
#include "pipeline/diagnostics.hpp"
#include "pipeline/memory.hpp"
#include "pipeline/preparation.hpp"
#include "pipeline/probing.hpp"
#include "pipeline/usable_times.hpp"
#include "pipeline/warnings.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

/// One call path on its way to its models.
struct PathState {
  PathCounts counts;
  std::optional<Prior> prior;
};

/// A call that only posts a transfer returns without the other ranks.
bool is_wait(const CallPath& path) {
  return path.cost_row() != nullptr && path.mpi->phase != MpiOperation::Phase::post;
}

MetricModel count_result(const std::string& metric, std::shared_ptr<const CountModel> count) {
  MetricModel model{metric, Basis::counts, *count->fitted, count->growth, count->exactness};
  model.variation = count->variation;
  model.is_guessed = !count->meets();
  model.is_unsteady = count->is_unsteady;
  model.is_assumed = count->is_assumed;
  model.count = std::move(count);
  return model;
}

MetricModel time_result(const std::string& metric, const TimeModel& time) {
  MetricModel model{metric, time.prior.empty() ? Basis::classic : Basis::prior, time.fitted,
                    time.growth};
  model.prior = time.prior;
  model.is_guessed = time.is_guessed;
  model.noise = time.noise;
  model.exceeds_prior = time.exceeds_prior();
  model.shares = time.shares;
  return model;
}

class Modeler {
public:
  Modeler(ExperimentModels& models, const ModelOptions& options)
      : models_(models), experiment_(models.experiment), options_(options),
        design_(experiment_.points),
        counter_(experiment_, design_, names_of(experiment_), options.counts),
        priors_(experiment_, counter_.chooser()), states_(experiment_.call_paths.size()),
        counted_(design_.size()) {

    models_.call_paths.resize(states_.size());
    total_costs_.resize(design_.size());
    for (const CallPath& path : experiment_.call_paths)
      if (const Series* costs = path.find(models_.cost_metric)) {
        const Observations medians = Observations::of(*costs, Measure::median);
        for (std::size_t i = 0; i < medians.size(); ++i)
          total_costs_[medians.points[i]] += medians.repetitions[i].front();
      }
    for (const CallPath& path : experiment_.call_paths)
      if (const Series* visits = path.find(metric::visits))
        for (const Sample& sample : *visits)
          counted_[sample.point] = true;
    Indices counted;
    for (std::uint32_t i = 0; i < counted_.size(); ++i)
      if (counted_[i])
        counted.push_back(i);
    if (!counted.empty() && counted.size() < counted_.size())
      counted_corner_ = design_.subset(counted).range().high;
  }

  void run() {
    warn_about_design(design_, models_.experiment);
    if (!uses_counts(options_.method) && !options_.assumptions.empty())
      throw InputError(
          "trips can only be assumed where counts give the terms, not with the classic method");
    if (uses_counts(options_.method)) {
      std::vector<PathCounts> counts = counter_.model_call_paths(options_.assumptions);
      for_each_path([&](std::size_t i) {
        states_[i].prior = priors_(experiment_.call_paths[i], counts[i]);
        states_[i].counts = std::move(counts[i]);
      });
      require_priors();
      find_usual_costs();
      model_lags();
      model_memory();
    }
    for_each_path([&](std::size_t i) { model_metrics(i); });
  }

private:
  template <typename Work>
  void for_each_path(const Work& work) const {
    tbb::parallel_for(std::size_t{0}, states_.size(), work);
  }

  /// Memory comes before times, whose costs follow the footprint.
  void model_memory() {
    std::vector<const CountModel*> shares;
    for (const PathState& state : states_)
      if (const CountModel* share = find_count(state.counts, metric::heap_bytes))
        shares.push_back(share);
    if (auto heap = model_heap(experiment_, counter_.chooser(), shares)) {
      resident_prior_ = priors_.resident(*heap);
      models_.heap =
          count_result(metric::heap_bytes, std::make_shared<const CountModel>(*std::move(heap)));
      models_.heap->quality =
          quality_of(models_.heap->fitted.model, experiment_.points,
                     summed_medians(experiment_, metric::heap_bytes, 0, states_.size()));
      add_common_leeway(*models_.heap);
    }
    std::optional<MetricModel> resident;
    Column sizes;
    for (const CallPath& path : experiment_.call_paths)
      if (const Series* series = path.find(metric::peak_rss); series != nullptr && !resident) {
        CallPathModels ignored;
        resident = model_noisy(path, {}, metric::peak_rss, *series, ignored);
      }
    models_.footprint = footprint_of(models_, resident ? &*resident : nullptr);
    for (const CallPath& path : experiment_.call_paths)
      if (const Series* series = path.find(metric::time);
          series != nullptr && models_.footprint && !path.parent)
        for (const std::uint32_t point : times_of(*series, true).observations.points)
          sizes.push_back(models_.footprint->size()(experiment_.points[point]));
    if (sizes.empty())
      models_.footprint.reset();
    else
      models_.timed_sizes = {quantile(sizes, 0), quantile(sizes, 1)};
  }

  void add_common_leeway(MetricModel& model) const {
    if (unmeasured_)
      model.fitted.leeways.push_back({log2(*unmeasured_) * std::log(2.0)});
  }

  void require_priors() const {
    if (options_.method == Method::prior &&
        std::all_of(states_.begin(), states_.end(),
                    [](const PathState& state) { return state.counts.empty(); }))
      throw InputError(options_.source,
                       "--method prior needs counts (blocks, bytes or visits), and there are "
                       "none; use --method classic, or declare a metric noise-free");
  }

  [[nodiscard]] Times times_of(const Series& series, bool has_prior) const {
    return usable_times(experiment_, design_, series, has_prior, options_);
  }

  /// The causes for which an MPI call may find another rank late.
  void model_lags() {
    const auto is_timed_wait = [](const CallPath& path) {
      return is_wait(path) && path.find(metric::time) != nullptr;
    };
    if (std::none_of(experiment_.call_paths.begin(), experiment_.call_paths.end(), is_timed_wait))
      return;
    if (const auto gap = counter_.model_imbalance())
      imbalance_ = priors_.part_of(*gap);
    if (const auto work = counter_.model_work())
      work_ = priors_.part_of(*work);
  }

  [[nodiscard]] std::vector<PriorPart> lags_of(const CallPath& path) const {
    std::vector<PriorPart> lags;
    if (imbalance_)
      lags.push_back(*imbalance_);
    if (work_ && nodes_ && path.cost_row()->rounds != CostRow::Rounds::one) {
      // A collective waits for the slowest of all ranks, and a maximum of p draws grows so.
      const Expression slowest = pow(log2(max(1, Expression::parameter(nodes_->ranks()))), 0.5);
      lags.push_back(
          product(*work_, {PriorPart::Role::overhead, {slowest}, design_.column(slowest)}));
    } else if (work_) {
      lags.push_back(*work_);
    }
    return lags;
  }

  /// The cost of a block, and of a message, that most of the program's work has. It anchors the
  /// costs that a call path's own times leave open, and keeps the fit free of any unit of time.
  void find_usual_costs() {
    std::map<std::pair<std::string, PriorKind>, std::vector<std::pair<double, double>>> ratios;
    for (std::size_t i = 0; i < states_.size(); ++i) {
      const std::optional<Prior>& prior = states_[i].prior;
      const Column nominal = prior ? prior->nominal_total() : Column{};
      for (const auto& [metric, series] : experiment_.call_paths[i].metrics) {
        if (!prior || experiment_.metric(metric).is_count())
          continue;
        const Observations times = times_of(series, true).observations;
        const double units = times.size() > 0 ? mean(pick(nominal, times.points)) : 0;
        if (units > 0 && mean(times.medians()) > 0)
          ratios[{metric, prior->kind}].emplace_back(mean(times.medians()) / units,
                                                     std::sqrt(units));
      }
    }
    for (auto& [key, values] : ratios)
      usual_costs_[key] = weighted_quantile(std::move(values), 0.5);
  }

  [[nodiscard]] std::set<std::size_t> parameters_but_ranks() const {
    std::set<std::size_t> others;
    for (std::size_t i = 0; i < experiment_.parameters.size(); ++i)
      if (i != experiment_.parameters.ranks())
        others.insert(i);
    return others;
  }

  [[nodiscard]] const Prior* prior_for(const PathState& state, const std::string& metric) const {
    if (metric == metric::peak_rss && resident_prior_)
      return &*resident_prior_;
    if (!state.prior || !Metric::of(metric).may_have_prior())
      return nullptr;
    return metric == models_.cost_metric || !state.prior->visits ? &*state.prior : nullptr;
  }

  /// The time of a few calls that do next to nothing follows the state of the caches. That is
  /// bounded, so a power searched on it would grow into a bottleneck that does not exist.
  [[nodiscard]] bool is_negligible(const Observations& times) const {
    const double share = std::min(0.01, 0.1 / static_cast<double>(states_.size()));
    return mean(times.medians()) < share * mean(pick(total_costs_, times.points));
  }

  [[nodiscard]] bool exceeds_counts(const Observations& times) const {
    if (!counted_corner_)
      return false;
    const Point& timed = design_.subset(times.points).range().high;
    return !std::equal(timed.begin(), timed.end(), counted_corner_->begin(), std::less_equal<>());
  }

  [[nodiscard]] bool is_time(const std::string& metric) const {
    return metric == models_.cost_metric && !experiment_.metric(metric).is_count();
  }

  [[nodiscard]] bool follows_footprint(const CallPath& path, const std::string& metric) const {
    return metric == metric::time && models_.footprint && !path.mpi;
  }

  [[nodiscard]] TimeOptions options_for(const CallPath& path, const std::string& metric,
                                        const Prior* prior, const Times& times) const {
    TimeOptions options{options_.for_predictions};
    if (!uses_counts(options_.method))
      return options;
    options.is_oversubscribed = times.are_oversubscribed;
    options.nodes = nodes_ && is_time(metric) ? &*nodes_ : nullptr;

    if (prior == nullptr)
      return options;
    const auto usual = usual_costs_.find({metric, prior->kind});
    options.exceeds_counts = exceeds_counts(times.observations);
    options.may_search = metric != models_.cost_metric || !is_negligible(times.observations);
    options.usual_cost = usual == usual_costs_.end() ? 0 : usual->second;
    if (is_wait(path))
      options.lags = lags_of(path);
    options.footprint = follows_footprint(path, metric) ? &*models_.footprint : nullptr;
    // Starting MPI or asking for a rank knows nothing of the problem.
    if ((experiment_.parameters.ranks() || !path.spreads.empty()) && path.mpi &&
        path.mpi->is_management)
      options.idle_parameters = parameters_but_ranks();
    return options;
  }

  /// Allows for fuller nodes, more nodes or a network than the timed runs had.
  void allow_for_nodes(const CallPath& path, const Prior* prior, const Design& timed,
                       FittedModel& time, CallPathModels& result) const {
    if (!path.mpi)
      nodes_->allow_for_filling(timed, time);
    if (prior == nullptr || !is_wait(path))
      return;
    if (path.cost_row()->rounds != CostRow::Rounds::one)
      nodes_->allow_for_more_nodes(timed, time);
    if (nodes_->add_network(timed, *prior, time))
      result.diagnostics.push_back(
          {"network_assumed", "No timed run left its node, so a usual network is assumed beyond "
                              "one. Time a run on two nodes."});
  }

  std::optional<MetricModel> model_noisy(const CallPath& path, const PathState& state,
                                         const std::string& metric, const Series& series,
                                         CallPathModels& result) const {
    const bool is_cost = metric == models_.cost_metric;
    const bool is_signed =
        std::any_of(series.begin(), series.end(), [](const Sample& s) { return s.value < 0; });
    const Prior* prior = is_signed && !is_cost ? nullptr : prior_for(state, metric);
    Times times =
        times_of(prior != nullptr ? where_visited(path, series) : series, prior != nullptr);
    // A collective's prior has costs of its own inside a node.
    if (nodes_ && uses_counts(options_.method) && is_wait(path) &&
        (prior == nullptr || path.cost_row()->rounds == CostRow::Rounds::one))
      prefer_several_nodes(*nodes_, design_, prior != nullptr, times.observations);
    // Subtracting children from an inclusive time can leave a little less than nothing.
    if (is_signed && (metric == metric::time || prior != nullptr)) {
      for (Column& values : times.observations.repetitions)
        for (double& value : values)
          value = std::max(value, 0.0);
      result.diagnostics.push_back({"negative_time", "Negative times were taken as 0."});
    }
    if (times.observations.size() == 0)
      return std::nullopt;

    const TimeOptions options = options_for(path, metric, prior, times);
    std::optional<TimeModel> time;
    if (prior != nullptr)
      time = fit_prior(design_, times.observations, *prior, options);
    else if (options_.method == Method::dnn && !experiment_.metric(metric).is_count())
      time = fit_dnn(design_, times.observations, options.with_rivals);
    else
      time = fit_alone(counter_.chooser(), times.observations, options);
    if (!time)
      return std::nullopt;
    if (is_cost)
      diagnose_time(experiment_, path, *time, times.observations, result);
    if (is_cost && times.are_oversubscribed)
      result.diagnostics.push_back({"oversubscribed",
                                    "Fitted to times of runs with more ranks than cores, which say "
                                    "little about a real machine."});
    MetricModel model = time_result(metric, *time);
    model.is_assumed = prior != nullptr && prior->is_assumed;
    model.quality = quality_of(model.fitted.model, experiment_.points, times.observations);
    if (metric == metric::peak_rss && model.exceeds_prior && models_.heap)
      keep_up_with_heap(models_.heap->fitted.model,
                        design_.subset(times.observations.points).range().high, model.fitted);
    if (follows_footprint(path, metric))
      bound_by_footprint(models_, path, state.counts, times.observations.points, model);
    if (options.nodes != nullptr)
      allow_for_nodes(path, prior, design_.subset(times.observations.points), model.fitted, result);
    return model;
  }

  void model_metrics(std::size_t i) {
    const PathState state = std::move(states_[i]);
    const CallPath& path = experiment_.call_paths[i];
    CallPathModels& result = models_.call_paths[i];
    std::vector<std::string> unmodelled;
    for (const auto& [metric, series] : path.metrics) {
      std::optional<MetricModel> model;
      if (const CountModel* count = find_count(state.counts, metric)) {
        model = count_result(metric, state.counts.at(metric));
        if (is_exact(count->exactness))
          model->quality.points = count->points.size();
        else
          model->quality =
              quality_of(model->fitted.model, experiment_.points, Observations::of(series));
      } else if (!uses_counts(options_.method) && metric::is_counter(metric)) {
        continue;
      } else if (!uses_counts(options_.method) || !experiment_.metric(metric).is_count()) {
        model = model_noisy(path, state, metric, series, result);
      }
      if (model)
        result.metrics.push_back(*std::move(model));
      else if (!metric::is_counter(metric))
        unmodelled.push_back(metric);
    }
    for (MetricModel& model : result.metrics)
      add_common_leeway(model);
    if (models_.cost_metric == metric::time && !path.spreads.empty() &&
        path.find(metric::time) == nullptr)
      result.diagnostics.push_back(
          {"not_timed", "It ran only in runs without times, so predictions of time lack it."});
    if (!unmodelled.empty())
      result.diagnostics.push_back(
          {"too_few_points",
           fmt::format("No model of {}: too few points; each parameter needs {} values.",
                       fmt::join(unmodelled, ", "), least_levels)});
    diagnose_counts(state.counts, state.prior ? &*state.prior : nullptr, result);
    diagnose_coverage(experiment_, path, counted_, result);
    diagnose_threads(experiment_, state.counts, result);
  }

  ExperimentModels& models_;
  const Experiment& experiment_;
  const ModelOptions& options_;
  Design design_;
  CountModeler counter_;
  PriorBuilder priors_;
  std::vector<PathState> states_;
  std::vector<bool> counted_;
  std::optional<Point> counted_corner_; ///< The largest counted values, if some points lack counts.
  Column total_costs_;                  ///< Of all call paths, at each point.

  std::map<std::pair<std::string, PriorKind>, double> usual_costs_;
  std::optional<Nodes> nodes_ = Nodes::of(experiment_);
  std::optional<PriorPart> imbalance_;
  std::optional<PriorPart> work_;
  std::optional<Prior> resident_prior_;
  std::optional<Expression> unmeasured_ = distance_from_runs(design_);
};

} // namespace

ExperimentModels model_experiment(Experiment experiment, const ModelOptions& options) {
  ExperimentModels models = prepare(std::move(experiment), options.source, options.ranks_parameter);
  if (uses_counts(options.method))
    derive_conversions(models.experiment);
  Modeler(models, options).run();
  if (uses_counts(options.method))
    apply_probes(models);
  warn_about_gaps(models, options.source);
  warn_about_inclusive_timers(models);
  if (options.oversubscribed == OversubscribedTimes::automatic)
    warn_about_left_out_times(models.experiment);
  models.largest_point = Range::of(models.experiment.points).high;
  return models;
}

} // namespace pm
