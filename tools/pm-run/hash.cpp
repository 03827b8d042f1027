#include "hash.hpp"

#include <fmt/format.h>

#include <fstream>

namespace pm::run {

void Hash::add(std::string_view bytes) {
  for (const char byte : bytes)
    state_ = (state_ ^ static_cast<unsigned char>(byte)) * 16777619U;
}

void Hash::add_file(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  std::string block(1 << 16, '\0');
  while (in.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
    add({block.data(), static_cast<std::size_t>(in.gcount())});
}

std::string Hash::text() const {
  return fmt::format("{:08x}", state_);
}

std::string short_hash(const std::string& text) {
  Hash hash;
  hash.add(text);
  return hash.text();
}

} // namespace pm::run
