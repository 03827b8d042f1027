#include "queries/expectations.hpp"

#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"
#include "queries/complexity.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {
namespace {

/// A count without an exact formula fails only if it visibly outgrows the bound, by this factor
/// along some line of the measurements, and is this share of the call path's total.
constexpr double visible_excess = 1.25;
constexpr double visible_share = 0.01;

/// `#` starts a comment, except within a name such as `{lambda#1}`.
std::string_view without_comment(std::string_view line) {
  for (std::size_t i = 0; i < line.size(); ++i)
    if (line[i] == '#' &&
        (i == 0 || std::string_view(" \t)").find(line[i - 1]) != std::string_view::npos))
      return trimmed(line.substr(0, i));
  return trimmed(line);
}

Expectation parse_line(std::string_view text, const ExperimentModels& models) {
  // Names hold colons too, so the last one that is followed by O( separates.
  std::size_t colon = text.size();
  std::string_view bound;
  while (bound.empty() && colon > 0 &&
         (colon = text.rfind(':', colon - 1)) != std::string_view::npos)
    if (const std::string_view after = trimmed(text.substr(colon + 1));
        after.find_first_of("Oo") == 0 && trimmed(after.substr(1)).substr(0, 1) == "(")
      bound = trimmed(after.substr(1));
  if (bound.empty() || bound.back() != ')' || trimmed(text.substr(0, colon)).empty())
    throw std::invalid_argument("expected a line such as 'solve: O(n log n)'");

  Expectation expectation;
  std::string_view target = trimmed(text.substr(0, colon));
  if (const std::size_t open = target.rfind('['); target.back() == ']' &&
                                                  open != std::string_view::npos && open > 0 &&
                                                  open + 2 < target.size()) {
    expectation.metric = trimmed(target.substr(open + 1, target.size() - open - 2));
    target = trimmed(target.substr(0, open));
  }
  expectation.target = target;
  expectation.bound_text = trimmed(bound.substr(1, bound.size() - 2));
  std::vector<std::string> constants;
  for (const auto& [name, value] : models.fixed_parameters)
    constants.push_back(name);
  expectation.bound =
      parse_complexity(expectation.bound_text, models.experiment.parameters, constants);
  return expectation;
}

/// `solve` names `solve`, `ns::solve` and `solve<double>(int)`.
bool names_region(std::string_view wanted, std::string_view region) {
  const std::string name = "::" + short_region_name(region);
  const std::string ending = "::" + std::string(trimmed(wanted));
  return trimmed(wanted) == region ||
         (name.size() >= ending.size() && name.substr(name.size() - ending.size()) == ending);
}

std::vector<bool> match(const Experiment& experiment, const std::string& target) {
  if (target.size() > 2 && target.front() == '/' && target.back() == '/')
    return match_call_paths(experiment, target.substr(1, target.size() - 2));
  const std::vector<std::string_view> wanted = split_call_path(target);
  std::vector<bool> matches;
  for (const CallPath& path : experiment.call_paths) {
    const std::vector<std::string_view> regions = split_call_path(path.name);
    matches.push_back(regions.size() >= wanted.size() &&
                      std::equal(wanted.rbegin(), wanted.rend(), regions.rbegin(), names_region));
  }
  return matches;
}

class Judge {
public:
  explicit Judge(const ExperimentModels& models)
      : models_(models), design_(models.experiment.points) {}

  [[nodiscard]] std::optional<Verdict> operator()(const Expectation& expectation,
                                                  std::size_t root) const {
    Verdict verdict{&expectation, root,
                    expectation.metric.empty() ? default_metric(root) : expectation.metric};
    const std::size_t end = verdict.metric == metric::visits ? root + 1 : models_.subtree_end(root);
    std::vector<std::pair<std::size_t, const MetricModel*>> parts;
    double total = 0;
    for (std::size_t i = root; i < end; ++i)
      for (const MetricModel* part : steady_parts(i, verdict.metric)) {
        parts.emplace_back(i, part);
        total += part->fitted.model(models_.largest_point);
      }
    if (parts.empty())
      return std::nullopt;

    NormalForm all;
    for (const auto& [path, part] : parts) {
      const bool is_guess = part->exactness == Exactness::approximate;
      if (is_guess && part->fitted.model(models_.largest_point) < visible_share * total)
        continue;
      verdict.is_exact = verdict.is_exact && is_exact(part->exactness.value());
      for (const Term& term : part->fitted.model.normal_form().leading_terms()) {
        all += Term{1, term.shape};
        if (exceeds(term.shape, expectation.bound) &&
            (!is_guess || visibly_outgrows(part->fitted.model, expectation.bound)))
          add_excess(verdict, path, term.shape);
      }
    }
    for (const Term& term : all.leading_terms())
      verdict.growth += Term{1, term.shape};
    return verdict;
  }

private:
  [[nodiscard]] std::string default_metric(std::size_t root) const {
    const CallPath& path = models_.experiment.call_paths[root];
    if (path.mpi && path.find(metric::bytes) != nullptr)
      return metric::bytes;
    return models_.summands(metric::blocks, root).empty() ? metric::visits : metric::blocks;
  }

