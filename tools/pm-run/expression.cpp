#include "expression.hpp"

#include "core/input_error.hpp"
#include "values.hpp"

#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>

namespace pm::run {
namespace {

/// The factorisation whose largest factor is smallest, and so on; none above `limit`.
std::vector<long> factorise(long number, int factors, long limit) {
  if (factors == 1)
    return number <= limit ? std::vector<long>{number} : std::vector<long>{};
  const auto root = static_cast<long>(std::pow(static_cast<double>(number), 1.0 / factors));
  for (long first = std::max(root, 1L); first <= std::min(limit, number); ++first) {
    if (number % first != 0)
      continue;
    std::vector<long> rest = factorise(number / first, factors - 1, first);
    if (!rest.empty()) {
      rest.insert(rest.begin(), first);
      return rest;
    }
  }
  return {};
}

bool is_whole_in(double value, double low, double high) {
  return value >= low && value <= high && value == std::floor(value);
}

double grid(double ranks, double dimensions, double axis) {
  if (!is_whole_in(ranks, 1, 1e8) || !is_whole_in(dimensions, 1, 8) ||
      !is_whole_in(axis, 1, dimensions))
    throw mu::ParserError("grid takes ranks, dimensions (up to 8), and an axis counted from 1");
  return static_cast<double>(process_grid(std::lround(ranks), static_cast<int>(dimensions))
                                 .at(static_cast<std::size_t>(axis) - 1));
}

/// Roots of perfect powers are whole, so that floor() and comparisons can rely on them.
double cube_root(double value) {
  const double whole = std::round(std::cbrt(value));
  return whole * whole * whole == value ? whole : std::cbrt(value);
}

/// Making a parser costs far more than parsing, and a plan evaluates many expressions.
mu::Parser& shared_parser() {
  static mu::Parser parser = [] {
    mu::Parser made;
    made.DefineFun("grid", grid);
    made.DefineFun("cbrt", cube_root);
    made.DefineFun(
        "floor", +[](double x) { return std::floor(x); });
    made.DefineFun(
        "ceil", +[](double x) { return std::ceil(x); });
    made.DefineFun(
        "round", +[](double x) { return std::round(x); });
    made.DefineFun(
        "log2", +[](double x) { return std::log2(x); });
    made.DefineFun(
        "mod", +[](double x, double y) { return std::fmod(x, y); });
    return made;
  }();
  return parser;
}

} // namespace

std::vector<long> process_grid(long ranks, int dimensions) {
  return factorise(ranks, dimensions, ranks);
}

double evaluate(const std::string& expression, Values values) {
  const Values given = values;
  const auto fail = [&](const std::string& cause) {
    return InputError(
        fmt::format("cannot evaluate '{}' at {}: {}", expression, format_values(given), cause));
  };
  try {
    mu::Parser& parser = shared_parser();
    parser.ClearVar();
    for (auto& [name, value] : values)
      parser.DefineVar(name, &value);
    parser.SetExpr(expression);
    const double result = parser.Eval();
    if (parser.GetNumResults() != 1)
      throw fail("it has several values");
    if (values != given)
      throw fail("= assigns; compare with ==");
    if (!std::isfinite(result))
      throw fail("the result is not a finite number");
    return result;
  } catch (const mu::ParserError& error) {
    const bool unknown = error.GetCode() == mu::ecUNASSIGNABLE_TOKEN && is_name(error.GetToken());
    throw fail(unknown ? error.GetToken() + " is no parameter, derived value or function"
                       : error.GetMsg());
  }
}

Values with_derived(Values values, const std::map<std::string, std::string>& derived) {
  for (const auto& entry : derived)
    if (values.count(entry.first) > 0)
      throw InputError(entry.first + " is both a parameter and a derived value");
  for (auto waiting = derived; !waiting.empty();) {
    std::string faults;
    const std::size_t before = waiting.size();
    for (auto entry = waiting.begin(); entry != waiting.end();) {
      try {
        values.emplace(entry->first, evaluate(entry->second, values));
        entry = waiting.erase(entry);
      } catch (const InputError& error) {
        faults += fmt::format("\n  {}: {}", entry->first, error.what());
        ++entry;
      }
    }
    if (waiting.size() == before)
      throw InputError("derived values are wrong or depend on each other in a circle:" + faults);
  }
  return values;
}

std::string expand(const std::string& text, const Values& values) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c != '{' && c != '}') {
      result += c;
    } else if (at + 1 < text.size() && text[at + 1] == c) {
      result += text[at++];
    } else {
      const std::size_t end = text.find('}', at);
      if (c == '}' || end == std::string::npos)
        throw InputError("unmatched brace in '" + text + "'; write {{ or }} for a plain one");
      result += format_number(evaluate(text.substr(at + 1, end - at - 1), values));
      at = end;
    }
  }
  return result;
}

} // namespace pm::run
