// Reads expressions by recursive descent. Numbers are folded in the order written, so an
// expression of numbers gives what C would.

#include "core/expression_parser.hpp"

#include "core/process_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace pm {
namespace {

using Arguments = std::vector<Expression>;

constexpr std::size_t longest_text = 20000;
constexpr int deepest_nesting = 200;

bool are_numbers(const Arguments& all) {
  return std::all_of(all.begin(), all.end(), [](const Expression& x) { return x.is_constant(); });
}

/// 1 or 0.
Expression is_less(const Expression& a, const Expression& b) {
  if (are_numbers({a, b}))
    return a.constant() < b.constant() ? 1 : 0;
  return min(1, max(0, ceil(b - a)));
}

Expression differ(const Expression& a, const Expression& b) {
  return is_less(a, b) + is_less(b, a);
}

Expression raised(const Expression& base, const Expression& exponent) {
  return exponent.is_constant() ? pow(base, exponent.constant()) : exp2(exponent * log2(base));
}

/// Roots of perfect powers are whole, so that floor() and comparisons can rely on them.
double cube_root(double value) {
  const double whole = std::round(std::cbrt(value));
  return whole * whole * whole == value ? whole : std::cbrt(value);
}

/// A function of one argument: of a number, and of anything else if a model can hold that.
struct Unary {
  double (*of_number)(double);
  Expression (*of_expression)(const Expression&) = nullptr;
};

const std::map<std::string_view, Unary>& unary_functions() {
  using X = const Expression&;
  const Unary natural_logarithm{std::log, [](X x) { return log2(x) * M_LN2; }};
  static const std::map<std::string_view, Unary> functions{
      {"floor", {std::floor, floor}},
      {"ceil", {std::ceil, ceil}},
      {"round", {std::round, [](X x) { return floor(x + 0.5); }}},
      {"rint", {[](double x) { return std::floor(x + 0.5); }, [](X x) { return floor(x + 0.5); }}},
      {"abs", {std::fabs, [](X x) { return max(x, x * -1); }}},
      {"sign", {[](double x) { return x == 0 ? 0 : std::copysign(1.0, x); }}},
      {"sqrt", {std::sqrt, [](X x) { return pow(x, 0.5); }}},
      {"cbrt", {cube_root, [](X x) { return pow(x, 1.0 / 3); }}},
      {"log2", {std::log2, log2}},
      {"log10", {std::log10, [](X x) { return log2(x) / std::log2(10); }}},
      {"log", natural_logarithm},
      {"ln", natural_logarithm},
      {"exp", {std::exp, [](X x) { return exp2(x * M_LOG2E); }}},
      {"sin", {std::sin}},
      {"cos", {std::cos}},
      {"tan", {std::tan}},
      {"asin", {std::asin}},
      {"acos", {std::acos}},
      {"atan", {std::atan}},
      {"sinh", {std::sinh}},
      {"cosh", {std::cosh}},
      {"tanh", {std::tanh}},
      {"asinh", {std::asinh}},
      {"acosh", {std::acosh}},
      {"atanh", {std::atanh}}};
  return functions;
}

bool is_whole_in(const Expression& x, double low, double high) {
  const double value = x.constant();
  return x.is_constant() && value >= low && value <= high && value == std::floor(value);
}

bool is_name_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

class Parser {
public:
  Parser(std::string_view text, const Names& names, Syntax syntax)
      : rest_(text), names_(names), is_mathematical_(syntax == Syntax::mathematical) {}

  Expression whole() {
    Expression result = choice();
    if (sees("="))
      fail("= assigns; compare with ==");
    if (sees(","))
      fail("it has several values");
    if (!at_end())
      fail(fmt::format("unexpected '{}'", rest_));
    // A branch that was not taken may hold a grid that does not exist.
    if (has_bad_grid_ && std::isnan(result(Point(max_parameters, 1.0))))
      fail("grid takes ranks, dimensions (up to 8), and an axis counted from 1");
    return result;
  }

private:
  [[noreturn]] static void fail(const std::string& cause) { throw std::invalid_argument(cause); }

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

