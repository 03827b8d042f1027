# The runtime, in two parts that the plugin carries and adds to the user's objects.

include(MpiHeaders)

set(core_sources
    dump/collect.c dump/merge.c dump/profile.c dump/publish.c dump/team_time.c dump/write.c
    libc/strings.c libc/system.c
    memory/blocks.c memory/cache.c memory/fortran.c memory/heap.c
    probe/first_touches.c probe/probe.c probe/ranks.c probe/safe_points.c probe/slices.c
    probe/steady.c probe/watchdog.c
    run/derived.c run/host.c run/launch.c run/lifetime.c run/parameters.c
    run/control_groups.c run/cores.c run/loads.c run/processes.c
    support/arena.c support/clock.c support/files.c support/floats.c support/text.c
    tree/fibers.c tree/jumps.c tree/spread.c tree/stacks.c
    tree/hooks.c tree/nodes.c tree/regions.c tree/teams.c tree/threads.c tree/timing.c)
set(mpi_sources
    mpi/arguments.c mpi/collectives.c mpi/environment.c mpi/hooks.c mpi/point_to_point.c
    mpi/rank_cache.c mpi/request_table.c mpi/requests.c mpi/traffic.c mpi/world.c)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)

set(flags -std=c11 -D_GNU_SOURCE -fPIC -fno-strict-aliasing -fno-stack-protector -Wall -Wextra
    $<$<BOOL:${PM_WERROR}>:-Werror> "-I${CMAKE_CURRENT_SOURCE_DIR}")

set(PM_RUNTIME_TARGET "" CACHE STRING "The target triple of measured programs, if not clang's own")
if(PM_RUNTIME_TARGET)
  list(APPEND flags "--target=${PM_RUNTIME_TARGET}")
endif()

# Compiles `source` to <name>.bc, with any further arguments as flags, and appends that to `list`.
function(pm_compile_bitcode list name source)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.bc")
  # Every object file carries the runtime, so all but the busiest code is kept small.
  set(level -Os)
  if(source MATCHES "^(tree/hooks|tree/spread|tree/timing|memory/heap|memory/cache)")
    set(level -O2)
  elseif(source MATCHES "^libc/") # Or their loops would become calls of themselves.
    list(APPEND level -fno-builtin)
  endif()
  add_custom_command(OUTPUT "${output}"
    COMMAND "${PM_CLANG}" ${flags} ${level} ${ARGN} -emit-llvm
            -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${output}"
    DEPENDS "${source}" ${headers} COMMAND_EXPAND_LISTS VERBATIM)
  set(${list} ${${list}} "${output}" PARENT_SCOPE)
endfunction()

pm_compile_bitcode(mpi_bitcode standard mpi/library.c -DPM_STANDARD_ABI)
foreach(family IN LISTS PM_MPI_FAMILIES)
  list(TRANSFORM PM_MPI_${family}_INCLUDES PREPEND "-isystem" OUTPUT_VARIABLE includes)
  pm_compile_bitcode(mpi_bitcode ${family} mpi/library.c ${includes})
endforeach()

foreach(part core mpi)
  foreach(source IN LISTS ${part}_sources)
    string(MAKE_C_IDENTIFIER "${source}" name)
    pm_compile_bitcode(${part}_bitcode ${name} ${source})
  endforeach()
endforeach()

set(embed "${PROJECT_SOURCE_DIR}/cmake/EmbedRuntime.cmake")
add_custom_command(OUTPUT embedded_runtime.cpp
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}"
          "-DCLANG=${PM_CLANG}" "-DLLVM_LINK=${PM_LLVM_LINK}" "-DFAMILIES=${PM_MPI_FAMILIES}"
          "-DCore=${core_bitcode}" "-DMpi=${mpi_bitcode}" -P "${embed}"
  DEPENDS ${core_bitcode} ${mpi_bitcode} "${embed}" VERBATIM)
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
