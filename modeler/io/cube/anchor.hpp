#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pm::io {

/// What a profile's anchor.xml defines.
struct Anchor {
  struct Metric {
    std::string id;
    std::string name;
    std::string data_type;
    bool inclusive = false;
    bool in_seconds = false;
  };
  struct Node {
    std::optional<std::uint32_t> parent;
    std::vector<std::uint32_t> children;
    std::string call_path;
    std::string location;
  };

  std::vector<Metric> metrics; ///< Those with stored values; derived ones are left out.
  std::vector<Node> nodes;     ///< Depth first.
  std::vector<std::uint32_t> rank_of_thread;
  std::uint32_t ranks = 0;
  /// Written by write_cubex_series: its one thread stands for all ranks, and a value that it lacks
  /// was not measured.
  bool is_export = false;
};

/// The creator of an export, and the role of the root that it adds to a forest of call paths.
inline constexpr const char* export_creator = "PriorModel";
inline constexpr const char* added_root_role = "artificial";

Anchor parse_anchor(const std::string& name, std::string_view xml);

} // namespace pm::io
