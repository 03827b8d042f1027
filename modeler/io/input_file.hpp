#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct gzFile_s; // NOLINT(readability-identifier-naming): zlib names it.

namespace pm::io {

/// A file's bytes, read once from start to end, so that pipes work too. It undoes gzip, UTF-16
/// and byte order marks, and enforces the limits on size.
class InputFile {
public:
  /// `-` is standard input.
  explicit InputFile(const std::filesystem::path& path);
  InputFile(std::string name, std::string contents);

  [[nodiscard]] const std::string& name() const { return name_; }

  static constexpr unsigned head_size = 1U << 16U;

  /// The first `head_size` bytes or so, until something is read.
  [[nodiscard]] std::string_view head() const { return buffer_; }

  /// The next line without its ending, valid until the next call.
  std::optional<std::string_view> next_line();

  /// The number of the line that next_line() gave last.
  [[nodiscard]] std::size_t line() const { return line_; }

  /// All that has not been read yet.
  std::string read_rest();

  /// Throws an InputError for the current line.
  [[noreturn]] void fail(const std::string& cause) const;

private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  bool read_block();
  void decode_head();

  std::string name_;
  std::unique_ptr<gzFile_s, Close> file_; ///< Null once everything is in the buffer.
  std::size_t size_on_disk_ = 0;
  std::size_t bytes_read_ = 0;
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t line_ = 0;
  char line_end_ = '\n';
};

/// Throws unless `what`, a file or a part of it, is within `most` bytes.
void check_size(const std::string& file, std::string_view what, std::size_t size, std::size_t most);

/// Throws if packed data grows more than measurements do.
void check_compression(const std::string& file, std::size_t packed, std::size_t unpacked);

} // namespace pm::io