  /// A call path's count, loop by loop where it has loops, without what follows timing.
  [[nodiscard]] std::vector<const MetricModel*> steady_parts(std::size_t index,
                                                             const std::string& name) const {
    const CallPath& path = models_.experiment.call_paths[index];
    const MetricModel* whole = models_.call_paths[index].find(name);
    if (whole == nullptr && path.find(name) != nullptr)
      throw std::invalid_argument(
          fmt::format("{} has too few points for a model of its {}", path.name, name));
    std::vector<const MetricModel*> parts;
    if (name == metric::blocks && whole != nullptr && whole->exactness != Exactness::exact)
      for (const MetricModel& model : models_.call_paths[index].metrics)
        if (metric::is_counter(model.metric))
          parts.push_back(&model);
    if (parts.empty() && whole != nullptr)
      parts.push_back(whole);
    parts.erase(std::remove_if(parts.begin(), parts.end(),
                               [](const MetricModel* part) { return part->is_unsteady; }),
                parts.end());
    return parts;
  }

  /// A constant is within any bound: even work that shrinks as 1/p has some.
  static bool exceeds(const Monomial& term, const NormalForm& bound) {
    return !Monomial{}.dominates(term) &&
           std::none_of(bound.terms().begin(), bound.terms().end(),
                        [&](const Term& limit) { return limit.shape.dominates(term); });
  }

  [[nodiscard]] bool visibly_outgrows(const Model& count, const NormalForm& bound) const {
    const auto ratio = [&](std::uint32_t point) {
      return count(design_.points()[point]) / bound(design_.points()[point]);
    };
    for (const Axis& axis : design_.axes())
      for (const Indices& line : axis.lines)
        if (ratio(line.back()) > visible_excess * ratio(line[(line.size() - 1) / 3]))
          return true;
    return false;
  }

  static void add_excess(Verdict& verdict, std::size_t path, const Monomial& term) {
    const auto is_same = [&](const Verdict::Excess& other) {
      return other.call_path == path && other.term == term;
    };
    if (std::none_of(verdict.excesses.begin(), verdict.excesses.end(), is_same))
      verdict.excesses.push_back({path, term});
  }

  const ExperimentModels& models_;
  Design design_;
};

void add_verdicts(const Expectation& expectation, const ExperimentModels& models,
                  const Judge& judge, std::vector<Verdict>& verdicts) {
  if (!expectation.metric.empty() && !models.experiment.metric(expectation.metric).is_count())
    throw std::invalid_argument(fmt::format(
        "'{}' is not a count; a check on a noisy metric would fail at random", expectation.metric));
  const std::vector<bool> matches = match(models.experiment, expectation.target);
  if (std::find(matches.begin(), matches.end(), true) == matches.end())
    throw std::invalid_argument(
        fmt::format("no call path matches '{}'; a function that is not timed counts into its "
                    "caller, and 'pm-model --print callpaths' lists those that are",
                    expectation.target));
  const std::size_t before = verdicts.size();
  for (std::size_t i = 0; i < matches.size(); ++i)
    if (auto verdict = matches[i] ? judge(expectation, i) : std::nullopt)
      verdicts.push_back(*std::move(verdict));
  if (verdicts.size() == before)
    throw std::invalid_argument(
        fmt::format("'{}' has no steady count{} to check", expectation.target,
                    expectation.metric.empty() ? "" : " " + expectation.metric));
}

} // namespace

std::vector<Expectation> parse_expectations(const std::string& file,
                                            const std::vector<std::string>& lines,
                                            const ExperimentModels& models) {
  std::vector<Expectation> expectations;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view text = without_comment(lines[i]);
    if (text.empty())
      continue;
    try {
      expectations.push_back(parse_line(text, models));
    } catch (const std::invalid_argument& error) {
      throw InputError(file, i + 1, error.what());
    }
    expectations.back().line = i + 1;
  }
  if (expectations.empty())
    throw InputError(file, "there are no expectations; write lines such as 'solve: O(n log n)'");
  return expectations;
}

std::vector<Verdict> check_expectations(const std::string& file,
                                        const std::vector<Expectation>& expectations,
                                        const ExperimentModels& models) {
  const Judge judge(models);
  std::vector<Verdict> verdicts;
  for (const Expectation& expectation : expectations)
    try {
      add_verdicts(expectation, models, judge, verdicts);
    } catch (const std::exception& error) {
      throw InputError(file, expectation.line, error.what());
    }
  return verdicts;
}

} // namespace pm
