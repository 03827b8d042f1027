#include "expression.hpp"

#include "core/expression_parser.hpp"
#include "core/input_error.hpp"
#include "core/names.hpp"
#include "values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pm::run {

double evaluate(const std::string& expression, const Values& values) {
  try {
    const double result = parse_expression(expression, {values.begin(), values.end()}).constant();
    if (!std::isfinite(result))
      throw std::invalid_argument("the result is not a finite number");
    return result;
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("cannot evaluate '{}' at {}: {}", expression,
                                 format_values(values), error.what()));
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
        throw InputError(fmt::format("unmatched brace in '{}'; write {{{{ or }}}} for a plain one",
                                     trimmed(text)));
      result += format_number(evaluate(text.substr(at + 1, end - at - 1), values));
      at = end;
    }
  }
  return result;
}

} // namespace pm::run
