#include "io/join/region_name.hpp"

#include "core/mpi_operation.hpp"
#include "core/names.hpp"
#include "io/dump/symbols.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cctype>

namespace pm::io {
namespace {

/// GCC names its specialised copies of a function after it.
std::string_view without_clone_suffix(std::string_view name) {
  for (const std::string_view suffix :
       {" [clone ", ".constprop.", ".isra.", ".part.", ".lto_priv."})
    name = name.substr(0, name.find(suffix));
  return name;
}

/// `Exchange (w/ Allgather)` is `Exchange`.
std::string_view without_remark(std::string_view name) {
  const std::size_t remark = name.find(" (");
  return remark != std::string_view::npos && ends_with(name, ")") && name.find('(') == remark + 1 &&
                 name.find("::") == std::string_view::npos
             ? name.substr(0, remark)
             : name;
}

/// A module's procedure is `__m_MOD_p` to gfortran, `m_mp_p_` to Intel, and `m.p_` to Score-P.
std::string with_module_as_scope(std::string name) {
  for (const std::string_view separator : {"_MOD_", "_mp_", "."})
    if (const std::size_t at = name.find(separator);
        at != std::string::npos && (separator == "_MOD_" || ends_with(name, "_")))
      return name.replace(at, separator.size(), "::");
  return name;
}

std::string letters_of(std::string_view scope) {
  std::string letters = lower_case(scope);
  const bool is_operator = starts_with(scope, "operator");
  const auto is_dropped = [&](unsigned char c) {
    return c == ' ' || (!is_operator && std::ispunct(c) != 0);
  };
  letters.erase(std::remove_if(letters.begin(), letters.end(), is_dropped), letters.end());
  return starts_with(scope, "~") ? "~" + letters : letters.empty() ? std::string(scope) : letters;
}

} // namespace

RegionName::RegionName(std::string_view region)
    : signature_(demangle(std::string(without_clone_suffix(trim(region))))) {
  if (const auto mpi = MpiOperation::parse(signature_)) {
    signature_ = "mpi_" + mpi->name;
    scopes_ = {signature_};
    return;
  }
  const std::string name = with_module_as_scope(short_region_name(without_remark(signature_)));
  std::string_view rest = name;
  for (std::size_t end = 0; (end = rest.find("::")) != std::string_view::npos;
       rest.remove_prefix(end + 2))
    scopes_.push_back(letters_of(rest.substr(0, end)));
  scopes_.push_back(letters_of(rest));
  // Only some tools write the return type, and they space the parameters differently.
  if (const std::size_t open = signature_.find('('); open != std::string::npos) {
    signature_ = name + signature_.substr(open);
    signature_.erase(std::remove(signature_.begin(), signature_.end(), ' '), signature_.end());
  }
}

std::optional<int> RegionName::distance(const RegionName& other) const {
  const auto [own, others] =
      std::mismatch(scopes_.rbegin(), scopes_.rend(), other.scopes_.rbegin(), other.scopes_.rend());
  if (own != scopes_.rend() && others != other.scopes_.rend())
    return std::nullopt;
  return signature_ == other.signature_ ? 0 : scopes_.size() == other.scopes_.size() ? 1 : 2;
}

} // namespace pm::io
