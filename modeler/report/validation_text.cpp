#include "core/expression_writer.hpp"
#include "core/metrics.hpp"
#include "report/listing.hpp"
#include "report/text_layout.hpp"
#include "report/trust_text.hpp"
#include "report/validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <utility>

namespace pm {
namespace {

/// A miss must not be rounded to 0.0%, nor a wild one fill the line.
std::string share_text(double share) {
  if (share == 0)
    return "0%";
  if (std::isinf(share))
    return "inf";
  const bool is_extreme = share < 1e-3 || share >= 1e3;
  return is_extreme ? fmt::format("{:.2g}%", 100 * share) : percent_text(share);
}

std::string error_text(double error) {
  return (error > 0 ? "+" : error < 0 ? "-" : "") + share_text(std::abs(error));
}

std::string part_text(std::size_t part, std::size_t all) {
  return all == 0 ? "-" : fmt::format("{} of {}", part, all);
}

std::vector<std::string> outcome_cells(const Validation& validation, const std::string& metric,
                                       const Outcome& outcome) {
  const Interval& predicted = outcome.predicted;
  return {metric::is_counter(metric) ? "loop" : metric,
          point_text(validation.parameters, validation.points[outcome.point]),
          amount_text(outcome.measured, metric),
          amount_text(predicted.value, metric),
          predicted.low == predicted.high ? "-" : bounds_text(predicted, amounts_of(metric)),
          error_text(outcome.error()),
          outcome.held() ? "yes" : "no"};
}

/// An interval over tenfold holds nearly anything, so that it held must not pass for success.
void write_open_total(std::ostream& out, const Validation& validation) {
  for (const MetricValidation& metric : validation.metrics)
    for (const Outcome& total : metric.totals)
      if ((metric.is_noisy || metric.metric == metric::blocks) && is_too_wide(total.predicted)) {
        const std::string what =
            fmt::format("the whole program's {} at {}", metric.metric,
                        point_text(validation.parameters, validation.points[total.point]));
        const std::string bounds = bounds_text(total.predicted, amounts_of(metric.metric));
        write_paragraphs(out, {cannot_tell_text(what, bounds),
                               "So wide an interval holds nearly anything. The run there, which "
                               "was left out, and others on the way to it should settle it.",
                               ""});
        return;
      }
}

void write_heading(std::ostream& out, const ValidationReport& report) {
  const Validation& validation = report.validation;
  std::vector<std::string> values;
  for (const auto& [name, value] : report.largest)
    values.push_back(point_text({name}, {value}));
  out << fmt::format("Modelled {} configurations and predicted {} more", validation.training_points,
                     validation.points.size())
      << (values.empty() ? "" : fmt::format(": those with {}", fmt::join(values, " or ")))
      << ".\n\n";
}

void write_summary(std::ostream& out, const Validation& validation) {
  TextTable totals("llrrrrl");
  totals.add({"Total", "Worst at", "Measured", "Predicted", "Interval", "Error", "Held"});
  TextTable claims("lrrrrr");
  claims.add(
      {"Call paths", "Weighted error", "Exact missed", "Intervals held", "No model", "Polling"});
  for (const MetricValidation& metric : validation.metrics) {
    totals.add(outcome_cells(validation, metric.metric, metric.worst_total()));
    claims.add({metric.metric, share_text(metric.weighted_error),
                part_text(metric.exact_missed, metric.exact),
                part_text(metric.approximate_held, metric.approximate),
                std::to_string(metric.unmodelled), std::to_string(metric.polling)});
  }
  totals.write(out);
  out << '\n';
  claims.write(out);
}

std::string claim_text(const PathValidation& path) {
  if (path.is_exact_miss())
    return "EXACT, MISSED";
  if (path.claim == Claim::none)
    return "no model";
  if (path.claim == Claim::polling)
    return "polling";
  return path.model->exactness ? exactness_name(*path.model->exactness) : "fitted";
}

std::string place_text(const PathValidation& path) {
  if (!metric::is_counter(path.metric))
    return "";
  return path.location.empty() ? path.metric : short_location(path.location);
}

void write_paths(std::ostream& out, const ValidationReport& report) {
  std::vector<std::string_view> names;
  for (const PathValidation& path : report.validation.paths)
    names.emplace_back(path.call_path);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  const std::vector<std::string> labels = call_path_labels(names);
  TextTable table("llrrrrw");
  table.add({"Metric", "Worst at", "Measured", "Predicted", "Interval", "Error", "Held"});
  std::size_t wrong = 0;
  for (const PathValidation& path : report.validation.paths) {
    if (path.worst().meets())
      continue;
    if (++wrong > report.top && report.top > 0)
      continue;
    std::vector<std::string> cells = outcome_cells(report.validation, path.metric, path.worst());
    const auto name = std::lower_bound(names.begin(), names.end(), path.call_path);
    table.add(
        {std::exchange(cells.front(), ""),
         with_place(labels[name - names.begin()], place_text(path)) + ": " + claim_text(path)});
    table.add(std::move(cells));
  }
  out << '\n';
  if (wrong > 0)
    table.write(out);
  if (report.top > 0 && wrong > report.top)
    out << fmt::format("{} more with errors; --top 0 shows all.\n", wrong - report.top);
  const std::size_t all = report.validation.paths.size();
  out << fmt::format("{} of {} models predicted every left-out value without error.\n", all - wrong,
                     all);
}

} // namespace

void write_validation_text(std::ostream& out, const ValidationReport& report) {
  write_open_total(out, report.validation);
  write_heading(out, report);
  write_summary(out, report.validation);
  write_paths(out, report);
  for (const MetricValidation& metric : report.validation.metrics)
    if (metric.is_noisy)
      out << fmt::format("Measured {} is noisy, and intervals bound its noise-free value, so a "
                         "good model can miss it.\n",
                         metric.metric);
}

} // namespace pm
