// The documents that judge a program: against bounds, and against its earlier version.

#include "report/findings.hpp"

#include "api/public/source.hpp"
#include "io/input_file.hpp"

#include <algorithm>

namespace priormodel::documents {
namespace {

Document check_bounds(Source& source, const Query& query) {
  const auto write = query.wants_json() ? pm::write_verdicts_json : pm::write_verdicts_text;
  const bool is_strict = query.is_on("strict");
  pm::io::InputFile file(query.required("expect"));
  std::vector<std::string> lines;
  while (const auto line = file.next_line())
    lines.emplace_back(*line);
  source.settings().model.method = pm::Method::prior;
  const Models fitted = source.models(false);
  const pm::ExperimentModels& models = models_in(fitted);
  const std::vector<pm::Expectation> bounds = pm::parse_expectations(file.name(), lines, models);
  const std::vector<pm::Verdict> verdicts = pm::check_expectations(file.name(), bounds, models);
  Document document = written([&](std::ostream& out) { write(out, models, verdicts, is_strict); });
  document.passed = std::none_of(verdicts.begin(), verdicts.end(),
                                 [&](const pm::Verdict& each) { return each.fails(is_strict); });
  return document;
}

Document compare_versions(const Source& first, const Source& second, const Query& query) {
  const bool as_json = query.wants_json();
  const std::size_t top = query.top().value_or(as_json ? 0 : default_rows);
  const Models older = first.models();
  const Models newer = second.models();
  const pm::ExperimentModels& before = models_in(older);
  const pm::ExperimentModels& after = models_in(newer);
  for (const auto& [name, value] : after.experiment.parameters.fixed())
    for (const auto& [old_name, old_value] : before.experiment.parameters.fixed())
      if (name == old_name && value != old_value)
        first.warn({name + " differs between the experiments, which may explain changes"});
  const pm::Comparison comparison =
      pm::compare(before, after, target_of(query, after).value_or(after.largest_point));
  const pm::ComparedInputs inputs{{{before, first.origin()}, {after, second.origin()}}};
  return written([&](std::ostream& out) {
    (as_json ? pm::write_comparison_json : pm::write_comparison_text)(out, comparison, inputs, top);
  });
}

} // namespace

Document check(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener, {"expect", "strict", "format"}, check_bounds);
}

Document compare(const Input& before, const Input& after, const Options& options,
                 const Listener& listener) {
  return answer(before, options, listener, {"at", "top", "format"},
                [&](Source& first, const Query& query) {
                  Source second(after, query.of_input(), listener);
                  first.follow(second);
                  second.follow(first);
                  return compare_versions(first, second, query);
                });
}

} // namespace priormodel::documents
