# Script: writes embedded_runtime.cpp from core.bc and mpi.bc in the working directory.
#
# The runtime's identity comes from its sources and not from the bitcode, so that objects compiled
# with different versions of LLVM still share one runtime.

file(GLOB_RECURSE sources "${SOURCE_DIR}/*.c" "${SOURCE_DIR}/*.h")
set(hashes "${FAMILIES}")
foreach(source IN LISTS sources)
  file(SHA1 "${source}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA1 identity "${hashes}")
string(SUBSTRING "${identity}" 0 8 identity)

set(code "#include <string_view>\nnamespace pm {\n")
string(APPEND code "extern const std::string_view RuntimeIdentity = \"${identity}\";\n")
foreach(part Core Mpi)
  string(TOLOWER "${part}.bc" file)
  file(READ "${file}" bytes HEX)
  file(SIZE "${file}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND code "alignas(8) static const char ${part}Bytes[] = \"${bytes}\";\n"
                     "extern const std::string_view ${part}Bitcode(${part}Bytes, ${size});\n")
endforeach()
file(WRITE embedded_runtime.cpp "${code}}\n")
