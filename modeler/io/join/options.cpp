#include "io/join/options.hpp"

#include "core/input_error.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace pm {
namespace {

using namespace io;

/// The last sign splits, since a region's name may hold any.
std::pair<std::string, std::string> split_at(char sign, std::string_view text,
                                             std::string_view example) {
  const std::size_t at = text.rfind(sign);
  if (at == std::string_view::npos || trim(text.substr(0, at)).empty() ||
      trim(text.substr(at + 1)).empty())
    throw InputError(fmt::format("{} is not written like {}", quote(text), example));
  return {std::string(trim(text.substr(0, at))), std::string(trim(text.substr(at + 1)))};
}

double finite_number(const std::string& text) {
  const std::optional<double> value = parse_number(text);
  if (!value || !std::isfinite(*value))
    throw InputError(quote(text) + " is not a number");
  return *value;
}

} // namespace

void JoinOptions::add_renaming(std::string_view text) {
  const auto [from, to] = split_at('=', text, "problem_size=n");
  renamed[from] = to;
}

void JoinOptions::add_given(std::string_view text) {
  const auto [name, value] = split_at('=', text, "n=100");
  given[name] = finite_number(value);
}

void JoinOptions::add_match(std::string_view text) {
  matches.push_back(split_at('=', text, "Solve=conjugate_gradient"));
}

void JoinOptions::set_steps(std::string_view text) {
  const auto [counted, timed] = split_at(':', text, "5:800");
  steps = {finite_number(counted), finite_number(timed)};
  for (const double each : {steps->counted, steps->timed})
    if (each < 2 || each > 1e15 || each != std::floor(each))
      throw InputError(fmt::format("steps are whole numbers from 2 on, not {}", each));
}

} // namespace pm