  bool sees(std::string_view word) { return !at_end() && rest_.substr(0, word.size()) == word; }

  bool take(std::string_view word) {
    const bool is_there = sees(word);
    rest_.remove_prefix(is_there ? word.size() : 0);
    return is_there;
  }

  bool take_any(std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(), [&](auto word) { return take(word); });
  }

  void expect(std::string_view word) {
    if (!take(word))
      fail(fmt::format("'{}' is missing", word));
  }

  template <typename Parse>
  Expression nested(const Parse& parse) {
    if (++depth_ > deepest_nesting)
      fail(fmt::format("it is nested more than {} deep", deepest_nesting));
    Expression result = parse();
    --depth_;
    return result;
  }

  Expression choice() {
    Expression condition = either();
    if (!take("?"))
      return condition;
    Expression yes = nested([&] { return choice(); });
    expect(":");
    Expression no = nested([&] { return choice(); });
    if (condition.is_constant())
      return condition.is_zero() ? no : yes;
    return no + differ(condition, 0) * (yes - no);
  }

  Expression either() {
    Expression result = both();
    while (take("||"))
      result = max(differ(result, 0), differ(both(), 0));
    return result;
  }

  Expression both() {
    Expression result = comparison();
    while (take("&&"))
      result = min(differ(result, 0), differ(comparison(), 0));
    return result;
  }

  Expression comparison() {
    for (Expression result = sum();;) {
      if (take("<="))
        result = 1 - is_less(sum(), result);
      else if (take(">="))
        result = 1 - is_less(result, sum());
      else if (take("=="))
        result = 1 - differ(result, sum());
      else if (take("!="))
        result = differ(result, sum());
      else if (take("<"))
        result = is_less(result, sum());
      else if (take(">"))
        result = is_less(sum(), result);
      else
        return result;
    }
  }

  Expression sum() {
    Expression result = product();
    while (sees("+") || sees("-"))
      result = take("+") ? result + product() : (take("-"), result - product());
    return result;
  }

  Expression product() {
    for (Expression result = signed_power();;) {
      if (take("/"))
        result = result / signed_power();
      else if (take("*") || (is_mathematical_ && (take_any({"·", "×", "⋅"}) || sees_operand())))
        result = result * signed_power();
      else
        return result;
    }
  }

  bool sees_operand() { return !at_end() && (is_name_character(rest_.front()) || sees("(")); }

  Expression signed_power() {
    return nested([&] {
      if (take("-"))
        return signed_power() * -1;
      if (take("+"))
        return signed_power();
      const Expression base = primary();
      return raised(base, exponent());
    });
  }

  Expression exponent() {
    if (take_any({"^", "**"}))
      return is_mathematical_ && take("{") ? enclosed("}") : signed_power();
    return !is_mathematical_ ? 1 : take("²") ? 2 : take("³") ? 3 : take("⁴") ? 4 : 1;
  }

  Expression enclosed(std::string_view end) {
    Expression inner = choice();
    expect(end);
    return inner;
  }

  Expression primary() {
    if (take("("))
      return enclosed(")");
    if (at_end())
      fail("it ends too early");
    if (std::isdigit(static_cast<unsigned char>(rest_.front())) != 0 || sees("."))
      return number();
    const std::string_view word = rest_.substr(
        0, std::find_if_not(rest_.begin(), rest_.end(), is_name_character) - rest_.begin());
    if (is_mathematical_)
      if (auto operand = mathematical_operand(word))
        return *operand;
    if (word.empty())
      fail(fmt::format("unexpected '{}'", rest_));
    rest_.remove_prefix(word.size());
    if (take("("))
      return call(word);
    if (const auto named = names_.find(word); named != names_.end())
      return named->second;
    if (word == "_pi" || word == "_e")
      return word == "_pi" ? M_PI : M_E;
    fail_on_name(word);
  }

