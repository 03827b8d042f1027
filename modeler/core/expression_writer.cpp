#include "core/expression_writer.hpp"

#include "core/fraction.hpp"
#include "core/simplify.hpp"
#include "core/smooth_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <map>
#include <set>

namespace pm {
namespace {

using Kind = Expression::Kind;
using Product = Expression::Product;

bool is_reserved_in_python(const std::string& name) {
  static const std::set<std::string> reserved{
      "False",   "None",     "True",     "and",    "as",   "assert", "async",  "await",
      "break",   "class",    "continue", "def",    "del",  "elif",   "else",   "except",
      "finally", "for",      "from",     "global", "if",   "import", "in",     "is",
      "lambda",  "nonlocal", "not",      "or",     "pass", "raise",  "return", "try",
      "while",   "with",     "yield",    "log2",   "min",  "max"};
  return reserved.count(name) > 0;
}

/// Letters that Python takes in a name as they are. It refuses `²`, and turns `µ` into `μ`.
bool is_python_letter(char32_t code) {
  constexpr std::pair<char32_t, char32_t> ranges[] = {
      {'0', '9'},       {'A', 'Z'},       {'a', 'z'},       {0xC0, 0xD6},     {0xD8, 0xF6},
      {0xF8, 0x131},    {0x134, 0x13E},   {0x141, 0x148},   {0x14A, 0x17E},   {0x180, 0x1C3},
      {0x1CD, 0x1F0},   {0x1F4, 0x2AF},   {0x391, 0x3A1},   {0x3A3, 0x3CE},   {0x400, 0x481},
      {0x48A, 0x52F},   {0x5D0, 0x5EA},   {0x621, 0x64A},   {0x1E00, 0x1E99}, {0x1EA0, 0x1EFF},
      {0x3041, 0x3096}, {0x30A1, 0x30FA}, {0x30FC, 0x30FE}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}};
  return std::any_of(std::begin(ranges), std::end(ranges), [&](const auto& range) {
    return range.first <= code && code <= range.second;
  });
}

/// `given` is UTF-8.
std::string python_identifier(std::string_view given) {
  std::string name;
  while (!given.empty()) {
    char32_t code = given[0] & 0xFF;
    std::size_t size = 1;
    for (; size < given.size() && (given[size] & 0xC0) == 0x80; ++size)
      code = code << 6U | (given[size] & 0x3F);
    // The first of two or three bytes also holds their number.
    code &= size == 2 ? 0x7FF : size == 3 ? 0xFFFF : UINT32_MAX;
    name += is_python_letter(code) ? given.substr(0, size) : "_";
    given.remove_prefix(size);
  }
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0)
    name.insert(0, "_");
  return is_reserved_in_python(name) ? name + "_" : name;
}

/// The fastest-growing term first, but a positive one before it if it is negative.
std::vector<const Product*> in_reading_order(const std::vector<Product>& terms) {
  std::vector<std::pair<std::tuple<float, int, int>, const Product*>> ranked;
  for (const Product& term : terms) {
    const NormalForm smooth = terms.size() > 1 ? smooth_view(term) : NormalForm();
    ranked.emplace_back(
        smooth.is_zero() ? Monomial().order() : smooth.terms().front().shape.order(), &term);
    for (const Term& part : smooth.terms())
      ranked.back().first = std::max(ranked.back().first, part.shape.order());
    // A rounded quotient does not fade, so it stands before the constant.
    if (const Expression own(term); is_rounded(own))
      ranked.back().first = std::max(ranked.back().first, Monomial().order());
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) {
    return std::pair(a.first, !a.second->powers.empty()) >
           std::pair(b.first, !b.second->powers.empty());
  });
  std::vector<const Product*> ordered;
  for (const auto& entry : ranked)
    ordered.push_back(entry.second);
  const auto positive = std::find_if(ordered.begin(), ordered.end(),
                                     [](const Product* term) { return term->coefficient > 0; });
  if (positive != ordered.end())
    std::rotate(ordered.begin(), positive, positive + 1);
  return ordered;
}

