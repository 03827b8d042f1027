// Extra-P 3 saved an experiment as a stream of objects, each after its class name, with no sizes.
// So its models and their generators, which come before the measurements, must be parsed to be
// passed over.

#include "io/byte_reader.hpp"
#include "io/collector.hpp"
#include "io/limits.hpp"
#include "io/readers.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

namespace pm::io {
namespace {

constexpr std::string_view qualifier = "EXTRAP_EXPERIMENT";
/// The size of an integer, an identifier and a value.
constexpr std::size_t word = 8;

class Stream : public ByteReader {
public:
  using ByteReader::ByteReader;

  std::int64_t integer() { return read<std::int64_t>(); }
  std::string_view text() { return take(read<std::uint32_t>()); }

  template <typename Read>
  void list(const Read& read_item) {
    for (std::int64_t count = integer(); count > 0; --count)
      read_item();
  }
};

class ModelSkipper {
public:
  explicit ModelSkipper(Stream& stream) : stream_(stream) {}

  /// False for a class that is neither a model nor a generator.
  bool skip(std::string_view kind) {
    if (kind == "Model") {
      model();
    } else if (kind == "ModelComment") {
      stream_.take(word);
      stream_.text();
    } else if (kind == "SingleParameterSimpleModelGenerator") {
      generator(true);
      stream_.list([&] { tagged_term(); });
      stream_.take(word);
    } else if (kind == "SingleParameterRefiningModelGenerator") {
      generator(true);
    } else if (kind == "MultiParameterSimpleModelGenerator" ||
               kind == "MultiParameterSparseModelGenerator") {
      generator(false);
    } else {
      return false;
    }
    return true;
  }

private:
  void generator(bool has_cross_validation) {
    stream_.text();
    if (has_cross_validation) {
      stream_.text();
      stream_.take(word);
    }
    stream_.text();
    // The release for sparse modeling added options, and kept the version number.
    Stream ahead = stream_;
    if (ahead.remaining() < word + sizeof(std::uint32_t))
      return;
    ahead.take(word + sizeof(std::uint32_t));
    if (!ahead.skip("FIRST_POINTS_FOUND") && !ahead.skip("MAX_NUMBER_POINTS") &&
        !ahead.skip("CHEAPEST_POINTS"))
      return;
    ahead.take(2 * word);
    ahead.text();
    stream_ = ahead;
    is_sparse_ = true;
  }

  void simple_term() {
    stream_.text();
    stream_.take(word);
  }

  void compound_term() {
    stream_.take(word);
    stream_.list([&] {
      stream_.text();
      simple_term();
    });
  }

  void tagged_term() {
    stream_.text();
    compound_term();
  }

  void product() {
    stream_.take(word);
    stream_.list([&] {
      stream_.text();
      tagged_term();
    });
  }

  void function() {
    const std::string_view kind = stream_.text();
    if (kind == "SingleParameterFunction") {
      stream_.take(word);
      stream_.list([&] { tagged_term(); });
    } else if (kind == "MultiParameterFunction") {
      stream_.take(word);
      stream_.list([&] { product(); });
    } else if (kind == "SimpleTerm") {
      simple_term();
    } else if (kind == "CompoundTerm") {
      compound_term();
    } else if (kind != "Function") {
      stream_.fail(fmt::format("the file is damaged: {} is no kind of function", quote(kind)));
    }
  }

  void model() {
    constexpr int functions = 7; // The model, and both ends of three intervals.
    stream_.take(3 * word);
    for (int i = 0; i < functions; ++i)
      function();
    stream_.take((is_sparse_ ? 4 : 3) * word); // Measures of the fit.
    stream_.list([&] { stream_.take(word); }); // Comments.
    stream_.list([&] {                         // Each parameter's ranges.
      stream_.text();
      stream_.list([&] { stream_.take(2 * word); });
    });
  }

  Stream& stream_;
  bool is_sparse_ = false;
};

class Version3Reader {
public:
  Version3Reader(const std::string& name, std::string_view bytes, StoredStatistic statistic)
      : name_(name), stream_(name, bytes), statistic_(statistic) {}

