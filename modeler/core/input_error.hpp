#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace pm {

/// Something the user gave cannot be used. what() reads `file:line: cause`.
class InputError : public std::runtime_error {
public:
  explicit InputError(const std::string& cause);
  InputError(const std::string& file, const std::string& cause);
  /// Lines count from 1; 0 means that the cause has no line.
  InputError(const std::string& file, std::size_t line, const std::string& cause);
};

} // namespace pm
