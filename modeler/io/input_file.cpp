#include "io/input_file.hpp"

#include "core/input_error.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace pm::io {
namespace {

constexpr unsigned block_size = InputFile::head_size;

} // namespace

void check_size(const std::string& file, std::string_view what, std::size_t size,
                std::size_t most) {
  if (size > most)
    throw InputError(
        file, fmt::format("{} is larger than the limit of {} MiB", what, most / limit::mebibyte));
}

void check_compression(const std::string& file, std::size_t packed, std::size_t unpacked) {
  if (unpacked > limit::line_bytes && unpacked / limit::compression_ratio > packed)
    throw InputError(file, fmt::format("unpacks to more than the limit of {} times its size",
                                       limit::compression_ratio));
}

void InputFile::Close::operator()(gzFile_s* file) const {
  gzclose(file);
}

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb")) {
  if (!file_)
    throw InputError(name_, "cannot open: " + std::generic_category().message(errno));
  std::error_code not_regular;
  const std::uintmax_t size = std::filesystem::file_size(path, not_regular);
  size_on_disk_ = not_regular ? 0 : size;
  check_size(name_, "the file", size_on_disk_, limit::stream_bytes);
  read_block();
  decode_head();
}

InputFile::InputFile(std::string name, std::string contents)
    : name_(std::move(name)), buffer_(std::move(contents)) {
  decode_head();
}

bool InputFile::read_block() {
  if (!file_)
    return false;
  buffer_.erase(0, position_);
  position_ = 0;
  const std::size_t old_size = buffer_.size();
  buffer_.resize(old_size + block_size);
  const int count = gzread(file_.get(), &buffer_[old_size], block_size);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO)
    throw InputError(name_, "cannot read: " + std::generic_category().message(errno));
  if (count < 0 || status != Z_OK)
    throw InputError(name_, "the gzip data is damaged or cut short");
  buffer_.resize(old_size + static_cast<std::size_t>(count));
  bytes_read_ += static_cast<std::size_t>(count);
  check_size(name_, "the file", bytes_read_, limit::stream_bytes);
  if (size_on_disk_ > 0)
    check_compression(name_, size_on_disk_, bytes_read_);
  if (static_cast<unsigned>(count) < block_size)
    file_.reset();
  return count > 0;
}

void InputFile::decode_head() {
  if (starts_with(buffer_, "\xFE\xFF") || starts_with(buffer_, "\xFF\xFE")) {
    std::string bytes = read_rest();
    bytes.resize(bytes.size() / 2 * 2); // `echo >>` leaves half a character.
    std::optional<std::string> text = recode(bytes, "UTF-16");
    if (!text)
      throw InputError(name_, "the UTF-16 text is damaged; save the file as UTF-8");
    buffer_ = std::move(*text);
  }
  if (starts_with(buffer_, "\xEF\xBB\xBF"))
    buffer_.erase(0, 3);
  const std::size_t carriage_return = buffer_.find('\r');
  if (carriage_return != std::string::npos && carriage_return + 1 < buffer_.size() &&
      buffer_.find('\n') == std::string::npos)
    line_end_ = '\r';
}

std::optional<std::string_view> InputFile::next_line() {
  std::size_t end = buffer_.find(line_end_, position_);
  while (end == std::string::npos) {
    const std::size_t searched = buffer_.size() - position_;
    check_size(name_, fmt::format("line {}", line_ + 1), searched, limit::line_bytes);
    if (!read_block())
      break;
    end = buffer_.find(line_end_, searched);
  }
  if (position_ == buffer_.size())
    return std::nullopt;
  end = std::min(end, buffer_.size());
  std::string_view line = std::string_view(buffer_).substr(position_, end - position_);
  position_ = std::min(end + 1, buffer_.size());
  ++line_;
  if (ends_with(line, "\r"))
    line.remove_suffix(1);
  return line;
}

std::string InputFile::read_rest() {
  check_size(name_, "the file", size_on_disk_, limit::document_bytes);
  if (file_)
    buffer_.reserve(size_on_disk_ + block_size);
  while (read_block())
    check_size(name_, "the file", buffer_.size(), limit::document_bytes);
  buffer_.erase(0, position_);
  position_ = 0;
  return std::exchange(buffer_, {});
}

void InputFile::fail(const std::string& cause) const {
  throw InputError(name_, line_, cause);
}

} // namespace pm::io
