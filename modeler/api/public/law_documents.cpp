// The documents that apply one law each.

#include "api/public/laws.hpp"

namespace priormodel::documents {
namespace {

double ranks_of(const pm::ExperimentModels& models, const std::string& target) {
  const std::string& name = models.experiment.parameters[*pm::scaling_parameter(models.experiment)];
  const std::map<std::string, double> values = pm::parse_assignments(target, "--at");
  if (values.size() != 1 || values.count(name) == 0 || values.at(name) < 1)
    throw pm::InputError("--at " + target +
                         ": the law predicts only for a number of ranks or threads, such as " +
                         name + "=1024; --where sets the other parameters");
  return values.at(name);
}

/// Models if there are targets to predict, and else only the runs.
Models models_for_targets(const Source& source, const Query& query) {
  return query.text("at") ? source.models() : source.describe();
}

Document apply_amdahl(Source& source, const Query& query) {
  const bool as_json = query.wants_json();
  pm::SpeedupOptions wanted;
  wanted.pattern = query.text("select").value_or("");
  wanted.scaling = take_scaling(source, query);
  const Models runs = source.describe();
  const pm::ExperimentModels& models = models_in(runs);
  if (pm::scaling_parameter(models.experiment))
    for (const std::string& target : query.all("at"))
      wanted.target_ranks.push_back(ranks_of(models, target));
  return law_document(source, as_json, models,
                      pm::analyse_speedup(readings_of(models, source), wanted));
}

Document apply_roofline(const Source& source, const Query& query) {
  const bool as_json = query.wants_json();
  const Machines machines(source, query);
  const pm::Machine& machine = machines.required();
  pm::RooflineOptions wanted;
  wanted.cores_per_rank = machines.cores_per_rank;
  wanted.level = query.text("level").value_or("");
  wanted.pattern = query.text("select").value_or("");
  wanted.top = query.top().value_or(as_json ? 0 : default_rows);
  const Models fitted = models_for_targets(source, query);
  const pm::ExperimentModels& models = models_in(fitted);
  wanted.targets = targets_of(query, models);
  return law_document(source, as_json, models,
                      pm::place_under_roofs(readings_of(models, source), machine, wanted));
}

Document apply_loggp(const Source& source, const Query& query) {
  const bool as_json = query.wants_json();
  const Machines machines(source, query);
  const pm::Machine& machine = machines.required();
  const Models fitted = models_for_targets(source, query);
  const pm::ExperimentModels& models = models_in(fitted);
  return law_document(source, as_json, models,
                      pm::model_whole_program(readings_of(models, source), machine,
                                              {targets_of(query, models),
                                               machines.origin ? &*machines.origin : nullptr,
                                               machines.cores_per_rank}));
}

} // namespace

Document amdahl(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener, {"at", "format", "select", "scaling"}, apply_amdahl);
}

Document roofline(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener,
                {"at", "format", "machine", "cores-per-rank", "level", "select", "top"},
                apply_roofline);
}

Document loggp(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener,
                {"at", "format", "machine", "measured-on", "cores-per-rank"}, apply_loggp);
}

} // namespace priormodel::documents
