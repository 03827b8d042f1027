#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace pm::run {

/// FNV-1a. Hashes are in the names of dumps, so they are the same in every release.
class Hash {
public:
  void add(std::string_view bytes);
  void add_word(const std::string& word) { add({word.c_str(), word.size() + 1}); }
  /// A file that cannot be read adds nothing.
  void add_file(const std::filesystem::path& path);
  /// Eight hexadecimal digits.
  [[nodiscard]] std::string text() const;

private:
  std::uint32_t state_ = 2166136261U;
};

std::string short_hash(const std::string& text);

} // namespace pm::run
