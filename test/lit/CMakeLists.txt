find_package(Python3 3.8 REQUIRED COMPONENTS Interpreter)
# Any recent lit will do, and not every LLVM package has one.
file(GLOB lit_folders /usr/lib/llvm-*/build/utils/lit)
find_program(PM_LIT NAMES lit.py lit llvm-lit
             HINTS "${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit" ${lit_folders} REQUIRED)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND Python3::Interpreter "${PM_LIT}" --verbose --show-unsupported
                          "${CMAKE_CURRENT_BINARY_DIR}")
