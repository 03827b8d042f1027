#include "core/model_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace pm {
namespace {

bool is_reserved_in_python(const std::string& name) {
  static const std::set<std::string> reserved{
      "False",   "None",     "True",     "and",    "as",   "assert", "async",  "await",
      "break",   "class",    "continue", "def",    "del",  "elif",   "else",   "except",
      "finally", "for",      "from",     "global", "if",   "import", "in",     "is",
      "lambda",  "nonlocal", "not",      "or",     "pass", "raise",  "return", "try",
      "while",   "with",     "yield",    "log2",   "min",  "max"};
  return reserved.count(name) > 0;
}

std::string python_identifier(std::string name) {
  for (char& c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80 && std::isalnum(byte) == 0)
      c = '_';
  }
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0)
    name.insert(0, "_");
  return is_reserved_in_python(name) ? name + "_" : name;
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

ModelWriter::ModelWriter(const std::vector<std::string>& parameters, Notation notation)
    : notation_(notation) {
  for (std::string name : parameters) {
    if (notation == Notation::python) {
      const std::string given = name;
      const auto holds = [&](const std::vector<std::string>& names) {
        return std::find(names.begin(), names.end(), name) != names.end();
      };
      name = python_identifier(name);
      while (name != given && (holds(variables_) || holds(parameters)))
        name += '_';
    } else if (notation == Notation::latex &&
               (name.size() != 1 || std::isalpha(static_cast<unsigned char>(name[0])) == 0)) {
      name = "\\textit{" + latex_escaped(name) + "}";
    }
    variables_.push_back(name);
  }
}

const char* ModelWriter::times() const {
  return notation_ == Notation::latex ? " \\cdot " : "*";
}

std::string ModelWriter::number(double value) const {
  if (notation_ == Notation::python || (value == std::round(value) && std::abs(value) < 1e7))
    return fmt::format("{}", value);
  std::string text = fmt::format("{:.3g}", value);
  const std::size_t exponent = text.find('e');
  if (notation_ != Notation::latex || exponent == std::string::npos)
    return text;
  return fmt::format("{} \\cdot 10^{{{}}}", text.substr(0, exponent),
                     std::stoi(text.substr(exponent + 1)));
}

std::string ModelWriter::raised(const std::string& base, const std::string& power) const {
  if (power == "1")
    return base;
  if (notation_ == Notation::latex)
    return base + "^{" + power + "}";
  const bool is_plain = power.find_first_of("/-") == std::string::npos;
  return base + (notation_ == Notation::python ? "**" : "^") +
         (is_plain ? power : "(" + power + ")");
}

std::string ModelWriter::term(double magnitude, const Monomial& shape) const {
  std::vector<std::string> factors;
  std::string divisors;
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    const Factor factor = shape.factors[i];
    if (factor.sixtieths < 0 && notation_ != Notation::latex)
      divisors += "/" + raised(variables_[i], factor.power_text().substr(1));
    else if (factor.sixtieths != 0)
      factors.push_back(raised(variables_[i], factor.power_text()));
    if (factor.log != 0)
      factors.push_back(
          raised((notation_ == Notation::latex ? "\\log_2(" : "log2(") + variables_[i] + ")",
                 std::to_string(factor.log)));
  }
  const std::string coefficient = number(magnitude);
  if (coefficient != "1" || factors.empty())
    factors.insert(factors.begin(), coefficient);
  return fmt::format("{}{}", fmt::join(factors, times()), divisors);
}

std::string ModelWriter::operator()(const Monomial& shape) const {
  return term(1, shape);
}

std::string ModelWriter::operator()(const NormalForm& formula) const {
  // Positive terms come first, so that `n^2 - n` does not start with a sign.
  std::vector<Term> terms = formula.terms();
  std::stable_partition(terms.begin(), terms.end(),
                        [](const Term& each) { return each.coefficient > 0; });
  std::string text;
  for (const Term& each : terms) {
    if (!text.empty())
      text += each.coefficient < 0 ? " - " : " + ";
    else if (each.coefficient < 0)
      text += "-";
    text += term(std::abs(each.coefficient), each.shape);
  }
  return text.empty() ? "0" : text;
}

std::string ModelWriter::grouped(const NormalForm& formula) const {
  return formula.terms().size() > 1 ? "(" + (*this)(formula) + ")" : (*this)(formula);
}

std::string ModelWriter::piece(const Piece& piece) const {
  const char* command = notation_ == Notation::latex ? "\\" : "";
  const auto& terms = piece.argument.terms();
  std::string text = (*this)(piece.argument);
  if (!piece.is_capped() ||
      std::any_of(terms.begin(), terms.end(), [](const Term& t) { return t.coefficient < 0; }))
    text = fmt::format("{}max(0, {})", command, text);
  if (piece.is_capped())
    text = fmt::format("{}min({}, {})", command, number(piece.cap), text);
  const std::string scale = grouped(piece.scale);
  return scale == "1" ? text : scale + times() + text;
}

std::string ModelWriter::operator()(const Model& model) const {
  std::vector<std::string> parts;
  if (!model.smooth.is_zero() || model.pieces.empty())
    parts.push_back((*this)(model.smooth));
  for (const Piece& each : model.pieces)
    parts.push_back(piece(each));
  return fmt::format("{}", fmt::join(parts, " + "));
}

std::string ModelWriter::prior(const std::vector<NormalForm>& parts) const {
  std::vector<std::string> texts;
  for (const NormalForm& part : parts) {
    std::string text = notation_ == Notation::latex ? fmt::format("c_{{{}}}", texts.size())
                                                    : fmt::format("c{}", texts.size());
    const std::string body = grouped(part);
    if (body.rfind("1/", 0) == 0)
      text += body.substr(1);
    else if (!part.is_constant())
      text += times() + body;
    texts.push_back(text);
  }
  return fmt::format("{}", fmt::join(texts, " + "));
}

} // namespace pm
