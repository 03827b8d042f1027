#include "io/cube/inflate.hpp"

#include "core/input_error.hpp"
#include "io/input_file.hpp"
#include "io/limits.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>

namespace pm::io {

void inflate_into(std::string& plain, const std::string& name, std::string_view packed) {
  z_stream stream{};
  constexpr int detect_header = 32;
  if (inflateInit2(&stream, MAX_WBITS + detect_header) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end(&stream, &inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());

  std::array<char, 1U << 14U> block{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      throw InputError(name, "the packed data is damaged or cut short");
    plain.append(block.data(), block.size() - stream.avail_out);
    check_size(name, "the unpacked data", plain.size(), limit::document_bytes);
    check_compression(name, stream.total_in, stream.total_out);
  }
}

} // namespace pm::io
