#pragma once

#include "core/input_error.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

namespace pm::io {

/// Reads binary data, and throws where it would pass the end.
class ByteReader {
public:
  /// `name` says in messages what the bytes are.
  ByteReader(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

  /// From now on, numbers are in the other byte order than this machine's.
  void swap_byte_order(bool swap) { swap_ = swap; }

  [[nodiscard]] std::size_t remaining() const { return bytes_.size(); }

  std::string_view take(std::size_t count) {
    if (count > bytes_.size())
      fail("the data ends too early; is the file truncated?");
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }

  /// Passes over `text` if that comes next.
  bool skip(std::string_view text) {
    const bool found = bytes_.substr(0, text.size()) == text;
    bytes_.remove_prefix(found ? text.size() : 0);
    return found;
  }

  template <typename Number>
  Number read() {
    std::array<char, sizeof(Number)> bytes{};
    take(bytes.size()).copy(bytes.data(), bytes.size());
    if (swap_)
      std::reverse(bytes.begin(), bytes.end());
    Number number{};
    std::memcpy(&number, bytes.data(), bytes.size());
    return number;
  }

  [[noreturn]] void fail(const std::string& cause) const { throw InputError(name_, cause); }

private:
  std::string name_;
  std::string_view bytes_;
  bool swap_ = false;
};

} // namespace pm::io
