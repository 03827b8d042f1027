#include "queries/complexity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace pm {
namespace {

constexpr std::size_t longest_text = 400;
constexpr double largest_power = 16;
constexpr std::size_t most_terms = 1000;

/// A bound has no coefficients, and a term that is subtracted does not raise it.
NormalForm without_coefficients(const NormalForm& formula) {
  if (formula.terms().size() > most_terms)
    throw std::invalid_argument("the bound has too many terms");
  NormalForm plain;
  for (const Term& term : formula.terms()) {
    for (const Factor factor : term.shape.factors)
      if (std::abs(factor.power()) > largest_power || std::abs(factor.log) > largest_power)
        throw std::invalid_argument(fmt::format("powers go up to {}", largest_power));
    plain += Term{1, term.shape};
  }
  return plain;
}

/// (a + b)^k grows as a^k + b^k does.
NormalForm raised(const NormalForm& base, double power) {
  if (!(std::abs(power) <= largest_power))
    throw std::invalid_argument(fmt::format("powers go up to {}", largest_power));
  std::vector<Term> terms = power < 0 ? base.leading_terms() : base.terms();
  if (power < 0 && terms.size() > 1)
    throw std::invalid_argument("cannot divide by a sum");
  NormalForm result;
  for (Term& term : terms) {
    for (Factor& factor : term.shape.factors) {
      const double sixtieths = factor.sixtieths * power;
      const double log = factor.log * power;
      if (std::abs(sixtieths - std::round(sixtieths)) > 0.45 || log != std::round(log) ||
          std::abs(sixtieths) > largest_power * Factor::unit)
        throw std::invalid_argument("that power is not one that a model can have");
      factor = {static_cast<std::int16_t>(std::lround(sixtieths)), static_cast<std::int16_t>(log)};
    }
    result += term;
  }
  return without_coefficients(result);
}

/// log(n * p) grows as log(n) + log(p) does.
NormalForm logarithm(const NormalForm& argument) {
  NormalForm result(1);
  for (const Term& term : argument.terms())
    for (std::size_t i = 0; i < max_parameters; ++i)
      if (const Factor factor = term.shape.factors[i]; factor.sixtieths > 0)
        result += Term{1, Monomial::of(i, Factor::of(0, 1, 1))};
      else if (factor.sixtieths == 0 && factor.log > 0)
        throw std::invalid_argument("a model cannot have the logarithm of a logarithm");
  return without_coefficients(result.is_constant() ? result : result - NormalForm(1));
}

// NOLINTBEGIN(misc-no-recursion): the text's length bounds the depth.
class Parser {
public:
  Parser(std::string_view text, const std::vector<std::string>& parameters,
         const std::vector<std::string>& constants)
      : rest_(text), parameters_(parameters), constants_(constants) {}

  NormalForm whole() {
    NormalForm formula = sum();
    if (!at_end())
      throw std::invalid_argument(fmt::format("unexpected '{}'", rest_));
    return formula;
  }

private:
  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
    return rest_.empty();
  }

  bool sees(std::string_view word) { return !at_end() && rest_.substr(0, word.size()) == word; }

  bool take(std::initializer_list<std::string_view> words) {
    const auto* word =
        std::find_if(words.begin(), words.end(), [&](std::string_view each) { return sees(each); });
    if (word != words.end())
      rest_.remove_prefix(word->size());
    return word != words.end();
  }

  void expect(std::string_view word) {
    if (!take({word}))
      throw std::invalid_argument(fmt::format("'{}' is missing", word));
  }

  std::optional<double> number() {
    double value = 0;
    if (at_end() || std::isdigit(static_cast<unsigned char>(rest_.front())) == 0)
      return std::nullopt;
    const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value).ptr;
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  double exponent() {
    if (take({"²"}))
      return 2;
    if (take({"³"}))
      return 3;
    if (take({"⁴"}))
      return 4;
    if (!take({"^", "**"}))
      return 1;
    const bool has_braces = take({"{"});
    const bool is_grouped = has_braces || take({"("});
    const double sign = take({"-"}) ? -1 : 1;
    const std::optional<double> numerator = number();
    const std::optional<double> denominator = is_grouped && take({"/"}) ? number() : 1;
    if (!numerator || !denominator)
      throw std::invalid_argument("a power must be a number, as in n^2 or n^(2/3)");
    if (is_grouped)
      expect(has_braces ? "}" : ")");
    return sign * *numerator / *denominator;
  }

  /// The longest name that the text starts with, so that `np` is n times p.
  std::optional<NormalForm> name(std::size_t longer_than) {
    std::optional<NormalForm> found;
    std::size_t length = longer_than;
    for (const auto* names : {&parameters_, &constants_})
      for (std::size_t i = 0; i < names->size(); ++i)
        if (const std::string& each = (*names)[i]; each.size() > length && sees(each)) {
          length = each.size();
          found =
              names == &constants_ ? NormalForm(1) : NormalForm(1, Monomial::of(i, Factor::of(1)));
        }
    if (found)
      rest_.remove_prefix(length);
    return found;
  }

  NormalForm primary() {
    if (take({"("})) {
      NormalForm inner = sum();
      expect(")");
      return inner;
    }
    // A parameter called `l` or `s` must not swallow the start of `log` or `sqrt`.
    if (auto named = name(sees("sqrt") || sees("cbrt") ? 4 : (sees("log") ? 3 : 0)))
      return *named;
    if (take({"log2", "log10", "log_2", "log", "ln", "lg"})) {
      const double power = exponent();
      return raised(logarithm(sees("(") ? primary() : factor()), power);
    }
    if (take({"sqrt", "√"}))
      return raised(primary(), 0.5);
    if (take({"cbrt"}))
      return raised(primary(), 1.0 / 3);
    if (number())
      return NormalForm(1);
    throw std::invalid_argument(
        at_end() ? std::string("the bound ends too early")
                 : fmt::format("'{}' is no parameter; the models have {}",
                               rest_.substr(0, rest_.find_first_of(" */^+()", 1)),
                               fmt::join(parameters_, ", ")));
  }

  NormalForm factor() {
    const NormalForm base = primary();
    return raised(base, exponent());
  }

  NormalForm product() {
    NormalForm result = factor();
    while (!at_end() && !sees(")") && !sees("+") && !sees("-")) {
      const bool divides = take({"/"});
      if (!divides)
        take({"*", "·", "×", "⋅"});
      result = without_coefficients(result * raised(factor(), divides ? -1 : 1));
    }
    return result;
  }

  NormalForm sum() {
    NormalForm result = product();
    while (sees("+") || sees("-")) {
      const bool adds = take({"+"}) || !take({"-"});
      const NormalForm next = product();
      if (adds)
        result = without_coefficients(result + next);
    }
    return result;
  }

  std::string_view rest_;
  const std::vector<std::string>& parameters_;
  const std::vector<std::string>& constants_;
};
// NOLINTEND(misc-no-recursion)

} // namespace

NormalForm parse_complexity(std::string_view text, const std::vector<std::string>& parameters,
                            const std::vector<std::string>& constants) {
  if (text.size() > longest_text)
    throw std::invalid_argument(fmt::format("a bound may have {} characters", longest_text));
  return Parser(text, parameters, constants).whole();
}

} // namespace pm
