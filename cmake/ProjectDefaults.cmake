# Settings that every target shares.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# Aggregates are initialised up to the last member that differs from its default.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${PM_WERROR}>:-Werror>)

# Installed programs find libraries that came from a module or a prefix of the user's own.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
