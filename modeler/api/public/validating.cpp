// Predictions of runs that the models have not seen, as tables and as a document.

#include "api/public/source.hpp"
#include "queries/holdout.hpp"
#include "report/validation.hpp"

#include <array>

namespace priormodel {
namespace {

struct Validated {
  Models models; ///< What was found points into them.
  pm::Validation found;
  decltype(pm::Holdout::largest) largest; ///< Empty if the runs came from another input.
};

Validated validate_largest(Source source, pm::ValidationOptions options) {
  pm::Holdout runs = pm::leave_out_largest(source.read(), source.name());
  options.source = source.name();
  source.prefix_warnings("in the runs that remain, ");
  const Models models = source.fit(std::move(runs.training));
  return {models, pm::validate(models_in(models), runs.left_out, options), std::move(runs.largest)};
}

Validated validate_against(const Models& models, Source others, pm::ValidationOptions options) {
  const pm::Parameters& parameters = models_in(models).experiment.parameters;
  std::vector<std::string>& expected = others.settings().reading.expected_parameters;
  expected = parameters.names();
  for (const auto& [name, value] : parameters.fixed())
    expected.push_back(name);
  options.source = others.name();
  return {models, pm::validate(models_in(models), others.read(), options)};
}

Validation tables_of(const pm::Validation& found, const std::vector<std::string>& warnings) {
  const auto table = [&](std::vector<std::string> columns) {
    columns.insert(columns.end(), {"metric", "measured", "value", "low", "high", "error", "held",
                                   "weighted_error"});
    return table_with(found.parameters, columns);
  };
  const auto add = [&](Table& to, std::vector<Table::Cell> row, const auto& of,
                       const pm::Outcome& outcome) {
    const pm::Interval& predicted = outcome.predicted;
    row.insert(row.end(), {cell(of.metric), outcome.measured, predicted.value, predicted.low,
                           predicted.high, outcome.error(), outcome.held(), of.weighted_error});
    add_row(to, found.points[outcome.point], std::move(row));
  };
  Validation result{table({}), table({"name", "location", "claim"})};
  for (const pm::MetricValidation& metric : found.metrics)
    for (const pm::Outcome& outcome : metric.totals)
      add(result.totals, {}, metric, outcome);
  constexpr std::array claims{"exact", "approximate", "polling", "none"};
  for (const pm::PathValidation& path : found.paths)
    for (const pm::Outcome& outcome : path.outcomes)
      add(result.call_paths,
          {cell(path.call_path), cell(path.location),
           cell(claims.at(static_cast<std::size_t>(path.claim)))},
          path, outcome);
  result.totals.notes = warnings;
  return result;
}

} // namespace

Validation validate(const Input& input, const Options& options) {
  return quiet_answer(input, options, {}, [](const Source& source, const Query&, const auto& told) {
    return tables_of(validate_largest(source, {}).found, told);
  });
}

Validation Models::validate(const Input& runs, const Options& options) const {
  return quiet_answer(runs, options, {}, [&](Source& others, const Query&, const auto& told) {
    others.settings().adopt(data_->origin.options);
    return tables_of(validate_against(*this, others, {}).found, told);
  });
}

documents::Document documents::validate(const Input& input, const Options& options,
                                        const Listener& listener) {
  const Query::Names own{"against", "select", "top", "loops", "format"};
  return answer(input, options, listener, own, [](Source& source, const Query& query) {
    const bool as_json = query.wants_json();
    const std::size_t top = query.top().value_or(as_json ? 0 : default_rows);
    pm::ValidationOptions wanted;
    wanted.pattern = query.text("select").value_or("");
    wanted.with_counters = query.is_on("loops");
    std::optional<Source> others;
    if (const std::optional<std::string> against = query.text("against")) {
      others = source.beside(*against);
      others->prefix_warnings("in " + *against + ": ");
      source.follow(*others);
    }
    const Validated result = others ? validate_against(source.models(), *others, wanted)
                                    : validate_largest(source, wanted);
    return written([&](std::ostream& out) {
      (as_json ? pm::write_validation_json
               : pm::write_validation_text)(out, {result.found, result.largest, top});
    });
  });
}

} // namespace priormodel