/// A fraction where three decimal digits would not say the same, and for halves and the like.
Fraction for_people(double value, bool is_alone) {
  const auto fraction = as_short_fraction(value);
  const bool is_decimal = std::stod(fmt::format("{:.3g}", value)) == value;
  return fraction && fraction->numerator * fraction->denominator < 1e6 &&
                 (!is_decimal || (!is_alone && fraction->denominator < 10 && value < 1))
             ? *fraction
             : Fraction{value, 1};
}

/// Whether it is a quotient of whole numbers wherever the parameters are whole.
bool is_rational(const Product& term) {
  return as_short_fraction(term.coefficient) &&
         std::all_of(term.powers.begin(), term.powers.end(), [](const Expression::Power& power) {
           return power.atom->kind == Kind::parameter &&
                  power.exponent == std::round(power.exponent);
         });
}

} // namespace

std::string latex_escaped(const std::string& text) {
  static const std::map<char, std::string> words{
      {'\\', "\\textbackslash{}"}, {'~', "\\textasciitilde{}"}, {'^', "\\textasciicircum{}"},
      {'<', "\\textless{}"},       {'>', "\\textgreater{}"},    {'|', "\\textbar{}"}};
  std::string escaped;
  for (const char c : text) {
    if (const auto word = words.find(c); word != words.end()) {
      escaped += word->second;
      continue;
    }
    if (std::string_view("#$%&_{}").find(c) != std::string_view::npos)
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string point_text(const std::vector<std::string>& parameters, const Point& at) {
  std::string text;
  for (std::size_t i = 0; i < parameters.size(); ++i)
    text += fmt::format("{}{}={}", i == 0 ? "" : ",", parameters[i], at[i]);
  return text;
}

ExpressionWriter::ExpressionWriter(const std::vector<std::string>& parameters, Notation notation)
    : notation_(notation) {
  for (const std::string& given : parameters) {
    std::string variable = is_for_people() ? name(given) : python_identifier(given);
    const auto holds = [&](const std::vector<std::string>& names) {
      return std::find(names.begin(), names.end(), variable) != names.end();
    };
    while (!is_for_people() && variable != given && (holds(variables_) || holds(parameters)))
      variable += '_';
    variables_.push_back(variable);
  }
}

const char* ExpressionWriter::times() const {
  return notation_ == Notation::latex ? " \\cdot " : "*";
}

std::string ExpressionWriter::name(const std::string& text) const {
  const bool is_letter = text.size() == 1 && std::isalpha(static_cast<unsigned char>(text[0])) != 0;
  return notation_ != Notation::latex || is_letter ? text : "\\textit{" + latex_escaped(text) + "}";
}

std::string ExpressionWriter::number(double value) const {
  if (!is_for_people() || (value == std::round(value) && std::abs(value) < 1e13))
    return fmt::format("{}", value);
  std::string text = fmt::format("{:.3g}", value);
  const std::size_t exponent = text.find('e');
  if (notation_ != Notation::latex || exponent == std::string::npos)
    return text;
  return fmt::format("{} \\cdot 10^{{{}}}", text.substr(0, exponent),
                     std::stoi(text.substr(exponent + 1)));
}

std::string ExpressionWriter::within(const Text& text, Text::Binding binding) {
  return text.binding < binding ? "(" + text.text + ")" : text.text;
}

std::string ExpressionWriter::raised(const Text& base, double exponent) const {
  if (exponent == 1)
    return within(base, Text::Binding::product);
  const auto fraction = as_short_fraction(std::abs(exponent));
  const std::string power = fraction && fraction->denominator > 1 && fraction->denominator <= 12
                                ? fmt::format("{}/{}", std::copysign(fraction->numerator, exponent),
                                              fraction->denominator)
                                : number(exponent);
  const std::string text = within(base, Text::Binding::atom);
  if (notation_ == Notation::latex)
    return text + "^{" + power + "}";
  const bool is_plain = power.find_first_of("/-") == std::string::npos;
  return text + (notation_ == Notation::python ? "**" : "^") +
         (is_plain ? power : "(" + power + ")");
}

ExpressionWriter::Text ExpressionWriter::call(const std::string& function,
                                              const std::vector<Expression>& all) const {
  std::vector<std::string> arguments;
  for (const Expression& argument : all)
    arguments.push_back(sum(argument).text);
  return {fmt::format("{}({})", function, fmt::join(arguments, ", "))};
}

ExpressionWriter::Text ExpressionWriter::rounding(const Expression::Atom& atom) const {
  const bool is_down = atom.kind == Kind::floor;
  const Expression& inner = atom.arguments[0];
  if (notation_ != Notation::python)
    return {fmt::format(notation_ == Notation::latex ? "\\l{0} {1} \\r{0}" : "{0}({1})",
                        is_down ? "floor" : "ceil", sum(inner, true).text)};
  // Whole numbers divide exactly. Anything else may come out just beside a whole number.
  std::string dividend = fmt::format("({} {} 1e-09)", sum(inner).text, is_down ? '+' : '-');
  std::string divisor = "1";
  if (inner.terms().size() == 1 && is_rational(inner.terms()[0])) {
    const Fraction fraction = *as_short_fraction(inner.terms()[0].coefficient);
    Product above{fraction.numerator, {}};
    Product below{fraction.denominator, {}};
    for (const auto& [base, exponent] : inner.terms()[0].powers)
      (exponent > 0 ? above : below).powers.push_back({base, std::abs(exponent)});
    dividend = product(above, false).text;
    divisor = within(product(below, false), Text::Binding::atom);
  }
  return {fmt::format(is_down ? "({}//{})" : "(-(-{}//{}))", dividend, divisor)};
}

ExpressionWriter::Text ExpressionWriter::exponential(const Expression& argument) const {
  const double rate = argument.terms().size() == 1 ? argument.terms()[0].coefficient : 1;
  const Text power = sum(rate == 1 ? argument : Expression(Product{1, argument.terms()[0].powers}));
  const std::string base = number(snapped(std::exp2(rate), 1e-6));
  if (notation_ == Notation::latex)
    return {base + "^{" + power.text + "}", Text::Binding::product};
  return {base + (notation_ == Notation::python ? "**" : "^") + within(power, Text::Binding::atom),
          Text::Binding::product};
}

ExpressionWriter::Text ExpressionWriter::atom(const Expression::Atom& atom) const {
  const std::string command = notation_ == Notation::latex ? "\\" : "";
  switch (atom.kind) {
  case Kind::parameter:
    return {variables_.at(atom.parameter)};
  case Kind::iterations:
    for (std::size_t i = 0; i < iterations_.size(); ++i)
      if (iterations_[i].as_atom()->hash == atom.hash)
        return {name(i == 0 ? "iterations" : fmt::format("iterations{}", i + 1))};
    break;
  case Kind::derived:
    if (is_for_people())
      return {name(atom.name)};
    break;
  case Kind::brackets:
    break;
  case Kind::log2:
    return call(notation_ == Notation::latex ? "\\log_2" : "log2", atom.arguments);
  case Kind::exp2:
    return exponential(atom.arguments[0]);
  case Kind::floor:
  case Kind::ceil:
    return rounding(atom);
  case Kind::min:
  case Kind::max:
    return call(command + (atom.kind == Kind::min ? "min" : "max"), atom.arguments);
  case Kind::grid:
    if (notation_ == Notation::python)
      return sum(pow(atom.arguments[0], 1 / atom.arguments[1].constant()));
    return call(notation_ == Notation::latex ? "\\mathrm{grid}" : "grid", atom.arguments);
  }
  // A named value stays in one piece where it is written out.
  Text inner = sum(atom.arguments[0]);
  if (inner.text.front() == '-')
    inner.binding = Text::Binding::sum;
  return inner;
}

/// Without its sign.
ExpressionWriter::Text ExpressionWriter::product(const Product& term, bool in_fractions) const {
  const double size = std::abs(term.coefficient);
  Fraction fraction{size, 1};
  if (in_fractions)
    fraction = as_short_fraction(size).value_or(fraction);
  else if (is_for_people())
    fraction = for_people(size, term.powers.empty());
  if (term.powers.size() == 1 && term.powers[0].exponent == 1 && size == 1) {
    Text only = atom(*term.powers[0].atom);
    return term.coefficient < 0 ? Text{within(only, Text::Binding::product), Text::Binding::product}
                                : only;
  }
  std::vector<std::string> factors;
  std::vector<std::string> divisors;
  for (const auto& [base, exponent] : term.powers) {
    const Text text = atom(*base);
    if (exponent > 0 || notation_ == Notation::latex)
      factors.push_back(raised(text, exponent));
    else
      divisors.push_back(raised({within(text, Text::Binding::atom)}, -exponent));
  }
  if (fraction.denominator != 1)
    divisors.insert(is_for_people() ? divisors.begin() : divisors.end(),
                    number(fraction.denominator));
  if (is_for_people() && divisors.size() > 1)
    divisors = {fmt::format("({})", fmt::join(divisors, times()))};
  if (const std::string text = number(fraction.numerator); text != "1" || factors.empty())
    factors.insert(factors.begin(), text);
  const bool is_plain_number =
      term.powers.empty() && divisors.empty() && factors[0].find(' ') == std::string::npos;
  divisors.insert(divisors.begin(), fmt::format("{}", fmt::join(factors, times())));
  return {fmt::format("{}", fmt::join(divisors, "/")),
          is_plain_number ? Text::Binding::atom : Text::Binding::product};
}

ExpressionWriter::Text ExpressionWriter::sum(const Expression& expression,
                                             bool in_fractions) const {
  if (expression.is_zero())
    return {"0"};
  if (expression.terms().size() == 1 && expression.terms()[0].coefficient > 0)
    return product(expression.terms()[0], in_fractions);
  // Python's compiler recurses once for each term of a sum that has no brackets.
  constexpr std::size_t longest_sum = 200;
  std::string text;
  std::size_t written = 0;
  for (const Product* term : in_reading_order(expression.terms())) {
    const bool starts_group =
        notation_ == Notation::python && written > 0 && written % longest_sum == 0;
    if (starts_group)
      text += written > longest_sum ? ") + (" : " + (";
    if (written++ == 0 || starts_group)
      text += term->coefficient < 0 ? "-" : "";
    else
      text += term->coefficient < 0 ? " - " : " + ";
    text += product(*term, in_fractions).text;
  }
  if (notation_ == Notation::python && written > longest_sum)
    text += ")";
  return {text, Text::Binding::sum};
}

std::string ExpressionWriter::operator()(const Expression& expression) const {
  return sum(iterations_.empty() ? without_iterations(expression) : expression).text;
}

std::string ExpressionWriter::operator()(const NormalForm& form) const {
  return (*this)(Expression(form));
}

std::string ExpressionWriter::operator()(const Monomial& monomial) const {
  return (*this)(Expression(monomial));
}

std::string ExpressionWriter::prior(const std::vector<Expression>& parts) const {
  std::vector<std::string> texts;
  for (const Expression& part : parts) {
    std::string text = notation_ == Notation::latex ? fmt::format("c_{{{}}}", texts.size())
                                                    : fmt::format("c{}", texts.size());
    const std::string body =
        within(sum(iterations_.empty() ? without_iterations(part) : part), Text::Binding::product);
    if (body.rfind("1/", 0) == 0)
      text += body.substr(1);
    else if (!part.is_constant() && body != "1")
      text += times() + body;
    texts.push_back(text);
  }
  return fmt::format("{}", fmt::join(texts, " + "));
}

} // namespace pm
