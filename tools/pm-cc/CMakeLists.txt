add_library(pm_wrapper STATIC command.cpp toolchain.cpp)
target_compile_definitions(pm_wrapper PRIVATE
  "PM_LLVM_MAJOR=${LLVM_VERSION_MAJOR}" "PM_LLVM_BIN=\"${LLVM_TOOLS_BINARY_DIR}\"")

function(pm_add_wrapper name variable compiler fortran)
  add_executable(${name} main.cpp)
  target_compile_definitions(${name} PRIVATE "PM_WRAPPER=\"${name}\"" "PM_VARIABLE=\"${variable}\""
                             "PM_COMPILER=\"${compiler}\"" "PM_FORTRAN=${fortran}")
  target_link_libraries(${name} PRIVATE pm_wrapper)
  add_dependencies(${name} PMPass)
  install(TARGETS ${name} RUNTIME DESTINATION bin)
endfunction()

pm_add_wrapper(pm-cc PM_CC clang false)
pm_add_wrapper(pm-c++ PM_CXX clang++ false)
pm_add_wrapper(pm-fc PM_FC flang true)
