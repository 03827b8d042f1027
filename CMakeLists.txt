cmake_minimum_required(VERSION 3.20)
project(PriorModel VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Performance models from noise-free counts")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

option(PM_BUILD_PASS "Build the compiler plugin and its runtime (needs LLVM and Clang)" ON)
option(PM_BUILD_MODELER "Build the library, pm-model and the other programs" ON)
option(PM_BUILD_TESTS "Build the tests (needs GoogleTest, RapidCheck and lit)" OFF)
option(PM_WERROR "Treat compiler warnings as errors" OFF)
# The tests need both of these.
include(CMakeDependentOption)
cmake_dependent_option(PM_BUILD_PROGRAMS "Build the programs" ON "NOT PM_BUILD_TESTS" ON)
cmake_dependent_option(PM_BUILD_PYTHON "Build the Python package" OFF "NOT PM_BUILD_TESTS" ON)

include(ProjectDefaults)
include(UnityBuild)

if(PM_BUILD_PASS)
  include(PluginToolchain)
  add_subdirectory(runtime)
  add_subdirectory(llvm-pass)
endif()
if(PM_BUILD_MODELER)
  include(ModelerDependencies)
  add_subdirectory(modeler)
endif()
if(PM_BUILD_PROGRAMS)
  add_subdirectory(tools)
endif()

if(PM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

include(Packaging)
