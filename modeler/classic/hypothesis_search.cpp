#include "classic/hypothesis_search.hpp"

#include "classic/catalog.hpp"

#include <numeric>

// The search's inner loops get wider vectors where the processor has them. Without fused
// multiply-adds, the results are the same.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define PM_WIDE_VECTORS [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define PM_WIDE_VECTORS
#endif

namespace pm {
namespace {

/// What a term costs beyond its factors, and what a parameter in it costs.
constexpr double term_complexity = 0.8;
constexpr double parameter_complexity = 0.9;
/// A factor that another term has already is far less of a surprise.
constexpr double repeated_share = 0.3;
/// Hypotheses this far behind the best are not worth exploring around.
constexpr double hopeless = 12;
constexpr double too_far_to_grow = 5;
/// Rounding error must never decide between two scores.
constexpr double tie = 1e-6;

std::size_t entry_of(TermCode term, std::size_t axis) {
  return (term >> (8 * axis)) & 0xFFU;
}

TermCode with_entry(TermCode term, std::size_t axis, std::size_t entry) {
  return (term & ~(TermCode{0xFF} << (8 * axis))) | (TermCode{entry} << (8 * axis));
}

std::uint64_t key_of(const Hypothesis& hypothesis) {
  std::uint64_t key = hypothesis.size;
  for (std::size_t j = 0; j < hypothesis.size; ++j) {
    key = (key ^ hypothesis.terms[j]) * 0x9E3779B97F4A7C15U;
    key ^= key >> 29U;
  }
  return key;
}

Column weighted(const SearchData& data) {
  Column target = data.values;
  for (std::size_t i = 0; i < target.size(); ++i)
    target[i] *= data.weights[i];
  return target;
}

Column handicaps_for(double degrees_of_freedom) {
  Column handicaps;
  handicaps.reserve(catalog().size());
  for (const CatalogEntry& entry : catalog())
    handicaps.push_back(std::exp(2 * entry.complexity / std::max(degrees_of_freedom, 1.0)));
  return handicaps;
}

/// sums = the rows times their weights, four rows a pass, since the stores set the pace.
PM_WIDE_VECTORS void sum_rows(const Columns& rows, const Column& weights, Column& sums) {
  const std::size_t size = rows.front().size();
  sums.resize(size);
  double* __restrict out = sums.data();
  const std::size_t first = (rows.size() - 1) % 4 + 1;
  for (std::size_t i = 0; i < size; ++i)
    out[i] = weights[0] * rows[0][i];
  for (std::size_t row = 1; row < first; ++row)
    for (std::size_t i = 0; i < size; ++i)
      out[i] += weights[row] * rows[row][i];
  for (std::size_t row = first; row < rows.size(); row += 4)
    for (std::size_t i = 0; i < size; ++i)
      out[i] += (weights[row] * rows[row][i] + weights[row + 1] * rows[row + 1][i]) +
                (weights[row + 2] * rows[row + 2][i] + weights[row + 3] * rows[row + 3][i]);
}

/// The indices of the smallest finite values, at most `count`, smallest first.
std::vector<std::uint8_t> smallest(Column& values, std::size_t count) {
  std::vector<std::uint8_t> indices;
  indices.reserve(count);
  while (indices.size() < count) {
    const auto least = std::min_element(values.begin(), values.end());
    if (!(*least < HUGE_VAL))
      break;
    indices.push_back(static_cast<std::uint8_t>(least - values.begin()));
    *least = HUGE_VAL;
  }
  return indices;
}

} // namespace

Hypothesis Hypothesis::with(TermCode term) const {
  Hypothesis larger;
  larger.terms = terms;
  larger.size = size + 1;
  std::size_t place = size;
  for (; place > 0 && terms[place - 1] > term; --place)
    larger.terms[place] = terms[place - 1];
  larger.terms[place] = term;
  return larger;
}

Hypothesis Hypothesis::without(std::size_t index) const {
  Hypothesis smaller;
  for (std::size_t j = 0; j < size; ++j)
    if (j != index)
      smaller.terms[smaller.size++] = terms[j];
  return smaller;
}

HypothesisSearch::HypothesisSearch(const Design& design, SearchData data)
    : design_(design), data_(std::move(data)), fit_(weighted(data_)), others_fit_(fit_.target()),
      most_terms_(std::min({Hypothesis::capacity, design.axes().size() + 2,
                            static_cast<std::size_t>(std::max((data_.points + 1.5) / 2, 1.0))})),
      handicaps_(Hypothesis::capacity + 1), base_(design.size()) {
  seen_.reserve(512);
  pool_.reserve(256);
  const Hypothesis constant = Hypothesis{}.with(0);
  factorise(constant, fit_);
  const double typical_weight = dot(fit_.target(), fit_.target()) / data_.points;
  spread_ = std::max(std::min(fit_.squares() / std::max(data_.points - 1, 1.0), typical_weight),
                     data_.least_variance);
  consider(constant);
}

void HypothesisSearch::write_column(TermCode term, Column& column) const {
  std::copy(data_.weights.begin(), data_.weights.end(), column.begin());
  for (std::size_t a = 0; a < design_.axes().size(); ++a) {
    const Axis& axis = design_.axes()[a];
    if (const std::size_t entry = entry_of(term, a); entry != 0)
      for (std::size_t i = 0; i < column.size(); ++i)
        column[i] *= axis.factors[axis.level_of[i]][entry];
  }
}

PM_WIDE_VECTORS bool HypothesisSearch::factorise(const Hypothesis& hypothesis,
                                                 SmallFit& fit) const {
  fit.clear();
  for (std::size_t j = 0; j < hypothesis.size; ++j) {
    write_column(hypothesis.terms[j], fit.next());
    if (!fit.add())
      return false;
  }
  return true;
}

std::vector<Monomial> HypothesisSearch::shapes(const Hypothesis& hypothesis) const {
  std::vector<Monomial> result(hypothesis.size);
  for (std::size_t j = 0; j < hypothesis.size; ++j)
    for (std::size_t a = 0; a < design_.axes().size(); ++a)
      result[j].factors[design_.axes()[a].parameter] =
          catalog()[entry_of(hypothesis.terms[j], a)].factor;
  return result;
}

/// A negative term is only ever a correction to a positive one that outgrows it.
std::optional<double> HypothesisSearch::sign_penalty(const Hypothesis& hypothesis) const {
  const auto coefficients = fit_.coefficients();
  const auto negatives = std::count_if(coefficients.begin(), coefficients.begin() + hypothesis.size,
                                       [](double coefficient) { return coefficient < 0; });
  if (negatives == 0 || data_.is_signed)
    return 0;
  const std::vector<Monomial> terms = shapes(hypothesis);
  for (std::size_t j = 0; j < terms.size(); ++j) {
    bool is_covered = coefficients[j] >= 0;
    for (std::size_t other = 0; other < terms.size() && !is_covered; ++other)
      is_covered = other != j && coefficients[other] > 0 && terms[other].dominates(terms[j]);
    if (!is_covered)
      return std::nullopt;
  }
  return data_.negative_penalty * static_cast<double>(negatives);
}

double HypothesisSearch::outlook(const Hypothesis& hypothesis) const {
  const auto coefficients = fit_.coefficients();
  double sum = 0;
  for (std::size_t j = 0; j < hypothesis.size; ++j) {
    double term = coefficients[j];
    for (std::size_t a = 0; a < design_.axes().size(); ++a)
      term *= design_.axes()[a].factors_beyond[entry_of(hypothesis.terms[j], a)];
    sum += term;
  }
  return sum;
}

double HypothesisSearch::complexity(const Hypothesis& hypothesis) const {
  double sum = 0.5 * std::log(data_.points) * static_cast<double>(hypothesis.size);
  const PowerOdds& odds = data_.power_odds;
  double power = 0;
  for (std::size_t j = 0; j < hypothesis.size; ++j) {
    sum += hypothesis.terms[j] == 0 ? 0 : term_complexity;
    for (std::size_t a = 0; a < design_.axes().size(); ++a) {
      const std::size_t entry = entry_of(hypothesis.terms[j], a);
      const bool is_repeated =
          std::any_of(hypothesis.terms.begin(), hypothesis.terms.begin() + j,
                      [&](TermCode earlier) { return entry_of(earlier, a) == entry; });
      if (entry != 0)
        sum += (catalog()[entry].complexity + parameter_complexity) *
               (is_repeated ? repeated_share : 1);
      if (design_.axes()[a].parameter == odds.parameter)
        power = std::max(power, catalog()[entry].factor.power());
    }
  }
  return sum + (power > 0 ? odds.any + odds.beyond_linear * std::max(power - 1, 0.0) : 0);
}

double HypothesisSearch::misfit_score(double variance, std::size_t terms) const {
  const double assumed = std::max(variance, data_.least_variance);
  const double spare = std::max(data_.points - static_cast<double>(terms), 0.5);
  return spare / 2 * (std::log(assumed / spread_) + variance / assumed - 1);
}

void HypothesisSearch::consider(Hypothesis hypothesis) {
  if (hypothesis.size == 0 || hypothesis.size > most_terms_ ||
      !seen_.insert(key_of(hypothesis)).second || !factorise(hypothesis, fit_))
    return;
  const std::optional<double> signs =
      hypothesis.terms[hypothesis.size - 1] == 0 ? std::optional(0.0) : sign_penalty(hypothesis);
  if (!signs)
    return;
  // Leave-one-out error alone hangs on the outermost points, so it is blended with the fit's.
  const double spare = std::max(data_.points - static_cast<double>(hypothesis.size), 0.5);
  const double fitted = fit_.squares() / spare;
  const double left_out = fit_.leave_one_out_squares() * spare / (data_.points * data_.points);
  const double variance = std::sqrt(fitted * left_out);
  hypothesis.variance = std::max(fitted, data_.least_variance);
  hypothesis.penalty = complexity(hypothesis) + *signs;
  hypothesis.score =
      std::round((misfit_score(variance, hypothesis.size) + hypothesis.penalty) / tie) * tie;
  hypothesis.is_expanded = false;
  hypothesis.outlook = outlook(hypothesis);
  pool_.push_back(hypothesis);
}

/// Tries every factor of one axis in one new term beside `others`, which are in others_fit_.
/// A factor has one value a level, so the sums over points are taken once for all factors.
void HypothesisSearch::scan(const Hypothesis& others, TermCode base, std::size_t axis_index,
                            std::size_t breadth) {
  const Axis& axis = design_.axes()[axis_index];
  const std::size_t entries = catalog().size();
  write_column(with_entry(base, axis_index, 0), base_);
  const auto sum_over_factors = [&](const Column& partner, bool is_square, Column& sums) {
    level_sums_.assign(axis.levels.size(), 0.0);
    for (std::size_t i = 0; i < base_.size(); ++i)
      level_sums_[axis.level_of[i]] += base_[i] * partner[i];
    sum_rows(is_square ? axis.squared_factors : axis.factors, level_sums_, sums);
  };
  sum_over_factors(base_, true, norms_);
  for (std::size_t j = 0; j < others_fit_.size(); ++j) {
    sum_over_factors(others_fit_.basis(j), false, projections_);
    for (std::size_t entry = 0; entry < entries; ++entry)
      norms_[entry] -= (1 + 1e-12) * projections_[entry] * projections_[entry];
  }
  sum_over_factors(others_fit_.residuals(), false, products_);

  const double spare = data_.points - static_cast<double>(others.size + 1);
  Column& handicaps = handicaps_[others.size];
  if (handicaps.empty())
    handicaps = handicaps_for(spare);
  const double squares = others_fit_.squares();
  const double least = std::max(spare, 1.0) * data_.least_variance;
  const double against_negative = std::exp(2 * data_.negative_penalty / std::max(spare, 1.0));
  for (std::size_t entry = 0; entry < entries; ++entry) {
    const double product = products_[entry];
    const double left = std::max(squares - product * product / norms_[entry], least);
    products_[entry] = norms_[entry] > 0
                           ? left * handicaps[entry] * (product < 0 ? against_negative : 1)
                           : HUGE_VAL;
  }
  for (const std::uint8_t entry : smallest(products_, breadth))
    consider(others.with(with_entry(base, axis_index, entry)));
}

void HypothesisSearch::expand(const Hypothesis& hypothesis, std::size_t breadth, bool may_grow) {
  const std::size_t axes = design_.axes().size();
  for (std::size_t j = 0; j < hypothesis.size; ++j) {
    const Hypothesis others = hypothesis.without(j);
    consider(others);
    factorise(others, others_fit_);
    for (std::size_t axis = 0; axis < axes; ++axis)
      scan(others, hypothesis.terms[j], axis, breadth);
  }
  if (hypothesis.size >= most_terms_)
    return;
  consider(hypothesis.with(0));
  if (!may_grow)
    return;
  factorise(hypothesis, others_fit_);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    // The new term is a lone factor, or an old term with this axis changed.
    std::array<TermCode, Hypothesis::capacity + 1> bases{};
    std::size_t count = 1;
    for (std::size_t j = 0; j < hypothesis.size; ++j)
      if (const TermCode base = with_entry(hypothesis.terms[j], axis, 0);
          std::find(bases.begin(), bases.begin() + count, base) == bases.begin() + count)
        bases[count++] = base;
    for (std::size_t b = 0; b < count; ++b)
      scan(hypothesis, bases[b], axis, breadth - 1);
  }
}

