#include "Options.h"

#include <cstdlib>

using namespace llvm;

namespace pm {

static Error readSwitch(const char *Variable, bool &Value) {
  const StringRef Text(std::getenv(Variable));
  if (Text.empty())
    return Error::success();
  if (Text != "0" && Text != "1")
    return createStringError(inconvertibleErrorCode(),
                             Twine(Variable) + " must be 0 or 1, not '" + Text +
                                 "'");
  Value = Text == "1";
  return Error::success();
}

Expected<Options> readOptions() {
  Options Result;
  if (Error Fault = readSwitch("PM_REQUIREMENTS", Result.Requirements))
    return Fault;
  if (Error Fault = readSwitch("PM_COUNT_IN_MEMORY", Result.CountInMemory))
    return Fault;
  if (Error Fault = readSwitch("PM_EMBED_RUNTIME", Result.EmbedRuntime))
    return Fault;
  const StringRef FilterPath(std::getenv("PM_FILTER"));
  if (!FilterPath.empty())
    if (Error Fault = Filter::load(FilterPath).moveInto(Result.Timing))
      return Fault;
  return Result;
}

} // namespace pm
