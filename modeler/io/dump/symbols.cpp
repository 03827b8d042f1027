#include "io/dump/symbols.hpp"

#include "io/text.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace pm::io {
namespace {

std::string demangle_cxx(const std::string& symbol) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  std::string name = demangled ? demangled.get() : symbol;
  for (std::size_t tag = 0; (tag = name.find("[abi:", tag)) != std::string::npos;)
    name.erase(tag, std::min(name.find(']', tag), name.size()) + 1 - tag);
  return name;
}

/// Flang writes names in lower case, each after a capital for its kind: module, submodule,
/// host function or procedure.
std::string demangle_fortran(const std::string& symbol) {
  if (symbol == "_QQmain")
    return "MAIN";
  std::string name;
  for (const char c : std::string_view(symbol).substr(2)) {
    if (c < 'A' || c > 'Z')
      name += c;
    else if (std::string_view("MSFP").find(c) == std::string_view::npos)
      return symbol;
    else if (!name.empty() && name.back() != ':')
      name += "::";
  }
  return name.empty() ? symbol : name;
}

} // namespace

std::string demangle(const std::string& symbol) {
  const std::string name = starts_with(symbol, "_Z")   ? demangle_cxx(symbol)
                           : starts_with(symbol, "_Q") ? demangle_fortran(symbol)
                                                       : symbol;
  return as_one_region(name);
}

} // namespace pm::io
