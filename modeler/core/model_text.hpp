#pragma once

#include "core/model.hpp"

namespace pm {

enum class Notation : std::uint8_t {
  python,   ///< Valid Python given log2, min and max, in full precision.
  readable, ///< Three digits and `^`, for people.
  latex
};

/// Writes models over the given parameter names.
class ModelWriter {
public:
  ModelWriter(const std::vector<std::string>& parameters, Notation notation);

  [[nodiscard]] std::string operator()(const Model& model) const;
  [[nodiscard]] std::string operator()(const NormalForm& formula) const;
  /// "1" for the constant shape.
  [[nodiscard]] std::string operator()(const Monomial& shape) const;
  /// A prior with open coefficients: `c0 + c1*log2(p) + c2*p*n`.
  [[nodiscard]] std::string prior(const std::vector<NormalForm>& parts) const;

  /// The parameters as they are written. In Python, a name that is no identifier is changed.
  [[nodiscard]] const std::vector<std::string>& variables() const { return variables_; }

private:
  [[nodiscard]] std::string number(double value) const;
  [[nodiscard]] std::string raised(const std::string& base, const std::string& power) const;
  [[nodiscard]] std::string term(double magnitude, const Monomial& shape) const;
  [[nodiscard]] std::string piece(const Piece& piece) const;
  [[nodiscard]] std::string grouped(const NormalForm& formula) const;
  [[nodiscard]] const char* times() const;

  std::vector<std::string> variables_;
  Notation notation_;
};

/// Escapes LaTeX's special characters for text mode.
std::string latex_escaped(const std::string& text);

/// A point as users type it: `p=8,n=1000`.
std::string point_text(const std::vector<std::string>& parameters, const Point& at);

} // namespace pm
