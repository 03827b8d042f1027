#include "io/cubex_writer.hpp"

#include "io/support.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pm::test {
namespace {

constexpr const char* anchor = R"(<cube version="4.4"><metrics>
<metric id="0" type="EXCLUSIVE"><uniq_name>visits</uniq_name><dtype>UINT64</dtype></metric>
<metric id="1" type="INCLUSIVE"><uniq_name>time</uniq_name><dtype>DOUBLE</dtype><uom>sec</uom></metric>
<metric id="2" type="EXCLUSIVE"><uniq_name>bytes_sent</uniq_name><dtype>UINT64</dtype></metric>
<metric id="3" type="EXCLUSIVE"><uniq_name>bytes_received</uniq_name><dtype>UINT64</dtype></metric>
<metric id="4" type="POSTDERIVED"><uniq_name>rate</uniq_name><dtype>DOUBLE</dtype></metric>
</metrics><program>
<region id="0" mod="app.c" begin="7"><name>main</name></region>
<region id="1" mod="app.c" begin="2"><name>work</name></region>
<region id="2" mod="MPI" begin="-1"><name>MPI_Allreduce</name></region>
<region id="3" mod="app.c" begin="5"><name>output</name></region>
<cnode id="0" calleeId="0"><cnode id="1" calleeId="1"><cnode id="2" calleeId="2"/></cnode>
<cnode id="3" calleeId="3"/></cnode>
</program><system><systemtreenode Id="0">
<locationgroup Id="0"><type>process</type><location Id="0"/><location Id="1"/></locationgroup>
<locationgroup Id="1"><type>process</type><location Id="2"/><location Id="3"/></locationgroup>
</systemtreenode></system></cube>)";

std::string tar_member(const std::string& name, std::string contents) {
  std::string header(512, '\0');
  header.replace(0, name.size(), name);
  header.replace(124, 11, fmt::format("{:011o}", contents.size()));
  header.replace(257, 5, "ustar");
  contents.resize((contents.size() + 511) / 512 * 512);
  return header + contents;
}

template <typename Number>
std::string bytes_of(const std::vector<Number>& numbers, CubexStyle style) {
  std::string bytes;
  for (const Number& number : numbers) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    if (style.big_endian)
      std::reverse(bytes.end() - sizeof number, bytes.end());
  }
  return bytes;
}

template <typename Number>
std::string metric_members(int id, const std::vector<std::int32_t>& positions,
                           const std::vector<Number>& rows, CubexStyle style) {
  const auto int32 = [&](std::size_t value) {
    return bytes_of<std::int32_t>({static_cast<std::int32_t>(value)}, style);
  };
  const std::string index = "CUBEX.INDEX" + int32(1) + std::string{0, 0, 1} +
                            int32(positions.size()) + bytes_of(positions, style);
  const std::string plain = bytes_of(rows, style);
  const std::string first = deflated(plain.substr(0, 8), false);
  const std::string second = deflated(plain.substr(8), false);
  const std::string chunks = bytes_of<std::uint64_t>(
      {3, 0, 0, first.size(), 8, first.size(), 0, 8, first.size(), second.size()}, style);
  return tar_member(fmt::format("{}.index", id), index) +
         tar_member(fmt::format("{}.data", id), style.compressed
                                                    ? "ZCUBEX.DATA" + chunks + first + second
                                                    : "CUBEX.DATA" + plain);
}

} // namespace

std::string small_profile(CubexStyle style) {
  using Counts = std::vector<std::uint64_t>;
  const Counts visits = {1, 0, 1, 0, /**/ 1, 1, 1, 1, /**/ 10, 0, 10, 0, /**/ 1, 0, 0, 0};
  // Inclusive, so in the order main, work, output, MPI_Allreduce.
  const std::vector<double> time = {9, 4, 9, 8, /**/ 3, 4, 6, 8, /**/ 5, 0, 0, 0, /**/ 1, 0, 0, 0};
  const Counts bytes = {160, 0, 160, 0};
  return metric_members(0, {0, 1, 2, 3}, visits, style) +
         metric_members(1, {0, 1, 2, 3}, time, style) + metric_members(2, {2}, bytes, style) +
         metric_members(3, {2}, bytes, style) +
         tar_member("anchor.xml", style.compressed ? deflated(anchor, true) : anchor);
}

std::string profile_of(const std::vector<CubexNode>& nodes, std::size_t threads,
                       std::string system) {
  std::map<std::string, std::pair<std::vector<std::int32_t>, std::vector<std::uint64_t>>> metrics;
  std::string regions;
  std::string tree;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    regions += fmt::format(R"(<region id="{}"><name>{}</name></region>)", i, nodes[i].region);
    tree += fmt::format(R"(<cnode id="{0}" calleeId="{0}">)", i);
    for (int depth = i + 1 < nodes.size() ? nodes[i + 1].depth : 0; depth <= nodes[i].depth;
         ++depth)
      tree += "</cnode>";
    for (const auto& [name, row] : nodes[i].values) {
      auto& [positions, rows] = metrics[name];
      positions.push_back(static_cast<std::int32_t>(i));
      rows.insert(rows.end(), row.begin(), row.end());
    }
  }
  std::string members;
  std::string definitions;
  int id = 0;
  for (const auto& [name, stored] : metrics) {
    members += metric_members(id, stored.first, stored.second, {});
    definitions += fmt::format(
        R"(<metric id="{}" type="{}"><uniq_name>{}</uniq_name><dtype>UINT64</dtype></metric>)",
        id++, name.rfind("PAPI_", 0) == 0 ? "INCLUSIVE" : "EXCLUSIVE", name);
  }
  if (system.empty())
    for (std::size_t i = 0; i < threads; ++i)
      system += fmt::format(R"(<locationgroup><location Id="{}"/></locationgroup>)", i);
  return members +
         tar_member("anchor.xml", fmt::format("<cube><metrics>{}</metrics><program>{}{}</program>"
                                              "<system>{}</system></cube>",
                                              definitions, regions, tree, system));
}

} // namespace pm::test
