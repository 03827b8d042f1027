#include "parsers.hpp"

#include <nlohmann/json.hpp>

#include <cstdlib>

// In runtime_calls.c. The dump is from malloc.
extern "C" char* pm_fuzz_parameters(const char* text, bool* is_accepted);
extern "C" bool pm_fuzz_merge(const char* text);

namespace pm::fuzz {

bool parameters(const std::string& text) {
  bool is_accepted = false;
  char* dump = pm_fuzz_parameters(text.c_str(), &is_accepted);
  require(nlohmann::json::accept(dump), "the dump is JSON");
  std::free(dump);
  return is_accepted;
}

bool dump_merges(const std::string& text) {
  return pm_fuzz_merge(text.c_str());
}

} // namespace pm::fuzz
