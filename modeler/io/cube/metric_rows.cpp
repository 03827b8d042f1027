#include "io/cube/metric_rows.hpp"

#include "io/byte_reader.hpp"
#include "io/cube/inflate.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace pm::io {
namespace {

struct DataType {
  std::size_t size;
  double (*read)(ByteReader&);
};

template <typename Number>
constexpr DataType type_of = {
    sizeof(Number), [](ByteReader& bytes) { return static_cast<double>(bytes.read<Number>()); }};

/// Hardware counters that are derived from others can fall below 0, and then wrap around.
double read_counter(ByteReader& bytes) {
  return static_cast<double>(std::max<std::int64_t>(bytes.read<std::int64_t>(), 0));
}

const std::map<std::string_view, DataType>& data_types() {
  static const std::map<std::string_view, DataType> types = {
      {"double", type_of<double>},        {"float", type_of<double>},
      {"mindouble", type_of<double>},     {"maxdouble", type_of<double>},
      {"integer", type_of<std::int64_t>}, {"int64", type_of<std::int64_t>},
      {"uint64", {8, read_counter}},      {"int32", type_of<std::int32_t>},
      {"uint32", type_of<std::uint32_t>}, {"int16", type_of<std::int16_t>},
      {"uint16", type_of<std::uint16_t>}, {"int8", type_of<std::int8_t>},
      {"uint8", type_of<std::uint8_t>}};
  return types;
}

/// The node at each position. An inclusive metric keeps the children of a node together.
std::vector<std::uint32_t> nodes_by_position(const Anchor& anchor, bool inclusive) {
  std::vector<std::uint32_t> nodes;
  for (std::uint32_t index = 0; index < anchor.nodes.size(); ++index) {
    const Anchor::Node& node = anchor.nodes[index];
    if (!inclusive || !node.parent)
      nodes.push_back(index);
    if (inclusive)
      nodes.insert(nodes.end(), node.children.begin(), node.children.end());
  }
  return nodes;
}

} // namespace

bool MetricRows::can_read(const Anchor::Metric& metric) {
  return data_types().count(metric.data_type) > 0;
}

MetricRows::MetricRows(const std::string& name, const Anchor& anchor, const Anchor::Metric& metric,
                       std::string_view index, std::string_view data)
    : name_(name), anchor_(anchor), metric_(metric), rows_(anchor.nodes.size()) {
  const std::vector<std::uint32_t> positions = read_index(index);
  const std::vector<std::uint32_t> nodes = nodes_by_position(anchor, metric.inclusive);
  const std::size_t row_size =
      anchor.rank_of_thread.size() * data_types().at(metric.data_type).size;
  ByteReader rows(name_, read_data(data));
  for (const std::uint32_t position : positions) {
    if (position >= nodes.size())
      rows.fail("the index refers to a node outside the call tree");
    rows_[nodes[position]] = rows.take(row_size);
  }
  if (rows.remaining() > 0)
    rows.fail("there are more values than the call tree and the threads allow");
}

std::vector<std::uint32_t> MetricRows::read_index(std::string_view index) {
  ByteReader bytes(name_, index);
  const auto byte_order = bytes.skip("CUBEX.INDEX") ? bytes.read<std::uint32_t>() : 0;
  swap_ = byte_order == 1U << 24U;
  if (byte_order != 1 && !swap_)
    bytes.fail("the index is damaged");
  bytes.swap_byte_order(swap_);
  bytes.take(3); // The version and the type of index.

  std::vector<std::uint32_t> positions;
  if (bytes.remaining() == 0) { // A dense index lists nothing.
    positions.resize(rows_.size());
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
  }
  for (auto count = bytes.read<std::uint32_t>(); count > 0; --count)
    positions.push_back(bytes.read<std::uint32_t>());
  return positions;
}

std::string_view MetricRows::read_data(std::string_view data) {
  ByteReader bytes(name_, data);
  if (bytes.skip("CUBEX.DATA"))
    return bytes.take(bytes.remaining());
  if (!bytes.skip("ZCUBEX.DATA"))
    bytes.fail("the values are damaged");
  bytes.swap_byte_order(swap_);
  std::vector<std::uint64_t> chunk_sizes;
  for (auto count = bytes.read<std::uint64_t>(); count > 0; --count) {
    bytes.take(2 * sizeof(std::uint64_t)); // The offsets follow from the sizes.
    chunk_sizes.push_back(bytes.read<std::uint64_t>());
  }
  for (const std::uint64_t size : chunk_sizes)
    if (size > 0)
      inflate_into(unpacked_, name_, bytes.take(size));
  return unpacked_;
}

std::vector<double> MetricRows::stored(std::uint32_t node) const {
  std::vector<double> values;
  ByteReader bytes(name_, rows_[node]);
  bytes.swap_byte_order(swap_);
  for (const DataType type = data_types().at(metric_.data_type); bytes.remaining() > 0;)
    values.push_back(type.read(bytes));
  return values;
}

std::vector<double> MetricRows::exclusive(std::uint32_t node) const {
  std::vector<double> values = stored(node);
  if (!metric_.inclusive || values.empty())
    return values;
  std::vector<double> below(values.size());
  for (const std::uint32_t child : anchor_.nodes[node].children) {
    const std::vector<double> row = stored(child);
    std::transform(row.begin(), row.end(), below.begin(), below.begin(), std::plus<>());
  }
  // A node that only holds its children must come out as 0, not as the sum's rounding error.
  constexpr double rounding = 1e-14;
  const bool is_unsigned = starts_with(metric_.data_type, "uint");
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double rest = values[i] - below[i];
    values[i] = std::abs(rest) < rounding * values[i] || (is_unsigned && rest < 0) ? 0 : rest;
  }
  return values;
}

} // namespace pm::io
