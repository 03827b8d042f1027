add_executable(pm-model command.cpp commands.cpp main.cpp shared_options.cpp)
target_compile_definitions(pm-model PRIVATE PM_VERSION="${PROJECT_VERSION}")
# Only the command line is here, and optimising CLI11 triples the time to compile it.
target_compile_options(pm-model PRIVATE -O0)
# The library's own objects go in, so that the program needs no libpriormodel.
target_link_libraries(pm-model PRIVATE pm_public CLI11::CLI11)
# glibc's allocator slows down as the models of thousands of call paths fragment its heap.
find_package(mimalloc 2 QUIET)
if(mimalloc_FOUND)
  target_link_libraries(pm-model PRIVATE mimalloc)
endif()
pm_compile_as_one(pm-model)
install(TARGETS pm-model)