void HypothesisSearch::expand(int steps, std::size_t breadth) {
  for (int step = 0; step < steps; ++step) {
    double best_score = HUGE_VAL;
    Hypothesis* next = nullptr;
    for (Hypothesis& hypothesis : pool_) {
      best_score = std::min(best_score, hypothesis.score);
      if (!hypothesis.is_expanded && (next == nullptr || hypothesis.score < next->score))
        next = &hypothesis;
    }
    if (next == nullptr || next->score > best_score + hopeless)
      return;
    next->is_expanded = true;
    expand(Hypothesis(*next), breadth, next->score <= best_score + too_far_to_grow);
  }
}

/// The two factors f with which a + b * f best follows the axis's lines.
std::vector<std::uint8_t> HypothesisSearch::suitable_factors(const Axis& axis) const {
  const std::size_t entries = catalog().size();
  Column errors(entries);
  Column with_one(entries);
  Column with_self(entries);
  Column with_target(entries);
  double spare = 0;
  for (const Indices& line : axis.lines) {
    if (line.size() < 3)
      break;
    spare += static_cast<double>(line.size()) - 2;
    for (Column* sums : {&with_one, &with_self, &with_target})
      std::fill(sums->begin(), sums->end(), 0.0);
    double target_squares = 0;
    for (const std::uint32_t i : line) {
      const double weight = data_.weights[i] * data_.weights[i];
      const double* factors = axis.factors[axis.level_of[i]].data();
      target_squares += weight * data_.values[i] * data_.values[i];
      for (std::size_t entry = 0; entry < entries; ++entry) {
        with_one[entry] += weight * factors[entry];
        with_self[entry] += weight * factors[entry] * factors[entry];
        with_target[entry] += weight * factors[entry] * data_.values[i];
      }
    }
    const double around_mean = target_squares - with_target[0] * with_target[0] / with_one[0];
    for (std::size_t entry = 1; entry < entries; ++entry) {
      const double norm = with_self[entry] - with_one[entry] * with_one[entry] / with_one[0];
      const double product = with_target[entry] - with_one[entry] * with_target[0] / with_one[0];
      errors[entry] += around_mean - (norm > 0 && product > 0 ? product * product / norm : 0);
    }
  }
  const Column handicaps = handicaps_for(spare);
  for (std::size_t entry = 0; entry < entries; ++entry)
    errors[entry] = std::max(errors[entry], spare * data_.least_variance) * handicaps[entry];
  errors[0] = HUGE_VAL;
  return spare > 0 ? smallest(errors, 2) : std::vector<std::uint8_t>{1, 1};
}

