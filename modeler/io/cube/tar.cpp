#include "io/cube/tar.hpp"

#include "io/byte_reader.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <numeric>

namespace pm::io {
namespace {

constexpr std::size_t block_size = 512;

std::string_view field(std::string_view header, std::size_t offset, std::size_t size) {
  const std::string_view text = header.substr(offset, size);
  return text.substr(0, text.find('\0'));
}

std::optional<std::size_t> member_size(std::string_view header) {
  const std::string_view octal = trim(field(header, 124, 12));
  const char* const begin = octal.data();
  std::size_t size = 0;
  const auto [end, error] = std::from_chars(begin, begin + octal.size(), size, 8);
  return error == std::errc() && end == begin + octal.size() ? std::optional(size) : std::nullopt;
}

} // namespace

bool looks_like_tar(std::string_view head) {
  return head.size() >= block_size && head.substr(257, 5) == "ustar" && member_size(head);
}

std::map<std::string, std::string_view> tar_members(const std::string& file,
                                                    std::string_view archive) {
  std::map<std::string, std::string_view> members;
  ByteReader bytes(file, archive);
  if (!looks_like_tar(archive))
    bytes.fail("not a Score-P profile: a .cubex file is a tar archive");
  while (bytes.remaining() > 0) {
    const std::string_view header = bytes.take(block_size);
    if (header.front() == '\0')
      break;
    const auto size = member_size(header);
    if (!size)
      bytes.fail("the tar archive is damaged");
    const std::string_view name = field(header, 0, 100);
    const std::string_view contents = bytes.take(*size);
    if (const char type = header[156]; type == '0' || type == '\0')
      members[std::string(name.substr(name.rfind('/') + 1))] = contents;
    bytes.take(std::min((block_size - *size % block_size) % block_size, bytes.remaining()));
  }
  return members;
}

void append_tar_member(std::string& archive, std::string_view name, std::string_view contents) {
  std::string header(block_size, '\0');
  const auto put = [&](std::size_t offset, std::string_view text) {
    header.replace(offset, text.size(), text);
  };
  put(0, name);
  put(100, "0000644");
  put(108, "0000000"); // The owner.
  put(116, "0000000"); // The group.
  put(124, fmt::format("{:011o}", contents.size()));
  put(136, "00000000000"); // No date, so that an export is the same every time.
  put(148, "        ");    // The checksum counts its own field as spaces.
  put(156, "0");
  put(257, "ustar");
  put(263, "00");
  const auto add = [](unsigned sum, unsigned char byte) { return sum + byte; };
  put(148, fmt::format("{:06o}", std::accumulate(header.begin(), header.end(), 0U, add)) + '\0');
  archive.append(header).append(contents);
  archive.append((block_size - contents.size() % block_size) % block_size, '\0');
}

void end_tar(std::string& archive) {
  archive.append(2 * block_size, '\0');
}

} // namespace pm::io
