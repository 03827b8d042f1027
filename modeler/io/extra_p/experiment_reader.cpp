#include "io/byte_reader.hpp"
#include "io/extra_p/json_reader.hpp"
#include "io/limits.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>
#include <zip.h>

namespace pm::io {
namespace {

class ZipArchive {
public:
  explicit ZipArchive(InputFile& file) : name_(file.name()), bytes_(file.read_rest()) {
    zip_source_t* const source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!archive_) {
      zip_source_free(source);
      throw InputError(name_, "not a ZIP archive, or a truncated one");
    }
  }

  [[nodiscard]] std::string name_of(const std::string& member) const {
    return fmt::format("{} ({})", name_, member);
  }

  [[nodiscard]] bool has(const char* member) const {
    return zip_name_locate(archive_.get(), member, 0) >= 0;
  }

  [[nodiscard]] std::string read(const std::string& member) const {
    zip_stat_t status;
    if (zip_stat(archive_.get(), member.c_str(), 0, &status) != 0)
      throw InputError(name_, "not an Extra-P experiment: the ZIP archive has no " + member);
    check_size(name_, "unpacked, " + member, status.size, limit::document_bytes);
    check_compression(name_, bytes_.size(), status.size);
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen(archive_.get(), member.c_str(), 0), &zip_fclose);
    if (!file)
      throw InputError(name_of(member),
                       fmt::format("cannot unpack: {}", zip_strerror(archive_.get())));
    std::string contents(status.size, '\0');
    const zip_int64_t count = zip_fread(file.get(), contents.data(), contents.size());
    // The checksum is compared only when a read reaches the end.
    char past_the_end = 0;
    if (count != static_cast<zip_int64_t>(contents.size()) ||
        zip_fread(file.get(), &past_the_end, 1) != 0)
      throw InputError(name_of(member), "the packed data is damaged");
    return contents;
  }

private:
  std::string name_;
  std::string bytes_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, &zip_discard};
};

/// The text between `before` and `after` in the header of a NumPy array.
std::string_view header_field(std::string_view header, std::string_view before, char after) {
  const std::size_t at = header.find(before);
  header.remove_prefix(at == std::string_view::npos ? header.size() : at + before.size());
  return header.substr(0, header.find(after));
}

/// A list of repetitions in NumPy's format. Arrays of other types give nothing, and so do those
/// with a value for each rank, which do not say which of their values are masked.
std::optional<std::vector<double>> read_numpy_list(ByteReader& bytes) {
  if (!bytes.skip("\x93NUMPY"))
    bytes.fail("the stored values are damaged");
  const bool has_long_header = bytes.take(2).front() > 1;
  const std::string_view header =
      bytes.take(has_long_header ? bytes.read<std::uint32_t>() : bytes.read<std::uint16_t>());
  const std::string_view type = header_field(header, "'descr': '", '\'');
  const std::string_view shape = header_field(header, "'shape': (", ')');
  const auto count = parse_number(shape.substr(0, shape.find(',')));
  if ((type != "<f8" && type != "<i8") || !ends_with(shape, ",") || !count)
    return std::nullopt;
  std::vector<double> values;
  while (static_cast<double>(values.size()) < *count)
    values.push_back(type == "<f8" ? bytes.read<double>()
                                   : static_cast<double>(bytes.read<std::int64_t>()));
  return values;
}

/// The single values that `extrap --keep-values` stores beside experiment.json.
class StoredValues {
public:
  explicit StoredValues(const ZipArchive& archive) : archive_(archive) {}

  /// `place` is a chunk's number and an index into it.
  std::optional<std::vector<double>> read(JsonValue place) {
    std::vector<std::uint32_t> numbers;
    for (const JsonValue number : place.elements())
      numbers.push_back(number.index());
    if (numbers.size() != 2)
      place.fail("'values' must be a chunk and an index");
    const std::string stem = fmt::format("values/{}", numbers[0]);
    ByteReader index = open(stem + ".indx");
    constexpr std::size_t index_header_size = 24;
    index.take(index_header_size + numbers[1] * sizeof(std::uint64_t));
    ByteReader values = open(stem + ".vals");
    values.take(index.read<std::uint64_t>());
    return read_numpy_list(values);
  }

  [[nodiscard]] bool exist() const { return archive_.has("values/0.indx"); }

private:
  ByteReader open(const std::string& member) {
    const auto [entry, is_new] = members_.try_emplace(member);
    if (is_new) {
      entry->second = archive_.read(member);
      check_size(archive_.name_of(member), "the sum of the stored values",
                 bytes_ += entry->second.size(), limit::stream_bytes);
    }
    return {archive_.name_of(member), entry->second};
  }

  const ZipArchive& archive_;
  std::map<std::string, std::string> members_;
  std::size_t bytes_ = 0;
};

} // namespace

Experiment read_extra_p_experiment(InputFile& file, const ReadOptions& options) {
  const ZipArchive archive(file);
  const std::string name = archive.name_of("experiment.json");
  JsonDocument document(name);
  const JsonValue root = document.parse(archive.read("experiment.json"));

  constexpr std::array<std::string_view, 4> statistics = {"mean", "median", "minimum", "maximum"};
  const std::string_view statistic = statistics.at(static_cast<std::size_t>(options.statistic));
  StoredValues stored(archive);
  const bool has_stored_values = stored.exist();
  const auto values_of = [&](JsonValue entry) {
    if (const auto values = entry.find("values"); values && values->type() == JsonType::array) {
      if (!has_stored_values)
        return numbers_of(*values);
      if (const auto repetitions = stored.read(*values))
        return *repetitions;
    }
    return std::vector{entry.at(statistic).number()};
  };
  return collect_nested_measurements(name, root, "coordinate", values_of).finish();
}

} // namespace pm::io
