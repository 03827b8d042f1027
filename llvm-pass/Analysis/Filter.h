#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace pm {

/// A filter file in Score-P's syntax. The last rule that matches decides.
class Filter {
public:
  enum class Verdict { Default, Exclude, Include };

  struct Rule {
    std::string Pattern;
    bool Include;
    bool Mangled;
  };

  /// Errors name the file and the line.
  static llvm::Expected<Filter> load(llvm::StringRef Path);

  [[nodiscard]] Verdict judge(const llvm::Function &F) const;

private:
  std::vector<Rule> FileRules;
  std::vector<Rule> RegionRules;
};

} // namespace pm
