# The runtime, as two bitcode files that the plugin carries and links into the user's objects.

include(MpiHeaders)

set(core_sources
    dump/collect.c dump/merge.c dump/profile.c dump/publish.c dump/write.c
    run/launch.c run/lifetime.c run/parameters.c
    support/arena.c support/clock.c support/files.c support/text.c
    tree/hooks.c tree/nodes.c tree/regions.c tree/threads.c tree/timing.c)
set(mpi_sources
    mpi/arguments.c mpi/collectives.c mpi/environment.c mpi/hooks.c mpi/point_to_point.c
    mpi/request_table.c mpi/requests.c mpi/traffic.c)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)

set(flags -std=c11 -D_GNU_SOURCE -O2 -fPIC -fno-strict-aliasing -fno-stack-protector
    -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -Wall -Wextra
    $<$<BOOL:${PM_WERROR}>:-Werror> "-I${CMAKE_CURRENT_SOURCE_DIR}")

# Compiles `source` to <name>.bc, with any further arguments as flags, and appends that to `list`.
function(pm_compile_bitcode list name source)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${PM_CLANG}" ${flags} ${ARGN} -emit-llvm -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
            -o "${output}"
    DEPENDS "${source}" ${headers} COMMAND_EXPAND_LISTS VERBATIM)
  set(${list} ${${list}} "${output}" PARENT_SCOPE)
endfunction()

foreach(family IN LISTS PM_MPI_FAMILIES)
  list(TRANSFORM PM_MPI_${family}_INCLUDES PREPEND "-isystem" OUTPUT_VARIABLE includes)
  pm_compile_bitcode(mpi_bitcode ${family} mpi/library.c ${includes})
endforeach()

foreach(part core mpi)
  foreach(source IN LISTS ${part}_sources)
    string(MAKE_C_IDENTIFIER "${source}" name)
    pm_compile_bitcode(${part}_bitcode ${name} ${source})
  endforeach()
  add_custom_command(OUTPUT ${part}.bc
    COMMAND "${PM_LLVM_LINK}" ${${part}_bitcode} -o ${part}.bc
    DEPENDS ${${part}_bitcode} VERBATIM)
endforeach()

add_custom_command(OUTPUT embedded_runtime.cpp
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}"
          "-DFAMILIES=${PM_MPI_FAMILIES}" -P "${PROJECT_SOURCE_DIR}/cmake/EmbedRuntime.cmake"
  DEPENDS core.bc mpi.bc "${PROJECT_SOURCE_DIR}/cmake/EmbedRuntime.cmake" VERBATIM)
add_library(pm_embedded_runtime STATIC "${CMAKE_CURRENT_BINARY_DIR}/embedded_runtime.cpp")
set_target_properties(pm_embedded_runtime PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(pm_embedded_runtime PUBLIC .)

# Never built: it tells editors and clang-tidy how these files are compiled.
add_library(pm_runtime_sources OBJECT EXCLUDE_FROM_ALL ${core_sources} ${mpi_sources})
target_include_directories(pm_runtime_sources PRIVATE .)
target_compile_definitions(pm_runtime_sources PRIVATE _GNU_SOURCE)

configure_file(include/priormodel.h "${PROJECT_BINARY_DIR}/include/priormodel.h" COPYONLY)
install(FILES include/priormodel.h DESTINATION include)
