#include "core/pieces.hpp"

#include <algorithm>

namespace pm {
namespace {

using Kind = Expression::Kind;

std::optional<Piece> as_piece(const Expression::Atom& atom) {
  if (atom.kind == Kind::max && atom.arguments[0].is_zero())
    return Piece{1, atom.arguments[1]};
  const Expression::Atom* inner = atom.kind == Kind::min && atom.arguments[0].is_constant()
                                      ? atom.arguments[1].as_atom()
                                      : nullptr;
  if (inner != nullptr && inner->kind == Kind::max && inner->arguments[0].is_zero())
    return Piece{1, inner->arguments[1], atom.arguments[0].constant()};
  return std::nullopt;
}

/// to - min(to, max(from, size)), which is how a cost curve writes a ramp.
std::optional<Piece> as_ramp(const Expression::Atom& atom) {
  const Expression& inside = atom.arguments.at(0);
  const Expression limited = inside.constant() - inside;
  const Expression::Atom* upper = limited.as_atom();
  const Expression::Atom* lower =
      upper != nullptr && upper->kind == Kind::min ? upper->arguments[1].as_atom() : nullptr;
  if (lower == nullptr || lower->kind != Kind::max || !lower->arguments[0].is_constant())
    return std::nullopt;
  return Piece{1, inside.constant() - lower->arguments[1],
               inside.constant() - lower->arguments[0].constant()};
}

} // namespace

std::vector<Piece> steps_of(const Expression& expression) {
  std::vector<Expression> factors;
  expression.collect(Kind::derived, factors);
  std::vector<Piece> pieces;
  for (const Expression& factor : factors) {
    Expression scale;
    for (const Expression::Product& term : expression.terms())
      if (std::any_of(term.powers.begin(), term.powers.end(), [&](const Expression::Power& power) {
            return power.atom->hash == factor.as_atom()->hash;
          }))
        scale += Expression(term) / factor;
    for (const Expression::Product& term : factor.as_atom()->arguments[0].terms())
      if (term.powers.size() == 1 && term.powers[0].atom->kind == Kind::brackets &&
          !scale.is_zero())
        if (std::optional<Piece> ramp = as_ramp(*term.powers[0].atom)) {
          ramp->scale = scale * term.coefficient;
          pieces.push_back(*std::move(ramp));
        }
  }
  return pieces;
}

Expression Piece::expression() const {
  return scale * (is_capped() ? min(cap, max(0, argument)) : max(0, argument));
}

std::vector<Piece> pieces_of(const Expression& expression) {
  std::vector<Piece> pieces;
  for (const Expression::Product& term : expression.terms())
    for (std::size_t i = 0; i < term.powers.size(); ++i)
      if (auto piece =
              term.powers[i].exponent == 1 ? as_piece(*term.powers[i].atom) : std::nullopt) {
        Expression::Product scale = term;
        scale.powers.erase(scale.powers.begin() + static_cast<std::ptrdiff_t>(i));
        piece->scale = Expression(std::move(scale));
        pieces.push_back(*std::move(piece));
        break;
      }
  std::stable_sort(pieces.begin(), pieces.end(), [](const Piece& a, const Piece& b) {
    return a.argument.constant() > b.argument.constant();
  });
  return pieces;
}

} // namespace pm
