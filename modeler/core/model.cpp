#include "core/model.hpp"

#include <algorithm>

namespace pm {

double Piece::operator()(const Point& at) const {
  return scale(at) * std::clamp(argument(at), 0.0, cap);
}

Model Model::non_negative(NormalForm formula, const Range& range) {
  if (stays_non_negative(formula, range))
    return Model(std::move(formula));
  Model model;
  model.pieces.push_back({NormalForm(1), std::move(formula)});
  return model;
}

double Model::operator()(const Point& at) const {
  double sum = smooth(at);
  for (const Piece& piece : pieces)
    sum += piece(at);
  return sum;
}

NormalForm Model::normal_form() const {
  NormalForm sum = smooth;
  for (const Piece& piece : pieces)
    sum += piece.is_capped() ? piece.scale * piece.cap : piece.scale * piece.argument;
  return sum;
}

Model& Model::operator+=(const Model& other) {
  smooth += other.smooth;
  for (const Piece& piece : other.pieces) {
    const auto twin = std::find_if(pieces.begin(), pieces.end(), [&](const Piece& mine) {
      return !mine.is_capped() && !piece.is_capped() &&
             piece.argument.ratio_to(mine.argument).value_or(0) > 0;
    });
    if (twin == pieces.end())
      pieces.push_back(piece);
    else
      twin->scale += piece.scale * piece.argument.ratio_to(twin->argument).value_or(0);
  }
  return *this;
}

Model operator*(Model model, const NormalForm& scale) {
  if (scale.is_zero())
    return {};
  model.smooth = model.smooth * scale;
  for (Piece& piece : model.pieces)
    piece.scale = piece.scale * scale;
  return model;
}

} // namespace pm
