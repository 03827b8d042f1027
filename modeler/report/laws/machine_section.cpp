#include "report/laws/sections.hpp"
#include "report/text_layout.hpp"

#include <fmt/format.h>

namespace pm {

Sections sections_of(const Machine& machine) {
  Sections sections;
  ReportSection node{machine.name.empty() ? "Node" : "Node: " + machine.name};
  node.table.push_back({"Roof", "Capacity", "One core", fmt::format("All {}", machine.cores)});
  for (const auto& [roofs, unit] :
       {std::pair(&machine.compute, "Flop/s"), std::pair(&machine.memory, "B/s")})
    for (const Roof& roof : *roofs)
      node.table.push_back(
          {roof.name, roof.capacity > 0 ? fmt::format("{:.0f} KiB", roof.capacity / 1024) : "",
           prefixed_text(roof.one_core, unit), prefixed_text(roof.all_cores, unit)});
  if (node.table.size() > 1)
    sections.push_back(std::move(node));

  ReportSection network{"Network (LogGP)"};
  network.table.push_back({"Messages from", "L", "o", "g", "1/G", "Overlap"});
  for (const ProtocolRange& range : machine.network)
    network.table.push_back({fmt::format("{:.0f} B", range.from_bytes), seconds_text(range.latency),
                             seconds_text(range.overhead), seconds_text(range.gap),
                             prefixed_text(1 / range.gap_per_byte, "B/s"),
                             percent_text(range.overlap)});
  if (network.table.size() > 1)
    sections.push_back(std::move(network));
  return sections;
}

} // namespace pm
