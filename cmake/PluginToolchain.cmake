# Finds the LLVM that the plugin is built for: that of the clang on PATH, unless LLVM_DIR is given.
# Sets PM_CLANG and PM_LLVM_LINK besides LLVM's own variables.

if(NOT LLVM_DIR)
  find_program(default_clang clang NO_CACHE)
  if(NOT default_clang)
    message(FATAL_ERROR "The plugin needs clang on PATH, or -DLLVM_DIR=<llvm>/lib/cmake/llvm. "
                        "-DPM_BUILD_PASS=OFF builds the modeler alone.")
  endif()
  # Asks clang where it lives, as the name on PATH may be a link or a compiler cache.
  execute_process(COMMAND "${default_clang}" -print-resource-dir
                  OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(SET llvm_libraries NORMALIZE "${resources}/../..")
  find_package(LLVM CONFIG PATHS "${llvm_libraries}/cmake/llvm" NO_DEFAULT_PATH)
  if(NOT LLVM_FOUND)
    message(FATAL_ERROR "${default_clang} comes without LLVM's development files. "
                        "Install them (llvm-dev), or name another LLVM with -DLLVM_DIR=.")
  endif()
else()
  find_package(LLVM CONFIG REQUIRED)
endif()

if(LLVM_VERSION_MAJOR LESS 14)
  message(FATAL_ERROR "The plugin needs LLVM 14 or later, not ${LLVM_PACKAGE_VERSION}.")
endif()
message(STATUS "Building the plugin for LLVM ${LLVM_PACKAGE_VERSION}")

find_program(PM_CLANG clang PATHS "${LLVM_TOOLS_BINARY_DIR}" NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_program(PM_LLVM_LINK llvm-link PATHS "${LLVM_TOOLS_BINARY_DIR}"
             NO_DEFAULT_PATH NO_CACHE REQUIRED)
