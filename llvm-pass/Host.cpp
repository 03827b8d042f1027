#include "Host.h"

#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <dlfcn.h>
#include <string>

#define PM_QUOTE(Name) #Name
#define PM_EXPAND_AND_QUOTE(Name) PM_QUOTE(Name)

namespace pm {

template <typename Signature> static Signature *findInHost(const char *Name) {
  return reinterpret_cast<Signature *>(dlsym(RTLD_DEFAULT, Name));
}

bool checkHostVersion() {
  std::string Host = "15 or older";
  if (auto *GetVersion = findInHost<void(unsigned *, unsigned *, unsigned *)>(
          "LLVMGetVersion")) {
    unsigned Major = 0;
    GetVersion(&Major, nullptr, nullptr);
    if (Major == LLVM_VERSION_MAJOR)
      return true;
    Host = std::to_string(Major);
  } else if (LLVM_VERSION_MAJOR < 16 ||
             !findInHost<void()>("LLVMInitializeCore")) {
    return true; // The version cannot be told.
  }
  std::fprintf(stderr,
               "PriorModel: this plugin is for LLVM %d, but the compiler is of "
               "LLVM %s. Use clang-%d or pm-cc, or build PriorModel with "
               "-DLLVM_DIR= for this compiler.\n",
               LLVM_VERSION_MAJOR, Host.c_str(), LLVM_VERSION_MAJOR);
  return false;
}

void registerAssemblyParser() {
  if (auto *Register =
          findInHost<void()>(PM_EXPAND_AND_QUOTE(LLVM_NATIVE_ASMPARSER)))
    Register();
}

} // namespace pm
