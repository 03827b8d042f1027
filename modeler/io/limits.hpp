#pragma once

#include <cstddef>

/// Input past these is refused. docs/input-formats.md lists them for users.
namespace pm::limit {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// Unpacked size of a file that is read line by line.
inline constexpr std::size_t stream_bytes = 8192 * mebibyte;
/// Unpacked size of a file, or of an archive's member, that is held in memory whole.
inline constexpr std::size_t document_bytes = 1024 * mebibyte;
inline constexpr std::size_t line_bytes = 64 * mebibyte;
/// Unpacked size over packed size, checked once more than `line_bytes` are unpacked.
inline constexpr std::size_t compression_ratio = 500;

inline constexpr std::size_t json_depth = 100;
/// Values in one JSON document or one profile.
inline constexpr std::size_t values = 50'000'000;
inline constexpr std::size_t call_depth = 2'000;
inline constexpr std::size_t name_bytes = mebibyte;
inline constexpr std::size_t parameters = 32;

} // namespace pm::limit
