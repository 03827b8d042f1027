#include "parsers.hpp"

#include "Analysis/Filter.h"

namespace pm::fuzz {

bool filters(const std::string& text) {
  const std::string file = as_file(text);
  llvm::Expected<Filter> filter = Filter::load(file);
  if (filter)
    return true;
  require(llvm::toString(filter.takeError()).find(file) != std::string::npos,
          "an error names the file");
  return false;
}

} // namespace pm::fuzz
