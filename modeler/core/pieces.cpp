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

} // namespace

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