/// Neighbouring whole powers, such as n^3 - n^2, which no single step from a good hypothesis finds.
void HypothesisSearch::seed_polynomials(TermCode product) {
  const auto entry_for = [](int power) {
    const auto is_it = [&](const CatalogEntry& entry) { return entry.factor == Factor::of(power); };
    return std::find_if(catalog().begin(), catalog().end(), is_it) - catalog().begin();
  };
  for (std::size_t a = 0; a < design_.axes().size(); ++a)
    for (int power = 1; power <= 4; ++power)
      consider(Hypothesis{}
                   .with(with_entry(product, a, entry_for(power)))
                   .with(with_entry(product, a, entry_for(power - 1))));
}

void HypothesisSearch::seed() {
  const std::size_t axes = design_.axes().size();
  std::vector<std::vector<std::uint8_t>> suitable;
  suitable.reserve(axes);
  for (const Axis& axis : design_.axes())
    suitable.push_back(suitable_factors(axis));

  const auto with_and_without_constant = [&](const Hypothesis& hypothesis) {
    consider(hypothesis);
    if (hypothesis.size < Hypothesis::capacity)
      consider(hypothesis.with(0));
  };
  // Each axis's best factor, then the same with one axis's runner-up.
  for (std::size_t varied = 0; varied <= axes; ++varied) {
    std::vector<TermCode> lone;
    Hypothesis sum;
    for (std::size_t a = 0; a < axes; ++a) {
      lone.push_back(
          suitable[a].empty()
              ? 0
              : with_entry(0, a, a == varied ? suitable[a].back() : suitable[a].front()));
      if (sum.size < Hypothesis::capacity)
        sum = sum.with(lone.back());
    }
    const TermCode product = std::accumulate(lone.begin(), lone.end(), TermCode{0});
    if (varied == axes)
      seed_polynomials(product);
    with_and_without_constant(sum);
    with_and_without_constant(Hypothesis{}.with(product));
    for (const TermCode factor : lone) {
      with_and_without_constant(Hypothesis{}.with(factor));
      with_and_without_constant(Hypothesis{}.with(product).with(factor));
      with_and_without_constant(Hypothesis{}.with(product - factor));
      with_and_without_constant(Hypothesis{}.with(product - factor).with(factor));
    }
  }
}

std::vector<Hypothesis> HypothesisSearch::best(std::size_t count) const {
  std::vector<Hypothesis> ranked(std::min(count, pool_.size()));

  std::partial_sort_copy(pool_.begin(), pool_.end(), ranked.begin(), ranked.end(),
                         [](const Hypothesis& a, const Hypothesis& b) {
                           return std::tie(a.score, a.terms) < std::tie(b.score, b.terms);
                         });
  return ranked;
}

} // namespace pm