  Experiment read() && {
    stream_.swap_byte_order(stream_.read<std::uint16_t>() != 1);
    if (stream_.text() != qualifier)
      stream_.fail("not an experiment of Extra-P 3");
    stream_.text(); // The version.
    ModelSkipper models(stream_);
    while (stream_.remaining() > 0)
      if (const std::string_view kind = stream_.text(); !read_object(kind) && !models.skip(kind))
        stream_.fail(fmt::format("the file is damaged: {} is no kind of object", quote(kind)));
    if (!collector_)
      stream_.fail("there are no measurements");
    return std::move(*collector_).finish();
  }

private:
  template <typename Value>
  const Value& find(const std::map<std::int64_t, Value>& known, std::int64_t id,
                    std::string_view what) const {
    const auto found = known.find(id);
    if (found == known.end())
      stream_.fail(fmt::format("the file is damaged: there is no {} {}", what, id));
    return found->second;
  }

  bool read_object(std::string_view kind) {
    if (kind == "Parameter") {
      stream_.integer();
      parameters_.emplace_back(stream_.text());
    } else if (kind == "Metric") {
      std::string_view& name = metrics_[stream_.integer()];
      name = stream_.text();
      stream_.text(); // The unit.
    } else if (kind == "Region") {
      Region& region = regions_[stream_.integer()];
      region.name = stream_.text();
      region.file = stream_.text();
      region.line = stream_.integer();
    } else if (kind == "Callpath") {
      read_call_path();
    } else if (kind == "Coordinate") {
      read_coordinate();
    } else if (kind == "ExperimentPoint") {
      read_measurement();
    } else {
      return false;
    }
    return true;
  }

  void read_call_path() {
    const std::int64_t id = stream_.integer();
    const Region& region = find(regions_, stream_.integer(), "region");
    const std::int64_t parent = stream_.integer();
    // A file made from text has whole call paths for regions.
    Path path{parent < 0
                  ? std::string(region.name)
                  : find(paths_, parent, "call path").name + "->" + as_one_region(region.name)};
    if (const int count = namesakes_[path.name]++; count > 0)
      path.name += fmt::format(" #{}", count);
    check_size(name_, "the sum of all names", name_bytes_ += path.name.size(),
               limit::document_bytes);
    if (region.line > 0 && !region.file.empty())
      path.location = fmt::format("{}:{}", to_utf8(region.file), region.line);
    paths_[id] = std::move(path);
  }

  void read_coordinate() {
    if (!collector_)
      collector_.emplace(name_, parameters_, 0);
    const std::int64_t id = stream_.integer();
    std::map<std::string_view, double> values;
    stream_.list([&] {
      double& value = values[stream_.text()];
      value = stream_.read<double>();
    });
    Point point;
    for (const std::string& parameter : parameters_) {
      if (values.count(parameter) == 0)
        stream_.fail(fmt::format("a point has no value of {}", quote(parameter)));
      point.push_back(values[parameter]);
    }
    points_[id] = collector_->point(point, 0);
  }

  void read_measurement() {
    const std::uint32_t point = find(points_, stream_.integer(), "point");
    stream_.integer(); // The number of repetitions.
    // The mean, its interval, the deviation, the median, its interval, the minimum, the maximum.
    std::array<double, 9> values{};
    for (double& value : values)
      value = stream_.read<double>();
    constexpr std::array<std::size_t, 4> place_of_statistic = {0, 4, 7, 8};
    const std::string_view metric = find(metrics_, stream_.integer(), "metric");
    const Path& path = find(paths_, stream_.integer(), "call path");
    collector_->add(
        collector_->series(path.name, metric, 0),
        {point, false, values.at(place_of_statistic.at(static_cast<std::size_t>(statistic_)))}, 0);
    collector_->call_path(path.name, 0).location = path.location;
  }

  struct Region {
    std::string_view name;
    std::string_view file;
    std::int64_t line = 0;
  };
  struct Path {
    std::string name;
    std::string location;
  };

  const std::string& name_;
  Stream stream_;
  StoredStatistic statistic_;
  std::vector<std::string> parameters_;
  std::map<std::int64_t, std::string_view> metrics_;
  std::map<std::int64_t, Region> regions_;
  std::map<std::int64_t, Path> paths_;
  std::map<std::string, int> namesakes_;
  std::size_t name_bytes_ = 0;
  std::map<std::int64_t, std::uint32_t> points_;
  std::optional<Collector> collector_;
};

} // namespace

bool looks_like_extra_p_3(std::string_view head) {
  constexpr std::size_t before = sizeof(std::uint16_t) + sizeof(std::uint32_t);
  return head.size() > before && starts_with(head.substr(before), qualifier);
}

Experiment read_extra_p_3(InputFile& file, const ReadOptions& options) {
  const std::string bytes = file.read_rest();
  return Version3Reader(file.name(), bytes, options.statistic).read();
}

} // namespace pm::io
