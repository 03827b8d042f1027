#pragma once

#include "report/text_layout.hpp"

#include <algorithm>

namespace pm {

/// Wraps a paragraph behind a prefix, such as an indent or a comment's mark. A last indented line,
/// which is a command, stays whole.
inline void write_prefixed(std::ostream& out, const std::string& prefix,
                           const std::string& paragraph) {
  constexpr std::size_t line_width = 100;
  // A table of one column, as a table keeps names from steering the terminal or starting a line.
  TextTable table("l");
  const std::size_t command = std::min(paragraph.find("\n  "), paragraph.size());
  for (const std::string& line : wrap(paragraph.substr(0, command), line_width - prefix.size()))
    table.add({prefix + line});
  if (command < paragraph.size())
    table.add({prefix + paragraph.substr(command + 1)});
  table.write(out);
}

} // namespace pm