  [[noreturn]] void fail_on_name(std::string_view word) const {
    std::string known;
    for (const auto& entry : names_)
      known += (known.empty() ? "; there are " : ", ") + entry.first;
    fail(fmt::format("{} is no parameter, derived value or function{}", word, known));
  }

  Expression number() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc())
      fail(fmt::format("'{}' does not start with a number that can be held", rest_));
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  /// A function without brackets, or the longest name that the text starts with: `np` is n times p.
  std::optional<Expression> mathematical_operand(std::string_view word) {
    if (word == "min" || word == "max")
      return std::nullopt;
    // A parameter called `l` or `s` must not swallow the start of `log` or `sqrt`.
    std::size_t length = sees("sqrt") || sees("cbrt") ? 4 : sees("log") ? 3 : 0;
    std::optional<Expression> named;
    for (const auto& [name, value] : names_)
      if (name.size() > length && sees(name)) {
        length = name.size();
        named = value;
      }
    if (named) {
      rest_.remove_prefix(length);
      return named;
    }
    if (take_any({"log2", "log10", "log_2", "log", "ln", "lg"})) {
      const Expression power = exponent();
      return raised(log2(sees("(") ? primary() : signed_power()), power);
    }
    if (const bool is_cubic = take("cbrt"); is_cubic || take_any({"sqrt", "√"}))
      return pow(nested([&] { return primary(); }), is_cubic ? 1.0 / 3 : 0.5);
    return std::nullopt;
  }

  Expression call(std::string_view name) {
    Arguments x{choice()};
    while (take(","))
      x.push_back(choice());
    expect(")");
    const auto require = [&](std::size_t count) {
      if (x.size() != count)
        fail(fmt::format("{} takes {} argument{}", name, count, count > 1 ? "s" : ""));
    };
    if (name == "min" || name == "max")
      return std::accumulate(x.begin() + 1, x.end(), x[0], name == "min" ? min : max);
    if (name == "sum" || name == "avg")
      return std::accumulate(x.begin(), x.end(), Expression()) /
             (name == "avg" ? static_cast<double>(x.size()) : 1);
    if (name == "grid")
      return require(3), grid(x);
    if (name == "mod")
      return require(2), are_numbers(x) ? std::fmod(x[0].constant(), x[1].constant())
                                        : x[0] - x[1] * floor(x[0] / x[1]);
    if (name == "atan2" && are_numbers(x))
      return require(2), std::atan2(x[0].constant(), x[1].constant());
    const auto function = unary_functions().find(name);
    if (function == unary_functions().end())
      fail_on_name(name);
    require(1);
    if (x[0].is_constant())
      return function->second.of_number(x[0].constant());
    if (function->second.of_expression == nullptr)
      fail(fmt::format("a model cannot hold {}", name));
    return function->second.of_expression(x[0]);
  }

  Expression grid(const Arguments& x) {
    if ((!x[0].is_constant() || is_whole_in(x[0], 1, most_grid_ranks)) && is_whole_in(x[1], 1, 8) &&
        is_whole_in(x[2], 1, x[1].constant()))
      return Expression::apply(Expression::Kind::grid, x);
    has_bad_grid_ = true;
    return std::nan("");
  }

  std::string_view rest_;
  const Names& names_;
  bool is_mathematical_;
  int depth_ = 0;
  bool has_bad_grid_ = false;
};

} // namespace

Names names_of(const std::vector<std::string>& parameters) {
  Names names;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    names.emplace(parameters[i], Expression::parameter(i));
  return names;
}

Expression parse_expression(std::string_view text, const Names& names, Syntax syntax) {
  if (text.size() > longest_text)
    throw std::invalid_argument(fmt::format("it has more than {} characters", longest_text));
  return Parser(text, names, syntax).whole();
}

} // namespace pm
