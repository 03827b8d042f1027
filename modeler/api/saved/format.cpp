#include "api/saved/format.hpp"

#include <zlib.h>

#include <array>
#include <cstring>

namespace pm::saved {
namespace {

std::uint32_t with_text(std::uint32_t crc, std::string_view text) {
  return crc32_z(crc, reinterpret_cast<const Bytef*>(text.data()), text.size());
}

/// The lowest byte first, on every machine.
template <typename Whole>
std::uint32_t with_bits(std::uint32_t crc, Whole bits) {
  std::array<Bytef, sizeof bits> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<Bytef>(bits >> (8 * i));
  return crc32_z(crc, bytes.data(), bytes.size());
}

} // namespace

std::uint32_t checksum_of(const io::JsonValue& value) {
  std::uint32_t sum = 0;
  switch (value.type()) {
  case io::JsonType::null:
    break;
  case io::JsonType::boolean:
    return value.boolean() ? 1 : 0;
  case io::JsonType::string:
    return with_text(0, value.string());
  case io::JsonType::number: {
    // Some programs write -0 back as 0.
    const double number = value.number() + 0.0;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    return with_bits(0, bits);
  }
  case io::JsonType::array:
    for (const io::JsonValue element : value.elements())
      sum = with_bits(sum, checksum_of(element));
    break;
  case io::JsonType::object:
    for (const io::JsonValue member : value.members())
      sum += with_text(checksum_of(member), member.key());
    break;
  }
  return sum;
}

} // namespace pm::saved
