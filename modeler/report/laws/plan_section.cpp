#include "core/names.hpp"
#include "queries/labels.hpp"
#include "report/laws/sections.hpp"
#include "report/text_layout.hpp"
#include "report/trust_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm {
namespace {

using Fit = MemoryForecast::Fit;
using Obstacle = PlanRow::Obstacle;
using Style = PlotSeries::Style;
using Amount = std::optional<Interval> PlanRow::*;

constexpr std::size_t most_losses = 5;
/// Smaller losses are not named.
constexpr double least_loss = 0.005;

std::string share_text(double share, Rounding rounding = Rounding::nearest) {
  if (!std::isfinite(share))
    return "unbounded";
  const bool is_small = share < 0.0995;
  return fmt::format("{:.{}f}%", rounded_to_step(100 * share, is_small ? 0.1 : 1, rounding),
                     is_small ? 1 : 0);
}

std::string count_text(double count, Rounding rounding) {
  return std::isfinite(count) ? fmt::format("{:.3g}", rounded_to_digits(count, 3, rounding))
                              : "unbounded";
}

std::string name_of(const Plan& plan, std::size_t row) {
  return fmt::format("{}={:.0f}", plan.parameter, plan.rows[row].value);
}

std::string ranks_text(double ranks) {
  return fmt::format("{} rank{}", ranks, ranks == 1 ? "" : "s");
}

bool has(const Plan& plan, Amount amount) {
  return std::any_of(plan.rows.begin(), plan.rows.end(),
                     [&](const PlanRow& row) { return (row.*amount).has_value(); });
}

/// A table with a line for each row of a plan, built a column at a time.
class RowTable {
public:
  explicit RowTable(const Plan& plan) : plan_(plan), lines_(plan.rows.size() + 1) {
    add(plan.parameter, [](const PlanRow& row) { return fmt::format("{:.0f}", row.value); });
  }

  /// Leaves out a column that is empty.
  template <typename Cell>
  void add(const std::string& title, const Cell& cell) {
    std::vector<std::string> cells;
    for (const PlanRow& row : plan_.rows)
      cells.push_back(cell(row));
    if (std::all_of(cells.begin(), cells.end(), [](const auto& text) { return text.empty(); }))
      return;
    lines_.front().push_back(title);
    for (std::size_t i = 0; i < cells.size(); ++i)
      lines_[i + 1].push_back(cells[i]);
  }

  /// The values, and beside them the bounds that read differently.
  void add(const std::string& title, Amount amount, const NumberText& text) {
    add(title, [&](const PlanRow& row) {
      return row.*amount ? text((row.*amount)->value, Rounding::nearest) : "";
    });
    add("", [&](const PlanRow& row) {
      const std::optional<Interval>& own = row.*amount;
      if (!own || !shows_width(*own, text))
        return std::string();
      return std::isfinite(own->high) ? fmt::format("({})", bounds_text(*own, text))
                                      : fmt::format("({} or more)", text(own->low, Rounding::down));
    });
  }

