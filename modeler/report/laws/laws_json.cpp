#include "report/json_values.hpp"
#include "report/laws/sections.hpp"

namespace pm {
namespace {

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// Sets `name`, `name_low` and `name_high`. What is infinite or unknown is written as null.
void put(Json& object, const std::string& name, const std::optional<Interval>& interval) {
  object[name] = interval ? Json(interval->value) : Json();
  object[name + "_low"] = interval ? Json(interval->low) : Json();
  object[name + "_high"] = interval ? Json(interval->high) : Json();
}

Json configuration(const ExperimentModels& models, const Point& at, bool is_predicted) {
  return {{"at", point_json(models.experiment.parameters, at)}, {"predicted", is_predicted}};
}

const std::string& name_of(const ExperimentModels& models, std::size_t call_path) {
  return models.experiment.call_paths[call_path].name;
}

std::string finish(Json& object, const ExperimentModels& models,
                   const std::vector<std::string>& own_warnings, const DoubtText& doubts) {
  object["cannot_tell"] = !doubts.empty();
  object["doubts"] = doubts;
  std::vector<std::string> warnings = models.experiment.warnings;
  warnings.insert(warnings.end(), own_warnings.begin(), own_warnings.end());
  object["warnings"] = warnings;
  return json_text(object, 1);
}

Json roofline_point(const ExperimentModels& models, const Machine& machine,
                    const RooflinePoint& point) {
  Json entry = configuration(models, point.at, point.is_predicted);
  entry["flops"] = point.needs.flops;
  entry["memory_bytes"] = point.asked_bytes;
  entry["traffic_bytes"] = point.needs.bytes;
  entry["time"] = point.seconds;
  entry["intensity"] = point.needs.intensity();
  put(entry, "achieved", point.achieved);
  entry["bound"] = point.bound;
  entry["roof"] = point.is_compute_bound() ? "compute" : machine.memory[point.level].name;
  entry["peak"] = point.peak;
  for (std::size_t level = 0; level < machine.memory.size(); ++level)
    entry["bandwidths"][machine.memory[level].name] = point.bandwidths[level];
  return entry;
}

Json time_budget(const ExperimentModels& models, const WholeProgram& program,
                 const TimeBudget& budget) {
  Json entry = configuration(models, budget.at, budget.is_predicted);
  put(entry, "time", budget.total);
  entry["computation"] = budget.computation;
  entry["communication"] = budget.communication;
  entry["overlap"] = budget.overlap;
  entry["waiting"] = budget.waiting;
  entry["other_mpi"] = budget.other_mpi;
  entry[budget.is_predicted ? "fitted_time" : "measured_time"] = budget.reference;
  if (program.measured_on != nullptr)
    entry["speedup"] = budget.on_origin / budget.total.value;
  Json paths = Json::array();
  for (const auto& [path, seconds, hidden] : budget.paths)
    paths.push_back({{"callpath", name_of(models, path.call_path)},
                     {"calls", path.calls},
                     {"message_bytes", path.traffic.message_bytes},
                     {"partners", path.partners},
                     {"time", seconds},
                     {"overlap", hidden}});
  entry["callpaths"] = std::move(paths);
  return entry;
}

Json network_fit(const ExperimentModels& models, const NetworkFit& fit) {
  Json entry{{"callpath", fit.call_path ? Json(name_of(models, *fit.call_path)) : Json()},
             {"message_bytes", fit.message_bytes}};
  put(entry, "latency", fit.latency);
  put(entry, "bandwidth", fit.bandwidth);
  entry["machine_latency"] = fit.machine_latency;
  entry["machine_bandwidth"] = fit.machine_bandwidth;
  entry["measured_time"] = fit.measured_seconds;
  entry["loggp_time"] = fit.loggp_seconds;
  entry["mismatch"] = fit.is_mismatch();
  return entry;
}

Json plan_row(const ExperimentModels& models, const Plan& plan, const PlanRow& row) {
  constexpr std::array obstacles{"", "no_model", "memory", "deadline", "budget", "efficiency"};
  constexpr std::array fits{"unknown", "yes", "perhaps", "no"};
  const auto if_known = [](double value) { return value > 0 ? Json(value) : Json(); };
  Json entry = configuration(models, row.at, !row.is_measured);
  entry["ranks"] = row.size.ranks;
  entry["threads"] = row.size.threads;
  entry["nodes"] = if_known(row.size.nodes);
  entry["ranks_per_node"] = if_known(row.size.ranks_a_node);
  entry["paid_cores"] = row.size.paid_cores;
  put(entry, "time", row.time);
  put(entry, "core_hours", row.core_hours);
  put(entry, "efficiency", row.efficiency);
  put(entry, "work", row.work);
  put(entry, "bytes", row.bytes);
  put(entry, "rank_memory", row.rank_memory);
  put(entry, "node_memory", row.node_memory);
  entry["fits"] = fits.at(static_cast<std::size_t>(row.fit));
  entry["cannot_tell"] = !row.cost() || is_too_wide(*row.cost());
  entry["slower_than"] = row.slower_than ? Json(plan.rows[*row.slower_than].value) : Json();
  entry["obstacle"] = row.obstacle == PlanRow::Obstacle::none
                          ? Json()
                          : Json(obstacles.at(static_cast<std::size_t>(row.obstacle)));
  entry["sure"] = row.is_sure;
  return entry;
}

Json plan_limits(const ExperimentModels& models, const Plan& plan) {
  constexpr std::array causes{"communication", "other_mpi", "work", "block_cost", "unknown"};
  const auto loss_json = [&](const Loss& loss) {
    return Json{{"callpath", name_of(models, loss.call_path)},
                {"share", loss.share},
                {"lost", loss.lost},
                {"cause", causes.at(static_cast<std::size_t>(loss.cause))}};
  };
  Json limits{{"at", point_json(models.experiment.parameters, plan.rows[plan.limited_row].at)},
              {"dearest", loss_json(plan.dearest)},
              {"losses", Json::array()}};
  for (const Loss& loss : plan.losses)
    limits["losses"].push_back(loss_json(loss));
  for (std::size_t i = 0; i < Loss::causes; ++i)
    limits["lost_by_cause"][causes.at(i)] = plan.lost_by_cause.at(i);
  return limits;
}

} // namespace

std::string json_of(const ExperimentModels& models, const Plan& plan, const DoubtText& doubts) {
  constexpr std::array bases{"times", "counts", "scaled_times"};
  const auto row_json = [&](std::optional<std::size_t> row) {
    return row ? plan_row(models, plan, plan.rows[*row]) : Json();
  };
  Json object{{"parameter", plan.parameter},
              {"scaling", plan.scaling == Scaling::strong ? "strong" : "weak"},
              {"basis", bases.at(static_cast<std::size_t>(plan.basis))},
              {"work_metric", plan.work_metric.empty() ? Json() : Json(plan.work_metric)},
              {"where", plan.held},
              {"formulas", plan.formulas},
              {"deadline", or_null(plan.goal.deadline)},
              {"budget", or_null(plan.goal.budget)},
              {"least_efficiency", or_null(plan.goal.efficiency)},
              {"points", Json::array()},
              {"best", row_json(plan.best)},
              {"hopeful", row_json(plan.hopeful)},
              {"limits", plan_limits(models, plan)}};
  for (std::size_t row = 0; row < plan.rows.size(); ++row)
    object["points"].push_back(row_json(row));
  return finish(object, models, plan.warnings, doubts);
}

std::string json_of(const ExperimentModels& models, const Roofline& roofline,
                    const DoubtText& doubts) {
  Json kernels = Json::array();
  for (const RooflineKernel& kernel : roofline.kernels) {
    Json points = Json::array();
    for (const RooflinePoint& point : kernel.points)
      points.push_back(roofline_point(models, roofline.machine, point));
    kernels.push_back({{"callpath", name_of(models, kernel.call_path)}, {"points", points}});
  }
  Json object{{"machine", roofline.machine.file},
              {"cores_per_rank", roofline.cores_per_rank},
              {"kernels", kernels}};
  return finish(object, models, roofline.warnings, doubts);
}

std::string json_of(const ExperimentModels& models, const Speedup& speedup,
                    const DoubtText& doubts) {
  const ScalingLaw& law = speedup.law;
  const bool is_strong = law.scaling == Scaling::strong;
  Json object{{"scaling", is_strong ? "strong" : "weak"}};
  put(object, "serial_fraction", law.serial_fraction);
  put(object, "apparent_serial_fraction",
      law.apparent_serial_fraction.value_or(law.serial_fraction));
  object["metric"] = speedup.is_by_blocks ? metric::blocks : models.cost_metric;
  put(object, "speedup_limit", is_strong ? std::optional(law.limit()) : std::nullopt);
  object["time_on_one_rank"] = law.time_on_one;
  object["best_ranks"] = or_null(law.best_ranks());
  object["overhead"] = law.overhead > 0
                           ? Json{{"coefficient", law.overhead},
                                  {"factors", shape_json({speedup.ranks_name},
                                                         Monomial::of(0, law.overhead_growth))}}
                           : Json();
  object["largest_error"] = law.error;
  object["ranks_parameter"] = speedup.ranks_name;
  object["where"] = Json::object();
  for (const auto& [name, value] : speedup.held)
    object["where"][name] = value;
  const double serial = law.serial_fraction.value;
  for (const SpeedupPoint& point : speedup.points)
    object["points"].push_back(
        {{"ranks", point.ranks},
         {"predicted", point.is_predicted},
         {"time", point.seconds},
         {"law_time", law.time(point.ranks)},
         {"speedup", point.speedup},
         {"efficiency", point.speedup / point.ranks},
         {"scaled_speedup", is_strong ? serial + (1 - serial) * point.ranks : point.speedup}});
  object["serial_parts"] = Json::array();
  for (const SerialPart& part : speedup.parts)
    object["serial_parts"].push_back({{"callpath", name_of(models, part.call_path)},
                                      {"share", part.share},
                                      {"serial_time", part.serial_seconds},
                                      {"overhead_time", part.overhead_seconds}});
  object["slowed_parts"] = Json::array();
  for (const SlowedPart& part : speedup.slowed)
    object["slowed_parts"].push_back({{"callpath", name_of(models, part.call_path)},
                                      {"factor", part.factor},
                                      {"time", part.seconds}});
  return finish(object, models, speedup.warnings, doubts);
}

std::string json_of(const ExperimentModels& models, const WholeProgram& program,
                    const DoubtText& doubts) {
  Json object{
      {"machine", program.machine.file},
      {"measured_on", program.measured_on != nullptr ? Json(program.measured_on->file) : Json()},
      {"points", Json::array()},
      {"network", Json::array()}};
  for (const TimeBudget& budget : program.budgets)
    object["points"].push_back(time_budget(models, program, budget));
  for (const NetworkFit& fit : program.network)
    object["network"].push_back(network_fit(models, fit));
  return finish(object, models, program.warnings, doubts);
}

void append_member(std::string& object, const std::string& name, const std::string& value) {
  object.insert(object.find_last_not_of(" \n", object.rfind('}') - 1) + 1,
                ",\n" + json_text(name) + ": " + value);
}

} // namespace pm
