#include "queries/expectations.hpp"

#include "core/expression_parser.hpp"
#include "core/input_error.hpp"
#include "core/metrics.hpp"
#include "core/names.hpp"
#include "queries/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm {
namespace {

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
  Names names = names_of(models.experiment.parameters);
  // Any number but 1, whose logarithm would cancel a term.
  for (const auto& [name, value] : models.experiment.parameters.fixed())
    names.emplace(name, 2);
  const NormalForm terms =
      parse_expression(expectation.bound_text, names, Syntax::mathematical).normal_form();
  for (const Term& term : terms.terms())
    if (term.coefficient > 0)
      expectation.bound += Term{1, term.shape};
  if (expectation.bound.is_zero() || !std::isfinite(terms(models.largest_point)))
    throw std::invalid_argument("the bound must be positive and finite in the measured runs");
  return expectation;
}

std::string default_metric(const ExperimentModels& models, std::size_t root) {
  const CallPath& path = models.experiment.call_paths[root];
  if (path.mpi && path.find(metric::bytes) != nullptr)
    return metric::bytes;
  return models.summands(metric::blocks, root).empty() ? metric::visits : metric::blocks;
}

std::optional<Verdict> judge(const Expectation& expectation, std::size_t root,
                             const ExperimentModels& models, const GrowthCheck& check) {
  Verdict verdict{&expectation, root,
                  expectation.metric.empty() ? default_metric(models, root) : expectation.metric};
  const std::size_t end = verdict.metric == metric::visits ? root + 1 : models.subtree_end(root);
  std::vector<GrowingPart> growths;
  for (std::size_t i = root; i < end; ++i) {
    // A gate must not pass what it could not look at.
    if (models.experiment.call_paths[i].find(verdict.metric) != nullptr &&
        models.call_paths[i].find(verdict.metric) == nullptr)
      throw std::invalid_argument(fmt::format("{} has too few points for a model of its {}",
                                              models.experiment.call_paths[i].name,
                                              verdict.metric));
    for (const MetricModel* part : check.parts_of(i, verdict.metric)) {
      GrowthFinding finding = check(i, *part, expectation.bound);
      verdict.is_exact = verdict.is_exact && is_exact(part->exactness.value());
      growths.push_back({&part->growth, part->fitted.model(models.largest_point),
                         part->is_guessed && finding.judgement != Judgement::exceeds});
      if (finding.judgement != Judgement::within)
        (finding.judgement == Judgement::exceeds ? verdict.excesses : verdict.undecided)
            .push_back(std::move(finding));
    }
  }
  if (growths.empty())
    return std::nullopt;
  verdict.growth = growth_of_sum(growths);
  for (auto* findings : {&verdict.excesses, &verdict.undecided})
    std::stable_sort(findings->begin(), findings->end(),
                     [](const auto& a, const auto& b) { return b.term < a.term; });
  return verdict;
}

void add_verdicts(const Expectation& expectation, const ExperimentModels& models,
                  const GrowthCheck& check, std::vector<Verdict>& verdicts) {
  if (!expectation.metric.empty() && !models.experiment.metric(expectation.metric).is_count())
    throw std::invalid_argument(fmt::format(
        "'{}' is not a count; a check on a noisy metric would fail at random", expectation.metric));
  const std::vector<bool> matches = match_name(models.experiment, expectation.target);
  const std::size_t before = verdicts.size();
  for (std::size_t i = 0; i < matches.size(); ++i)
    if (auto verdict = matches[i] ? judge(expectation, i, models, check) : std::nullopt)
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
  const GrowthCheck check(models);
  std::vector<Verdict> verdicts;
  for (const Expectation& expectation : expectations)
    try {
      add_verdicts(expectation, models, check, verdicts);
    } catch (const std::exception& error) {
      throw InputError(file, expectation.line, error.what());
    }
  return verdicts;
}

} // namespace pm
