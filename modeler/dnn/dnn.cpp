// The DNN modeler, after Ritter et al., "Noise-Resilient Empirical Performance Modeling with Deep
// Neural Networks" (IPDPS 2021). A network reads the values along each parameter and names its
// likeliest factors. Cross-validation then picks among their sums and products.

#include "dnn/dnn.hpp"

#include "classic/shortlist.hpp"
#include "core/input_error.hpp"
#include "dnn/factor_classifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>

namespace pm {
namespace {

constexpr std::size_t proposals = 3;

/// Series of about the same noise share a network: these are the steps from 0.5 % to 32 %.
double rounded_noise(double noise) {
  constexpr double least = 0.005;
  constexpr double step = 4;
  constexpr double most_steps = 3;
  const double steps = std::round(std::log(std::max(noise / least, 1.0)) / std::log(step));
  return least * std::pow(step, std::fmin(steps, most_steps));
}

/// Trains each classifier when it is first asked for. Safe to use from several threads.
class Classifiers {
public:
  const FactorClassifier& get(const Column& levels, double noise) {
    std::unique_lock lock(mutex_);
    Slot& slot = slots_[{levels, noise}];
    lock.unlock();
    std::call_once(slot.trained,
                   [&] { slot.classifier = std::make_unique<FactorClassifier>(levels, noise); });
    return *slot.classifier;
  }

private:
  struct Slot {
    std::once_flag trained;
    std::unique_ptr<FactorClassifier> classifier;
  };

  std::mutex mutex_;
  std::map<std::pair<Column, double>, Slot> slots_;
};

bool has_lines(const Design& design) {
  return std::all_of(design.axes().begin(), design.axes().end(), [](const Axis& axis) {
    return !axis.lines.empty() && axis.lines.front().size() >= least_levels;
  });
}

/// Without repetitions, only the residuals of a good fit show the noise. Those of disturbed runs
/// count, since the network will see these runs too.
double residual_noise(const Design& design, const Observations& values) {
  const CostFit fit = fit_classic(design, values, false).fit;
  Column residuals = values.means();
  for (std::size_t i = 0; i < residuals.size(); ++i)
    residuals[i] = (residuals[i] - fit.fitted[i]) / fit.cleaned.scales[i];
  return std::max(fit.noise.scatter,
                  std::sqrt(dot(residuals, residuals) / static_cast<double>(residuals.size())));
}

/// The values along one parameter.
struct Line {
  Column levels;
  Column values;
  double runs = 0; ///< Behind each value.
};

/// The longest line and those parallel to it, scaled alike and added up. If each is a + b * f, so
/// is the sum, with less noise.
Line summed_line(const Design& design, const Axis& axis, const PointEstimates& points) {
  const Column positions = design.column([&](const Point& at) { return at[axis.parameter]; });
  Line sum{pick(positions, axis.lines.front()), Column(axis.lines.front().size())};
  for (const Indices& line : axis.lines) {
    const Column values = pick(points.values, line);
    const double size = std::sqrt(dot(values, values));
    if (size == 0 || pick(positions, line) != sum.levels)
      continue;
    for (std::size_t i = 0; i < values.size(); ++i)
      sum.values[i] += values[i] / size;
    sum.runs += mean(pick(points.runs, line));
  }
  return sum;
}

/// One factor for each axis, each as a term of its own.
using Factors = std::vector<TermCode>;

/// The likeliest factors, and those with up to two replaced by other proposals. All combinations
/// would be thousands for many parameters.
std::vector<Factors> combinations(const std::vector<Factors>& proposed) {
  constexpr int most_replaced = 2;
  std::vector<std::pair<Factors, int>> partial(1);
  for (const Factors& of_axis : proposed) {
    std::vector<std::pair<Factors, int>> longer;
    for (const auto& [factors, replaced] : partial)
      for (std::size_t i = 0; i < (replaced < most_replaced ? of_axis.size() : 1); ++i)
        longer.emplace_back(factors, replaced + (i > 0 ? 1 : 0)).first.push_back(of_axis[i]);
    partial = std::move(longer);
  }
  std::vector<Factors> all;
  all.reserve(partial.size());
  for (auto& entry : partial)
    all.push_back(std::move(entry.first));
  return all;
}

/// The sum of the factors, their product, and the forms in which one of them stands apart.
void add_hypotheses(const Factors& factors, std::vector<Hypothesis>& all) {
  const auto add = [&](Factors terms) {
    terms.erase(std::remove(terms.begin(), terms.end(), 0), terms.end());
    if (terms.size() >= Hypothesis::capacity)
      return;
    Hypothesis hypothesis;
    for (const TermCode term : terms)
      hypothesis = hypothesis.with(term);
    all.push_back(hypothesis);
    all.push_back(hypothesis.with(0));
  };
  const TermCode product = std::accumulate(factors.begin(), factors.end(), TermCode{0});
  add(factors);
  add({product});
  for (const TermCode apart : factors) {
    const TermCode others = product - apart;
    for (const Factors& terms :
         {Factors{apart}, {others}, {others, apart}, {product, apart}, {product, others}})
      add(terms);
  }
}

} // namespace

std::optional<TimeModel> fit_dnn(const Design& design, const Observations& values,
                                 bool with_rivals) {
  if (has_enough_levels(design) && !has_lines(design))
    throw InputError(fmt::format("the dnn method needs, for each parameter, {} runs that differ in "
                                 "that parameter alone; add such runs, or use the classic method",
                                 least_levels));
  const Design& measured = design.subset(values.points);
  if (values.size() < least_levels || !has_lines(measured))
    return std::nullopt;

  Classifiers& classifiers = *design.shared([] { return std::make_unique<Classifiers>(); });
  const PointEstimates points = estimate_points(values);
  const double noise = points.scatter > 0 ? points.scatter : residual_noise(measured, values);
  std::vector<Factors> proposed;
  for (const Axis& axis : measured.axes()) {
    const Line line = summed_line(measured, axis, points);
    const FactorClassifier& classifier =
        classifiers.get(line.levels, rounded_noise(noise / std::sqrt(std::max(line.runs, 1.0))));
    Factors factors;
    for (const std::size_t entry : classifier.likeliest(line.values, proposals))
      factors.push_back(TermCode{entry} << (8 * proposed.size()));
    proposed.push_back(std::move(factors));
  }

  std::vector<Hypothesis> shortlist;
  for (const Factors& factors : combinations(proposed))
    add_hypotheses(factors, shortlist);
  return summarise({CostKind::searched, fit_among(shortlist, measured, values, with_rivals), {}},
                   values);
}

} // namespace pm
