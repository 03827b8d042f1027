// Formulas in several parameters from those along each, by separation of variables: the product of
// one formula a parameter, or the fewest products of their summands (a tensor-product basis).

#include "classic/catalog.hpp"
#include "counts/sources/sources.hpp"

#include <algorithm>
#include <numeric>

namespace pm {
namespace {

constexpr std::size_t most_products = 700;
constexpr std::size_t most_summed_products = 8;
constexpr std::size_t most_work = 50000;

using Candidates = std::vector<Candidate>;

/// The last, the first and the middle of an axis's longest lines along which the counts change.
std::vector<const Indices*> telling_lines(const Counts& counts, const Axis& axis) {
  std::vector<const Indices*> lines;
  for (const Indices& line : axis.lines)
    if (!counts.is_flat_along(line) && (lines.empty() || line.size() == lines[0]->size()))
      lines.push_back(&line);
  if (lines.size() > 2)
    lines = {lines.back(), lines.front(), lines[lines.size() / 2]};
  return lines;
}

/// Whether one full line of each axis gives all counts as a product.
bool is_separable(const Counts& counts, const std::vector<const Indices*>& lines) {
  const std::vector<Axis>& axes = counts.design->axes();
  Column products(counts.size(), 1.0);
  for (std::size_t a = 0; a < axes.size(); ++a) {
    if (lines[a]->size() < axes[a].levels.size())
      return false;
    for (std::size_t i = 0; i < products.size(); ++i)
      products[i] *= counts.values[(*lines[a])[axes[a].level_of[i]]];
  }
  const double scale = dot(products, counts.values) / dot(products, products);
  for (std::size_t i = 0; i < products.size(); ++i)
    if (!(std::abs(scale * products[i] - counts.values[i]) <= 1e-11 * std::abs(counts.values[i])))
      return false;
  return true;
}

void propose_product(Scorer& scorer, const std::vector<const Candidate*>& factors) {
  Candidate product{1, Source::product};
  product.is_checked = true;
  for (const Candidate* factor : factors) {
    product.formula = product.formula * factor->formula;
    product.score += factor->score;
    product.error = std::hypot(product.error, factor->error);
    product.meets = product.meets && factor->meets;
    product.is_checked = product.is_checked && factor->is_checked;
  }
  const Column values = scorer.design().column(product.formula);
  const Column& counts = scorer.counts().values;
  const double scale = dot(values, counts) / dot(values, values);
  product.formula = product.formula * scale;
  if (std::isfinite(scale) && (!product.meets || scorer.meets(product.formula)))
    scorer.add(std::move(product));
}

/// The best of each axis, and the same with one axis's rivals instead.
void propose_each_product(Scorer& scorer, const std::vector<Candidates>& by_axis, bool only_exact) {
  std::vector<const Candidate*> best;
  for (const Candidates& candidates : by_axis) {
    const auto first = std::find_if(candidates.begin(), candidates.end(),
                                    [&](const Candidate& c) { return c.meets || !only_exact; });
    if (first == candidates.end())
      return;
    best.push_back(&*first);
  }
  propose_product(scorer, best);
  for (std::size_t a = 0; a < by_axis.size(); ++a)
    for (const Candidate& rival : by_axis[a])
      if (&rival != best[a] && (rival.meets || !only_exact)) {
        std::vector<const Candidate*> factors = best;
        factors[a] = &rival;
        propose_product(scorer, factors);
      }
}

/// The constant and what the axis's lines are made of. Nothing if a long line has no formula,
/// since no sum of products can then meet the counts.
std::optional<std::vector<Summand>> basis_of(const Counts& counts, const Axis& axis,
                                             const Search& search) {
  std::vector<Summand> basis{{1}};
  for (const Indices* line : telling_lines(counts, axis)) {
    const Candidates found = search.along(counts, *line);
    const auto exact = std::find_if(found.begin(), found.end(), [](auto& c) { return c.meets; });
    if (exact == found.end() && line->size() > least_levels + 1)
      return std::nullopt;
    if (exact == found.end() || line->size() < least_levels)
      continue;
    for (const Summand& summand : exact->summands)
      if (std::none_of(basis.begin(), basis.end(), [&](const Summand& other) {
            return other.formula.ratio_to(summand.formula).has_value();
          }))
        basis.push_back(summand);
  }
  return basis.size() > 1 ? basis : factors_of(axis.parameter, complexity_of(Factor::of(-1)));
}

/// As many independent summands as a line has runs meet any counts along it.
bool interpolates(const Design& design, const Candidate& candidate) {
  return std::any_of(design.axes().begin(), design.axes().end(), [&](const Axis& axis) {
    const Indices& line =
        *std::max_element(axis.lines.begin(), axis.lines.end(),
                          [](const Indices& a, const Indices& b) { return a.size() < b.size(); });
    if (line.size() <= least_levels || candidate.summands.size() < line.size())
      return false;
    Columns columns;
    for (const Summand& summand : candidate.summands)
      columns.push_back(design.subset(line).column(summand.formula));
    return rank_of(columns) == line.size();
  });
}

void propose_sums(Scorer& scorer, const std::vector<std::vector<Summand>>& bases) {
  Dictionary products;
  for (Summand& product : products_of(bases, most_products))
    products.add(scorer.design(), std::move(product));
  Indices all(products.size());
  std::iota(all.begin(), all.end(), 0);
  if (auto candidate = scorer.exact(products, all, Source::product)) {
    if (!interpolates(scorer.design(), *candidate))
      scorer.add(*std::move(candidate));
    return;
  }
  // Where the points determine all coefficients, no subset does what the whole does not.
  if (all.size() <= scorer.counts().size() && rank_of(products.columns) == all.size())
    return;
  const std::size_t before = scorer.shortlist().candidates().size();
  for (std::size_t size = 1;
       size <= most_summed_products && scorer.shortlist().candidates().size() == before; ++size)
    scorer.add_subsets(products, size, Source::product, most_work);
  if (scorer.shortlist().candidates().empty())
    scorer.add_positive_sum(products, Source::product);
}

/// Lines through one centre are met by their plain sum just as well as by their product.
void propose_plain_sum(Scorer& scorer, const std::vector<std::vector<Summand>>& bases) {
  std::vector<Summand> summands{{1}};
  for (const std::vector<Summand>& basis : bases)
    summands.insert(summands.end(), basis.begin() + 1, basis.end());
  if (auto sum = scorer.exact(summands, Source::product)) {
    const CountOptions& options = scorer.options();
    sum->score = std::min(sum->score, scorer.shortlist().bound() - options.window + options.term);
    scorer.add(*std::move(sum));
  }
}

} // namespace

bool propose_products(Scorer& scorer, const Search& search) {
  const Counts& counts = scorer.counts();
  const Design& design = scorer.design();
  std::vector<const Indices*> lines;
  std::vector<Candidates> by_axis;
  for (const Axis& axis : design.axes())
    if (const auto telling = telling_lines(counts, axis); !telling.empty()) {
      lines.push_back(telling.front());
      by_axis.push_back(search.along(counts, *lines.back()));
    }
  if (lines.size() == design.axes().size()) {
    const bool separates = is_separable(counts, lines);
    propose_each_product(scorer, by_axis, !separates);
    if (separates && design.shows_interactions() && !scorer.shortlist().candidates().empty())
      return true;
  }
  std::vector<std::vector<Summand>> bases;
  for (const Axis& axis : design.axes()) {
    auto basis = basis_of(counts, axis, search);
    if (!basis)
      return false;
    bases.push_back(*std::move(basis));
  }
  propose_sums(scorer, bases);
  if (!design.shows_interactions())
    propose_plain_sum(scorer, bases);
  return false;
}

} // namespace pm
