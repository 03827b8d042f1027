#include "core/metrics.hpp"
#include "report/explanation.hpp"
#include "report/listing.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {
namespace {

constexpr std::size_t most_rivals = 5;
constexpr std::size_t text_width = 92;

class Explainer {
public:
  Explainer(std::ostream& out, const ExperimentModels& models, Point target)
      : out_(out), experiment_(models.experiment), target_(std::move(target)),
        write_(experiment_.parameters, Notation::readable) {}

  void explain(const CallPath& path, const MetricModel& model) {
    const CountModel& count = *model.count;
    std::vector<Expression> iterations;
    count.formula().collect(Expression::Kind::iterations, iterations);
    write_.name_iterations(iterations);
    const Interval interval = model.fitted.predict(target_);
    out_ << fmt::format("\n  {}: {}\n", metric_label(path, model.metric),
                        exactness_text(experiment_.parameters, model));
    say(formula_text(write_, experiment_, model));
    for (const Expression& factor : iterations)
      say(fmt::format(
          "{} = {}, the trips of the loop at {}, which {}", write_(factor),
          write_(factor.as_atom()->arguments[0]), short_location(factor.as_atom()->name),
          count.is_assumed ? "ends on data or was assumed" : "ends on data; --assume sets them"));
    say(reason(count));
    if (interval.low < interval.high)
      say(fmt::format("At the target it is {:.4g}, between {:.4g} and {:.4g}.", interval.value,
                      rounded_to_digits(interval.low, 4, Rounding::down),
                      rounded_to_digits(interval.high, 4, Rounding::up)));
    if (count.rivals.size() > 1)
      write_rivals(count);
  }

private:
  void say(const std::string& text) {
    for (const std::string& line : wrap(text, text_width))
      out_ << "    " << line << '\n';
  }

  [[nodiscard]] std::string place(std::uint32_t point) const {
    return point_text(experiment_.parameters, experiment_.points[point]);
  }

  /// The run that speaks most against a formula.
  [[nodiscard]] std::string worst_miss(const CountModel& count, const Expression& formula) const {
    const Column weights = relative_weights(count.values);
    std::size_t worst = 0;
    double largest = 0;
    for (std::size_t i = 0; i < count.points.size(); ++i)
      if (const double miss =
              std::abs(formula(experiment_.points[count.points[i]]) - count.values[i]) * weights[i];
          miss > largest) {
        largest = miss;
        worst = i;
      }
    if (largest < 1e-10)
      return "meets every count";
    return fmt::format("gives {:.6g} for {:.6g} at {}",
                       formula(experiment_.points[count.points[worst]]), count.values[worst],
                       place(count.points[worst]));
  }

  [[nodiscard]] std::string reason(const CountModel& count) const {
    if (count.rivals.empty())
      return "It is the sum of the call path's counters.";
    const Rival& chosen = count.rivals.front();
    const std::string base = chosen.base.empty() ? "" : ", as a multiple of " + chosen.base;
    if (chosen.source == Source::assumption)
      return "Its trips per entry were assumed.";
    if (chosen.source == Source::compiler)
      return fmt::format("The compiler gave its form{}, and the counts bear it out.", base);
    return fmt::format(
        "It has the best score{}, and {}.{}{}", base, worst_miss(count, chosen.formula),
        count.rivals.size() == 1 ? " No other formula comes near." : "",
        count.is_unsteady ? " It follows timing, so it is no term of the prior." : "");
  }

  void write_rivals(const CountModel& count) {
    TextTable table("lrlrf");
    table.add({"  ", "Score", "Source", "At target", "Formula"});
    for (std::size_t i = 0; i < std::min(count.rivals.size(), most_rivals); ++i) {
      const Rival& rival = count.rivals[i];
      table.add({"", fmt::format("{:.1f}", rival.score), source_name(rival.source),
                 fmt::format("{:.4g}", rival.formula(target_)), write_(rival.formula)});
      table.add({"", "", "", "", "  " + worst_miss(count, rival.formula)});
    }
    table.write(out_);
    if (count.exactness == Exactness::unchecked)
      say("A run at which these differ would settle it; 'pm-model advise' picks one.");
  }

  std::ostream& out_;
  const Experiment& experiment_;
  Point target_;
  ExpressionWriter write_;
};

} // namespace

void write_explanation(std::ostream& out, const ExperimentModels& models,
                       const std::vector<std::size_t>& call_paths, const Point& target,
                       std::size_t top) {
  out << fmt::format("The target is {}. A score is the length of a formula and of what it leaves\n"
                     "unexplained; one more makes it e times less likely.\n",
                     point_text(models.experiment.parameters, target));
  Explainer explainer(out, models, target);
  const std::vector<std::string> labels = call_path_labels(models.experiment);
  for (const std::size_t index : call_paths) {
    const CallPath& path = models.experiment.call_paths[index];
    write_paragraphs(out << '\n', {with_place(labels[index], place_of(models.experiment, index))});
    std::vector<const MetricModel*> counts;
    for (const MetricModel& model : models.call_paths[index].metrics)
      if (model.count && !model.count->rivals.empty() && !model.fitted.model.is_zero())
        counts.push_back(&model);
    // The loops are explained by the calls, so those come first.
    const auto order = [&](const MetricModel* model) {
      return std::pair(!metric::is_counter(model->metric), model->fitted.model(target));
    };
    std::stable_sort(counts.begin(), counts.end(),
                     [&](const auto* a, const auto* b) { return order(a) > order(b); });
    const std::size_t shown = top == 0 ? counts.size() : std::min(top, counts.size());
    for (std::size_t i = 0; i < shown; ++i)
      explainer.explain(path, *counts[i]);
    if (shown < counts.size())
      out << fmt::format("\n  {} smaller counts are not shown; --top 0 shows all.\n",
                         counts.size() - shown);
    if (counts.empty())
      out << "\n  It has no count with a formula, so its times chose its terms.\n";
  }
}

} // namespace pm
