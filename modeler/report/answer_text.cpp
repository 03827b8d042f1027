// The part of the text output that comes before the formulas.

#include "report/answer_text.hpp"

#include "core/metrics.hpp"
#include "queries/labels.hpp"
#include "report/forecast_notes.hpp"
#include "report/text_layout.hpp"
#include "report/trust_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <ostream>

namespace pm {
namespace {

std::string bounds_cell(const Interval& cost, const std::string& metric) {
  return shows_width(cost, amounts_of(metric)) ? bounds_text(cost, amounts_of(metric)) : "-";
}

void write_bottlenecks(std::ostream& out, const Listing& listing, const Forecast& forecast,
                       const NumberedNotes& notes) {
  const ExperimentModels& models = listing.models;
  const std::vector<std::string>& parameters = models.experiment.parameters;
  const Grouping grouping = listing.options.grouping;
  const std::set<std::size_t> listed(listing.rows.begin(), listing.rows.end());
  if (std::none_of(forecast.ranking.begin(), forecast.ranking.end(),
                   [&](const Bottleneck& entry) { return listed.count(entry.group) > 0; }))
    return;
  write_paragraphs(out << '\n',
                   {fmt::format("Bottlenecks{}, with their share now, at {}, and then:",
                                grouping.inclusive ? " and all that runs inside them" : "",
                                point_text(parameters, models.largest_point))});
  std::string title = row_name(grouping.by);
  title.front() = static_cast<char>(std::toupper(title.front()));
  TextTable table("rrrlw");
  table.add({"Now", "Then", "Predicted", "95% interval", title});
  Bottleneck rest;
  std::size_t others = 0;
  const auto add = [&](const Bottleneck& entry, const std::string& name) {
    table.add({percent_text(entry.share_now), percent_text(entry.share_then),
               amount_text(entry.cost.value, models.cost_metric),
               bounds_cell(entry.cost, models.cost_metric), name});
  };
  for (const Bottleneck& entry : forecast.ranking) {
    if (listed.count(entry.group) == 0) {
      ++others;
      rest.cost += entry.cost;
      rest.share_now += entry.share_now;
      rest.share_then += entry.share_then;
      continue;
    }
    add(entry, notes.title_of(listing.groups[entry.group]));
    if (entry.overtakes)
      table.add({"", "", "", "",
                 "  overtakes today's dearest at " +
                     rough_point_text(models.experiment, *entry.overtakes)});
  }
  if (others > 0 && !grouping.inclusive)
    add(rest, fmt::format("{} more", others));
  table.write(out << '\n');
}

} // namespace

const char* row_name(GroupBy by) {
  constexpr std::array names{"call path", "function", "loop"};
  return names.at(static_cast<std::size_t>(by));
}

NumberedNotes::NumberedNotes(const Listing& listing)
    : listing_(listing), notes_(notable_notes(listing.models, listing.options.targets)) {
  // The answer has said so.
  const bool is_said = std::any_of(listing.forecasts.begin(), listing.forecasts.end(),
                                   [](const Forecast& each) { return each.is_oversubscribed; });
  const auto is_repeated = [&](const Note& note) {
    return is_said && note.kind == "oversubscribed";
  };
  notes_.erase(std::remove_if(notes_.begin(), notes_.end(), is_repeated), notes_.end());
}

std::string NumberedNotes::title_of(const Group& group) const {
  std::vector<std::size_t> numbers;
  for (std::size_t i = 0; i < notes_.size(); ++i)
    if (const std::vector<std::size_t>& noted = notes_[i].call_paths;
        std::find_first_of(noted.begin(), noted.end(), group.call_paths.begin(),
                           group.call_paths.end()) != noted.end())
      numbers.push_back(i + 1);
  return with_place(group.label, group.place) +
         (numbers.empty() ? "" : fmt::format(" [{}]", fmt::join(numbers, ",")));
}

void NumberedNotes::write(std::ostream& out) const {
  if (notes_.empty())
    return;
  const std::vector<std::string> labels = call_path_labels(listing_.models.experiment);
  TextTable table("lw");
  for (std::size_t i = 0; i < notes_.size(); ++i) {
    const std::vector<std::size_t>& noted = notes_[i].call_paths;
    table.add(
        {fmt::format("[{}]", i + 1),
         fmt::format("{}{}: {}", labels[noted.front()],
                     noted.size() > 1 ? fmt::format(" ({} more alike)", noted.size() - 1) : "",
                     notes_[i].message)});
  }
  table.write(out << '\n');
}

void write_answer(std::ostream& out, const Listing& listing, const Forecast& forecast,
                  const NumberedNotes& notes) {
  std::vector<std::string> lead = trust_text(listing.models, forecast, listing.options.input);
  std::vector<std::string> memory;
  for (const Diagnostic& note : notes_of(listing.models, forecast, listing.options.input))
    if (note.kind == "memory")
      memory.push_back(note.message);
    // Where the runs cannot tell, the lead has named the one thing to run.
    else if (note.kind != "footprint" || !forecast.cannot_tell())
      lead.push_back(note.message);
  if (listing.options.grouping.by == GroupBy::loop && listing.models.cost_metric != metric::blocks)
    lead.push_back(fmt::format(
        "A function's {} is shared among its loops by their counts, not measured for each.",
        listing.models.cost_metric));
  write_paragraphs(out, lead);
  write_bottlenecks(out, listing, forecast, notes);
  if (!memory.empty())
    write_paragraphs(out << '\n', memory);
}

} // namespace pm
