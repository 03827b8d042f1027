# Script: turns the runtime's bitcode into assembly that can be pasted into any object file, and
# writes that as strings to embedded_runtime.cpp. Assembling it takes a tenth of the time that
# generating code from bitcode would, and this is paid for every file that the user compiles.
#
# Takes SOURCE_DIR, CLANG, LLVM_LINK, FAMILIES, and the lists Core and Mpi of bitcode files.

# From the sources and not from the code, so that objects compiled with different versions of LLVM
# still share one runtime, while those of different releases never do.
file(GLOB_RECURSE sources "${SOURCE_DIR}/*.c" "${SOURCE_DIR}/*.h")
set(hashes "${FAMILIES}")
foreach(source IN LISTS sources)
  file(SHA1 "${source}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA1 identity "${hashes}")
string(SUBSTRING "${identity}" 0 8 identity)
set(prefix "__pm_${identity}_")

# Gives every symbol a name that cannot collide with one of the program's.
function(rename_symbols part result)
  execute_process(COMMAND "${LLVM_LINK}" -S ${${part}} OUTPUT_VARIABLE ir
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "\ndefine internal [^@]*@[A-Za-z0-9_.]+|\n@[A-Za-z0-9_.]+ = internal"
         definitions "${ir}")
  foreach(definition IN LISTS definitions)
    string(REGEX MATCH "@([A-Za-z0-9_.]+)" name "${definition}")
    string(REPLACE "." "\\." pattern "${name}")
    string(REGEX REPLACE "${pattern}([^A-Za-z0-9_.])" "@pm.${part}.${CMAKE_MATCH_1}\\1" ir "${ir}")
  endforeach()
  string(REPLACE "@pm_" "@${prefix}" ir "${ir}")
  set(${result} "${ir}" PARENT_SCOPE)
endfunction()

# Puts all of a part into one group of sections, which the linker keeps once and whole.
function(assemble part group result)
  rename_symbols(${part} ir)
  file(WRITE ${part}.ll "${ir}")
  string(REGEX MATCH "target triple = \"([^\"]*)" triple "${ir}")
  execute_process(COMMAND "${CLANG}" "--target=${CMAKE_MATCH_1}"
                          -O2 -fPIC -ffunction-sections -fdata-sections -fno-addrsig
                          -fno-verbose-asm -Xclang -disable-llvm-passes -S ${part}.ll -o -
                  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "\t\\.(file\t|ident\t|section\t\"?\\.note)[^\n]*\n" "" text "${text}")
  # Calls of libc's functions go to those of runtime/libc.
  file(STRINGS Core.ll own REGEX "^define .*@${prefix}libc_")
  list(TRANSFORM own REPLACE ".*@${prefix}libc_([a-z_]+).*" "\\1")
  list(JOIN own "|" own)
  string(REGEX REPLACE "(\t[a-z]+\t\\*?)(${own})(@PLT|@GOTPCREL|\n)" "\\1${prefix}libc_\\2\\3"
         text "${text}")
  # The runtime's code reaches 2 GB, and the program's arrays in .bss may be larger.
  string(REGEX REPLACE "\t\\.section\t\\.bss([^,]*,\"aw\",.)nobits" "\t.section\t.data\\1progbits"
         text "${text}")
  string(REGEX REPLACE
         "\t\\.section\t\\.(text|bss|tbss|tdata|rodata\\.str[0-9.]+|rodata\\.cst[0-9]+|rodata|data\\.rel\\.ro|data)[^,]*,\"([A-Za-z]*)\",([^\n]*)"
         "\t.section\t.\\1.pm,\"\\2G\",\\3,${prefix}${group},comdat" text "${text}")
  string(REPLACE "\t.globl\t" "\t.weak\t" text "${text}")
  string(REGEX REPLACE "([^\"])\\.L" "\\1.Lpm${part}" text "${text}")
  # Link-time optimisation drops the labels of symbols that another object defines, so their sizes
  # must not depend on them.
  string(REGEX REPLACE "\n(${prefix}[a-z_]+):" "\n\\1:\n.L\\1:" text "${text}")
  string(REPLACE "-${prefix}" "-.L${prefix}" text "${text}")
  # It also joins the assembly of all files.
  set(guard ".L${prefix}${part}")
  set(${result} ".ifndef ${guard}\n.set ${guard}, 1\n.pushsection .text\n${text}.popsection\n.endif\n"
      PARENT_SCOPE)
endfunction()

assemble(Core rt_load core)
assemble(Mpi rt_mpi_before mpi)
file(STRINGS Core.ll triple REGEX "^target triple")
string(REGEX MATCH "\".*\"" triple "${triple}")
file(WRITE embedded_runtime.cpp "namespace pm {
extern const char RuntimePrefix[] = \"${prefix}\";
extern const char RuntimeTriple[] = ${triple};
extern const char RuntimeMpiFamilies[] = \"${FAMILIES}\";
extern const char CoreAssembly[] = R\"pm(${core})pm\";
extern const char MpiAssembly[] = R\"pm(${mpi})pm\";
}\n")
