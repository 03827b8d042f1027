#pragma once

/// Questions to the compiler that has loaded the plugin. They use only LLVM's C
/// interface, which is the same in every version.

namespace pm {

/// Says what to do, and returns false, if the compiler is of another LLVM.
bool checkHostVersion();

/// The runtime comes as assembly, for which flang registers no parser.
void registerAssemblyParser();

} // namespace pm
