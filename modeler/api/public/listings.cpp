// The documents that show models: the listing, the report, and the reasons for formulas.

#include "api/public/laws.hpp"
#include "core/names.hpp"
#include "queries/selection.hpp"
#include "report/explanation.hpp"
#include "report/html/html_report.hpp"
#include "report/text_layout.hpp"
#include "report/trust_text.hpp"

#include <fmt/format.h>

namespace priormodel::documents {
namespace {

using ListingWriter = std::function<void(std::ostream&, const pm::Listing&)>;

/// An answer and its bottlenecks should fit one screen.
constexpr std::size_t rows_of_an_answer = 10;
constexpr std::size_t explained_counts = 8;
/// Formulas that agree on the runs are compared at this many times their largest values.
constexpr double explained_reach = 8;

ListingWriter writer_of(const Query& query) {
  if (const std::optional<std::string> name = query.text("print")) {
    if (query.text("format"))
      throw pm::InputError("--format excludes --print");
    const std::vector<std::string>& names = pm::plain_listing_names();
    return [word = names[pm::index_of_choice("print", *name, names)]](
               std::ostream& out, const pm::Listing& rows) { pm::write_plain(out, rows, word); };
  }
  return query.choice<ListingWriter>("format", {{"text", pm::write_text},
                                                {"json", pm::write_json},
                                                {"csv", pm::write_csv},
                                                {"python", pm::write_python},
                                                {"latex", pm::write_latex}});
}

Document list_models(const Source& source, const Query& query) {
  const ListingWriter write = writer_of(query);
  const std::string format =
      query.text("print") ? "" : pm::lower_case(query.text("format").value_or("text"));
  const bool holds_remarks = format == "text" || format == "json";
  const Machines machines(source, query);
  if (machines.wanted && !holds_remarks)
    throw pm::InputError("--machine works with the formats text and json");
  const bool predicts = query.text("at").has_value();
  const std::size_t for_people = predicts ? rows_of_an_answer : default_rows;
  pm::ListingOptions wanted{grouping_of(query),
                            {},
                            query.text("select").value_or(""),
                            query.top().value_or(format == "text" ? for_people : 0),
                            query.is_on("loops"),
                            source.origin()};

  const Models fitted = source.models(predicts);
  const pm::ExperimentModels& models = models_in(fitted);
  wanted.targets = targets_of(query, models);
  const pm::Listing rows = pm::make_listing(models, std::move(wanted));
  Document document = written([&](std::ostream& out) {
    if (machines.wanted)
      write_with_machine(out, rows, format == "json", source, machines);
    else
      write(out, rows);
  });
  document.remark = written([&](std::ostream& out) {
                      for (const pm::Forecast& forecast : rows.forecasts)
                        if (forecast.cannot_tell() && !holds_remarks)
                          pm::write_paragraphs(out, trust_text(models, forecast, source.origin()));
                    }).text;
  return document;
}

Document make_report(const Source& source, const Query& query) {
  const Machines machines(source, query);
  const Models fitted = source.models();
  const pm::ExperimentModels& models = models_in(fitted);
  pm::HtmlReport page;
  page.title = query.text("title").value_or("");
  if (page.title.empty())
    page.title = source.name();
  page.input = source.origin();
  const std::optional<pm::Point> target = target_of(query, models);
  page.target = target ? *target : pm::default_target(models);
  page.classic = pm::classic_counterparts(models, source.settings().model);
  page.sections = law_sections(models, source, machines, {page.target});
  return written([&](std::ostream& out) { pm::write_html_report(out, models, page); });
}

Document explain_counts(Source& source, const Query& query) {
  const std::size_t top = query.top().value_or(explained_counts);
  source.settings().model.method = pm::Method::prior;
  const Models fitted = source.models(query.text("at").has_value());
  const pm::ExperimentModels& models = models_in(fitted);
  const std::optional<pm::Point> given = target_of(query, models);
  pm::Point beyond = models.largest_point;
  for (double& value : beyond)
    value *= explained_reach;
  const pm::Point target = given.value_or(beyond);

  std::vector<std::size_t> paths = pm::select_call_paths(models, "", target, false);
  if (const std::string name = query.text("name").value_or(""); name.empty()) {
    paths.resize(1);
  } else {
    const std::vector<bool> matches = pm::match_name(models.experiment, name);
    paths.erase(std::remove_if(paths.begin(), paths.end(), [&](auto i) { return !matches[i]; }),
                paths.end());
  }
  return written([&](std::ostream& out) {
    if (given)
      if (const pm::Trust trust = pm::trust_at(models, target); trust.cannot_tell()) {
        pm::write_paragraphs(out, pm::trust_text(models, trust, source.origin()));
        out << '\n';
      }
    pm::write_explanation(out, models, paths, target, top);
  });
}

} // namespace

Document listing(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener,
                {"at", "select", "top", "by", "inclusive", "loops", "format", "print", "machine",
                 "measured-on", "cores-per-rank"},
                list_models);
}

Document report(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener,
                {"at", "title", "machine", "measured-on", "cores-per-rank"}, make_report);
}

Document explain(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener, {"name", "at", "top"}, explain_counts);
}

Document dear_loops(const Input& input, const Options& options, const Listener& listener) {
  return answer(input, options, listener, {"at"}, [](const Source& source, const Query& query) {
    const std::string target = query.required("at");
    const Models fitted = source.models(false);
    const pm::ExperimentModels& models = models_in(fitted);
    return written([&](std::ostream& out) {
      for (const pm::DearLoop& loop : pm::dear_loops(models, pm::parse_target(models, target)))
        out << loop.counter.substr(pm::metric::counter_prefix.size())
            << (loop.from_call > 1 ? fmt::format("@{:.0f}", loop.from_call) : "") << '\n';
    });
  });
}

} // namespace priormodel::documents
