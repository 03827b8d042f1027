#pragma once

// What the writer and the reader of saved models agree on. The words are the file's own, and stay
// as they are whatever the enumerators come to be called.

#include "io/json.hpp"
#include "pipeline/experiment_models.hpp"

namespace pm::saved {

inline constexpr const char* format_name = "priormodel-models";
/// Rises only when a reader that skips the new members would give other answers.
inline constexpr unsigned version = 1;

template <typename Value>
struct Word {
  std::string_view text;
  Value value;
};

inline constexpr Word<Expression::Kind> function_words[] = {
    {"iterations", Expression::Kind::iterations},
    {"derived", Expression::Kind::derived},
    {"brackets", Expression::Kind::brackets},
    {"log2", Expression::Kind::log2},
    {"exp2", Expression::Kind::exp2},
    {"floor", Expression::Kind::floor},
    {"ceil", Expression::Kind::ceil},
    {"min", Expression::Kind::min},
    {"max", Expression::Kind::max},
    {"grid", Expression::Kind::grid}};

inline constexpr Word<Basis> basis_words[] = {{"counts", Basis::counts},
                                              {"prior", Basis::prior},
                                              {"classic", Basis::classic},
                                              {"sum", Basis::sum}};

inline constexpr Word<Exactness> exactness_words[] = {{"exact", Exactness::exact},
                                                      {"rounded", Exactness::rounded},
                                                      {"given_iterations", Exactness::conditional},
                                                      {"unchecked", Exactness::unchecked},
                                                      {"partial", Exactness::partial},
                                                      {"approximate", Exactness::approximate},
                                                      {"no_formula", Exactness::no_formula}};

inline constexpr Word<Source> source_words[] = {{"compiler", Source::compiler},
                                                {"assumption", Source::assumption},
                                                {"powers", Source::powers},
                                                {"rounding", Source::rounding},
                                                {"process_grid", Source::process_grid},
                                                {"limit", Source::limit},
                                                {"product", Source::product},
                                                {"known", Source::known},
                                                {"approximation", Source::approximation}};

inline constexpr Word<Trips> trips_words[] = {
    {"unknown", Trips::unknown}, {"fixed", Trips::fixed}, {"data", Trips::data}};

inline constexpr Word<RankReduction> ranks_words[] = {
    {"mean", RankReduction::mean}, {"max", RankReduction::max}, {"sum", RankReduction::sum}};

/// A CRC-32 of the values rather than of the bytes, so that a file may be indented anew, have its
/// members sorted or its line endings changed.
std::uint32_t checksum_of(const io::JsonValue& value);

} // namespace pm::saved
