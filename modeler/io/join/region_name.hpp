#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pm::io {

/// A region's name without what depends on the tool, the compiler or the annotator's spelling.
class RegionName {
public:
  explicit RegionName(std::string_view region);

  /// The same for all names that can match.
  [[nodiscard]] const std::string& key() const { return scopes_.back(); }

  /// 0 for the same signature, 1 for the same name, 2 if only one tells its class, namespace or
  /// module; nothing for different regions.
  [[nodiscard]] std::optional<int> distance(const RegionName& other) const;

private:
  std::string signature_;
  std::vector<std::string> scopes_; ///< The function itself is the last.
};

} // namespace pm::io
