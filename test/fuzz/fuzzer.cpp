/// libFuzzer's entry points. PM_FUZZ names the parser.

#include "parsers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace pm::fuzz {
namespace {

using Parser = bool (*)(const std::string&);

Parser parser = nullptr;
std::size_t inputs = 0;
std::size_t accepted = 0;

Parser find_parser(const char* name) {
  const std::map<std::string, Parser> parsers = {{"readers", readers},
                                                 {"saved_models", saved_models},
                                                 {"run_folders", run_folders},
                                                 {"expressions", expressions},
                                                 {"expectations", expectations},
                                                 {"machine_files", machine_files},
                                                 {"plans", plans},
                                                 {"value_lists", value_lists},
                                                 {"commands", commands},
                                                 {"filters", filters},
                                                 {"parameters", parameters},
                                                 {"dump_merges", dump_merges}};
  const auto found = parsers.find(name != nullptr ? name : "");
  require(found != parsers.end(), "PM_FUZZ names a parser of test/fuzz/parsers.hpp");
  return found->second;
}

void print_summary() {
  std::printf("accepted %zu of %zu inputs\n", accepted, inputs);
}

} // namespace

void require(bool holds, const char* promise) {
  if (holds)
    return;
  (void)std::fprintf(stderr, "It does not hold that %s\n", promise);
  std::abort();
}

std::filesystem::path as_file(const std::string& text) {
  static const int file = memfd_create("input", 0);
  const auto size = static_cast<ssize_t>(text.size());
  require(ftruncate(file, size) == 0 && pwrite(file, text.data(), text.size(), 0) == size,
          "a file in memory can be written");
  return "/proc/self/fd/" + std::to_string(file);
}

} // namespace pm::fuzz

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  pm::fuzz::parser = pm::fuzz::find_parser(std::getenv("PM_FUZZ"));
  return std::atexit(pm::fuzz::print_summary);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ++pm::fuzz::inputs;
  pm::fuzz::accepted += pm::fuzz::parser(std::string(data, data + size)) ? 1 : 0;
  return 0;
}