  [[nodiscard]] const std::vector<std::vector<std::string>>& lines() const { return lines_; }

private:
  const Plan& plan_;
  std::vector<std::vector<std::string>> lines_;
};

std::string goal_text(const Plan& plan) {
  const PlanGoal& goal = plan.goal;
  std::vector<std::string> parts;
  if (goal.deadline)
    parts.push_back("a deadline of " + seconds_text(*goal.deadline));
  if (goal.budget)
    parts.push_back(fmt::format("a budget of {} core hours", number_text(*goal.budget)));
  if (goal.efficiency)
    parts.push_back(fmt::format("an efficiency of {:.3g}%", 100 * *goal.efficiency));
  return fmt::format("{}", fmt::join(parts, " and "));
}

std::string cost_text(const Plan& plan, const PlanRow& row) {
  if (!row.time)
    return fmt::format("{} {} on the busiest rank", interval_text(*row.work, count_text),
                       plan.work_metric);
  return fmt::format("{} and {} core hours", interval_text(*row.time, seconds_text),
                     interval_text(*row.core_hours, number_text));
}

std::string obstacle_text(const PlanRow& row) {
  constexpr std::array words{"",         "no model",    "out of memory",
                             "too slow", "over budget", "inefficient"};
  return words.at(static_cast<std::size_t>(row.obstacle));
}

std::string choice_text(const Plan& plan) {
  const PlanRow& row = plan.rows[plan.focus];
  const bool is_strong = plan.scaling == Scaling::strong;
  const std::string name = name_of(plan, plan.focus);
  const char* extreme = !is_strong ? "largest" : row.time ? "fastest" : "lightest";
  if (plan.lacks_times())
    return fmt::format("The {} is {}, with {}.", extreme, name, cost_text(plan, row));
  if (!plan.best)
    return fmt::format("No row meets {}. The {} is {}, with {}; it is {}.", goal_text(plan),
                       extreme, name, cost_text(plan, row), obstacle_text(row));
  if (plan.rows.size() == 1 && !plan.goal.deadline && !plan.goal.budget)
    return fmt::format("A run takes {}.", cost_text(plan, row));
  std::string text = fmt::format(
      "{} is the {} that {} {}: {}.", name, is_strong && plan.goal.deadline ? "cheapest" : extreme,
      row.is_sure ? "meets" : "may meet", goal_text(plan), cost_text(plan, row));
  if (!row.is_sure)
    text += " Its intervals reach beyond that.";
  if (plan.hopeful)
    text +=
        fmt::format(" {} may do too, {}.", name_of(plan, *plan.hopeful),
                    row.is_sure ? "but its intervals reach beyond that" : "with the same doubt");
  return text;
}

std::string basis_text(const Plan& plan) {
  std::vector<std::string> sentences;
  if (plan.basis == Plan::Basis::counts)
    sentences.push_back(fmt::format(
        "There are no times, so the busiest rank's {} stand for them{}.", plan.work_metric,
        plan.work_metric == metric::blocks ? "; they leave out messages and caches" : ""));
  if (plan.basis == Plan::Basis::scaled_times)
    sentences.push_back(
        fmt::format("The time on {} is carried over by the ratio of the busiest rank's blocks.",
                    ranks_text(plan.timed_ranks)));
  if (plan.node.cores > 0 && plan.basis != Plan::Basis::counts)
    sentences.push_back(
        fmt::format("Core hours pay for whole nodes of {} cores.", plan.node.cores));
  if (plan.rows.size() > 1)
    sentences.push_back(fmt::format("Efficiency is against {}.", name_of(plan, plan.baseline)));
  sentences.emplace_back("Brackets hold 95% intervals.");
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::string remark_of(const Plan& plan, const PlanRow& row) {
  if (plan.best && &row == &plan.rows[*plan.best])
    return "best";
  if (row.slower_than)
    return (plan.basis == Plan::Basis::times ? "slower than " : "more work than ") +
           name_of(plan, *row.slower_than);
  return obstacle_text(row);
}

Plot plot_of(const Plan& plan, const std::string& title, Amount amount, double factor) {
  PlotSeries line{"Predicted", Style::line};
  PlotSeries low{"", Style::dashed};
  PlotSeries high{"95% interval", Style::band};
  for (const PlanRow& row : plan.rows)
    if (const std::optional<Interval>& own = row.*amount) {
      line.points.push_back({row.value, factor * own->value});
      if (own->low > 0 && std::isfinite(own->high)) {
        low.points.push_back({row.value, factor * own->low});
        high.points.push_back({row.value, factor * own->high});
      }
    }
  Plot plot{title, {plan.parameter}, {title}, {line}};
  if (low.points.size() > 1)
    plot.series.insert(plot.series.end(), {low, high});
  return plot;
}

std::string title_of(const Plan& plan) {
  std::vector<std::string> values;
  for (const auto& [name, value] : plan.held)
    values.push_back(fmt::format("{}={}", name, value));
  for (const auto& [name, formula] : plan.formulas)
    values.push_back(fmt::format("{}={}", name, formula));
  const char* kind = plan.scaling == Scaling::strong ? " for strong scaling" : " for weak scaling";
  return fmt::format("Plan{}{}{}", plan.rows.size() > 1 ? kind : "", values.empty() ? "" : " at ",
                     fmt::join(values, ","));
}

ReportSection cost_section(const ExperimentModels& models, const Plan& plan) {
  ReportSection section{title_of(plan), {choice_text(plan), basis_text(plan)}};
  if (plan.trust.is_far())
    section.paragraphs.push_back(
        (plan.rows.size() > 1 ? "For " + name_of(plan, plan.trusted_row) + ": " : "") +
        trust_text(models, plan.trust, "").at(plan.trust.cannot_tell() ? 3 : 1));
  if (std::any_of(plan.rows.begin(), plan.rows.end(),
                  [](const PlanRow& row) { return row.obstacle == Obstacle::no_model; }))
    section.paragraphs.emplace_back("Where there is no model, the formulas break down, as when "
                                    "there are more ranks than cells.");
  RowTable table(plan);
  table.add("Nodes", [](const PlanRow& row) {
    return row.size.nodes > 0 ? fmt::format("{:.0f}", row.size.nodes) : "";
  });
  table.add("Time", &PlanRow::time, seconds_text);
  table.add("Core hours", &PlanRow::core_hours, number_text);
  if (plan.basis == Plan::Basis::counts)
    table.add("Work", &PlanRow::work, count_text);
  if (plan.rows.size() > 1) {
    table.add("Efficiency", &PlanRow::efficiency, share_text);
    table.add("", [&](const PlanRow& row) { return remark_of(plan, row); });
    section.plots.push_back(plan.basis == Plan::Basis::counts
                                ? plot_of(plan, "Work of the busiest rank", &PlanRow::work, 1)
                                : plot_of(plan, "Core hours", &PlanRow::core_hours, 1));
    section.plots.push_back(plot_of(plan, "Efficiency (%)", &PlanRow::efficiency, 100));
    section.plots.back().y.logarithmic = false;
  }
  section.table = table.lines();
  return section;
}

ReportSection demand_section(const Plan& plan) {
  const bool has_nodes = has(plan, &PlanRow::node_memory);
  ReportSection section{"Work, messages and memory"};
  if (has_nodes)
    section.paragraphs.push_back(fmt::format(
        "A node holds up to {}{}.", ranks_text(plan.rows.back().size.ranks_a_node),
        plan.node.memory > 0 ? fmt::format(" and {}{}", bytes_text(plan.node.memory),
                                           plan.is_node_named ? "" : ", as that of the runs does")
                             : ""));
  if (plan.basis == Plan::Basis::scaled_times)
    section.paragraphs.emplace_back("Blocks and bytes are those of the counted problem.");
  RowTable table(plan);
  if (plan.basis != Plan::Basis::counts)
    table.add("Blocks a rank", &PlanRow::work, count_text);
  table.add("MPI a rank",
            [](const PlanRow& row) { return row.bytes ? memory_text(row.bytes->value) : ""; });
  if (has_nodes)
    table.add("Memory a node", &PlanRow::node_memory, memory_text);
  else
    table.add("Memory a rank", &PlanRow::rank_memory, memory_text);
  table.add("", [](const PlanRow& row) {
    return row.fit == Fit::no ? "does not fit" : row.fit == Fit::perhaps ? "may not fit" : "";
  });
  if (table.lines().front().size() > 1)
    section.table = table.lines();
  return section;
}

std::string cause_text(const Plan& plan, Loss::Cause cause) {
  if (cause == Loss::Cause::work)
    return plan.scaling == Scaling::strong ? "work that does not divide" : "work that grows";
  constexpr std::array words{"messages and waiting", "other MPI calls", "", "dearer blocks",
                             "uncounted time"};
  return words.at(static_cast<std::size_t>(cause));
}

ReportSection limit_section(const ExperimentModels& models, const Plan& plan) {
  const std::vector<std::string> labels = call_path_labels(models.experiment);
  const std::string cost = plan.basis == Plan::Basis::times ? "time" : "work";
  ReportSection section{plan.rows.size() > 1
                            ? "What limits it at " + name_of(plan, plan.limited_row)
                            : "What limits it"};
  std::vector<std::string> causes;
  for (std::size_t i = 0; i < Loss::causes; ++i)
    if (plan.lost_by_cause.at(i) >= least_loss)
      causes.push_back(fmt::format("{} to {}", share_text(plan.lost_by_cause.at(i)),
                                   cause_text(plan, static_cast<Loss::Cause>(i))));
  if (!causes.empty())
    section.paragraphs.push_back(fmt::format("Against ideal scaling from {}, the {} loses {}.",
                                             name_of(plan, plan.baseline), cost,
                                             fmt::join(causes, ", and ")));
  section.paragraphs.push_back(fmt::format("The dearest call path is {}, with {} of the {}.",
                                           labels[plan.dearest.call_path],
                                           share_text(plan.dearest.share), cost));
  section.table.push_back({"Lost", "Share", "To", "Call path"});
  for (std::size_t i = 0; i < std::min(most_losses, plan.losses.size()); ++i) {
    const Loss& loss = plan.losses[i];
    section.table.push_back({share_text(loss.lost), share_text(loss.share),
                             cause_text(plan, loss.cause), labels[loss.call_path]});
  }
  if (plan.losses.empty())
    section.table.clear();
  return section;
}

} // namespace

Sections sections_of(const ExperimentModels& models, const Plan& plan) {
  Sections sections{cost_section(models, plan)};
  if (ReportSection demands = demand_section(plan); !demands.table.empty())
    sections.push_back(std::move(demands));
  if (models.call_paths.size() > 1)
    sections.push_back(limit_section(models, plan));
  return sections;
}

} // namespace pm
