# The package lands in python/priormodel of the build folder; setup.py takes the module from there.
if(PM_BUILD_TESTS)
  # The interpreter that runs the tests, which is the one that has Debian's packages.
  find_program(PM_PYTHON python3 HINTS /usr/bin REQUIRED)
  set(Python3_EXECUTABLE "${PM_PYTHON}")
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED)

set(package "${PROJECT_BINARY_DIR}/python/priormodel")
pybind11_add_module(priormodel_python NO_EXTRAS module.cpp)
# The library's own objects go in, so that a wheel needs no libpriormodel.
target_link_libraries(priormodel_python PRIVATE pm_public)
target_link_options(priormodel_python PRIVATE "LINKER:--exclude-libs,ALL")
# It only passes calls on, and optimising pybind11 doubles the time to compile it.
target_compile_options(priormodel_python PRIVATE -O0)
set_target_properties(priormodel_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")

file(GLOB sources CONFIGURE_DEPENDS priormodel/*.py priormodel/*.pyi priormodel/py.typed)
file(MAKE_DIRECTORY "${package}")
foreach(source IN LISTS sources)
  configure_file("${source}" "${package}" COPYONLY)
endforeach()
