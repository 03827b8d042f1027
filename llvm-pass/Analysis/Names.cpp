#include "Analysis/Names.h"

#include "abi.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace pm {

static constexpr const char *FortranProgram = "_QQmain";

std::optional<MpiName> parseMpiName(StringRef Symbol) {
  unsigned Flags = 0;
  if (Symbol.consume_front("MPI_")) {
    // Predefined callbacks are in capitals, and MPI_T is the tools interface.
    if (Symbol.size() < 2 || Symbol.upper() == Symbol ||
        hasPrefix(Symbol, "T_"))
      return std::nullopt;
    if (Symbol.consume_back("_c"))
      Flags |= pm_mpi_large_counts;
  } else if (Symbol.consume_front("mpi_") && Symbol.consume_back("_")) {
    Flags |= pm_mpi_fortran;
    Symbol.consume_back("_");
    // The standard's names are as in mpi_send_c_f08ts. MPICH 4.0 had
    // mpi_send_f08ts_large.
    const bool Large = Symbol.consume_back("_large");
    if (Symbol.consume_back("_f08ts"))
      Flags |= pm_mpi_f08 | pm_mpi_descriptors;
    else if (Symbol.consume_back("_f08"))
      Flags |= pm_mpi_f08;
    else if (Symbol.consume_back("_fts"))
      Flags |= pm_mpi_descriptors;
    if (Large && !(Flags & pm_mpi_f08))
      return std::nullopt;
    if (Large || ((Flags & pm_mpi_f08) && Symbol.consume_back("_c")))
      Flags |= pm_mpi_large_counts;
  } else {
    return std::nullopt;
  }
  const std::string Name =
      Symbol.take_front().upper() + Symbol.drop_front().lower();
  const StringRef Suffix = StringRef(Name).rsplit('_').second;
  if (Name.empty() || Name == "Wtime" || Name == "Wtick" || Suffix == "f2c" ||
      Suffix == "c2f" || Suffix == "fromint" || Suffix == "toint")
    return std::nullopt;
  return MpiName{"MPI_" + Name, Flags};
}

std::string regionName(const Function &F) {
  StringRef Symbol = F.getName();
  if (Symbol == FortranProgram)
    return "main";
  if (!Symbol.consume_front("_Q") || hasPrefix(Symbol, "Q"))
    return GlobalValue::dropLLVMManglingEscape(F.getName()).str();
  // Flang puts a capital before each scope's name: _QMsolverPstep.
  std::string Name;
  for (const char C : Symbol) {
    if (toLower(C) == C)
      Name += C;
    else if (!Name.empty())
      Name += "::";
  }
  return Name;
}

static std::string takeDemangled(char *Text) {
  std::string Result = Text ? Text : "";
  std::free(Text);
  return Result;
}

std::vector<std::string> readableNames(const Function &F) {
  const std::string Name = regionName(F);
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str())) {
    StringRef WithoutFortranSuffix = Name;
    WithoutFortranSuffix.consume_back("_");
    return {Name, WithoutFortranSuffix.str()};
  }
  const std::string Bare =
      takeDemangled(Demangler.getFunctionName(nullptr, nullptr));
  return {demangle(Name), Bare,
          Bare +
              takeDemangled(Demangler.getFunctionParameters(nullptr, nullptr))};
}

std::string counterPrefix(const Function &F) {
  std::string Name = regionName(F);
  ItaniumPartialDemangler Demangler;
  if (!hasPrefix(Name, "_Z") || Demangler.partialDemangle(Name.c_str()))
    return Name;
  std::string Base =
      takeDemangled(Demangler.getFunctionBaseName(nullptr, nullptr));
  erase_if(Base, [](char C) { return !isAlnum(C) && C != '_'; });
  // The hash tells overloads and instances of a template apart.
  const uint64_t SixDigits = 0x100000 + xxHash64(Name) % 0xf00000;
  return Base + "." + utohexstr(SixDigits, /*LowerCase=*/true);
}

std::string sourceFile(const Function &F) {
  const DISubprogram *Subprogram = F.getSubprogram();
  return Subprogram ? Subprogram->getFilename().str()
                    : F.getParent()->getSourceFileName();
}

std::string absoluteSourceFile(const Function &F) {
  SmallString<128> Path(sourceFile(F));
  if (F.getSubprogram() && sys::path::is_relative(Path)) {
    Path = F.getSubprogram()->getDirectory();
    sys::path::append(Path, sourceFile(F));
  }
  if (!sys::fs::make_absolute(Path))
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

bool isInLibraryNamespace(StringRef Symbol) {
  static constexpr const char *Namespaces[] = {
      "St",      "Sa",         "Sb",      "Ss",     "Si",       "So",
      "Sd",      "9__gnu_cxx", "6__pstl", "5boost", "5Eigen",   "3fmt",
      "6spdlog", "6ranges",    "3CLI",    "3MPI",   "3tbb",     "6oneapi",
      "6Kokkos", "4RAJA",      "6thrust", "4absl",  "8nlohmann"};
  if (!Symbol.consume_front("_Z"))
    return false;
  // Past the marks of local names, nested names and their qualifiers.
  Symbol = Symbol.ltrim("ZNrVKRO");
  return any_of(Namespaces,
                [&](const char *Name) { return hasPrefix(Symbol, Name); });
}

std::string parallelRegionName(unsigned Ordinal) {
  return "omp_parallel_" + std::to_string(Ordinal);
}

bool isStepOperator(const Function &F) {
  const std::string Name = F.getName().str();
  const auto MayBe = [&](const char *Code) {
    return F.getName().contains(Code);
  };
  if (!MayBe("ppE") && !MayBe("mmE") && !MayBe("pLE") && !MayBe("mIE") &&
      !MayBe("ppB") && !MayBe("mmB")) // Spares demangling most names.
    return false;
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()))
    return false;
  const std::string Base =
      takeDemangled(Demangler.getFunctionBaseName(nullptr, nullptr));
  return Base == "operator++" || Base == "operator--" || Base == "operator+=" ||
         Base == "operator-=";
}

const char *stdExtremum(const Function &F) {
  StringRef Name = F.getName();
  if (F.arg_size() != 2 || !F.getReturnType()->isPointerTy() ||
      !(Name.consume_front("_ZSt3") || Name.consume_front("_ZNSt3__13")))
    return nullptr;
  if (hasPrefix(Name, "min"))
    return "min";
  return hasPrefix(Name, "max") ? "max" : nullptr;
}

bool isOpenMpBody(const Function &F) {
  return F.hasLocalLinkage() && F.getName().contains(".omp_");
}

bool isCompilerGenerated(const Function &F) {
  const StringRef Name = F.getName();
  const bool WrapsFortranProgram =
      Name == "main" && F.getParent()->getFunction(FortranProgram);
  return WrapsFortranProgram || isOpenMpBody(F) || hasPrefix(Name, "_ZT") ||
         hasPrefix(Name, "__cxx_") || hasPrefix(Name, "_GLOBAL__") ||
         hasPrefix(Name, "_Fortran") || hasPrefix(Name, "__clang_") ||
         hasPrefix(Name, "__tls_") || hasPrefix(Name, ".");
}

bool isEntryPoint(const Function &F) {
  return F.getName() == FortranProgram ||
         (F.getName() == "main" && !isCompilerGenerated(F));
}

} // namespace pm
