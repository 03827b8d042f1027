# Finds one mpi.h for each family of MPI libraries; the runtime is compiled against them all.
# Sets PM_MPI_FAMILIES, and PM_MPI_<family>_INCLUDES and PM_MPI_<family>_COMPILER for each.

include_guard(GLOBAL)

set(PM_MPI_COMPILERS "mpicc;mpicc.openmpi;mpicc.mpich;smpicc" CACHE STRING
    "MPI compiler wrappers to support; the first of each family counts")

function(pm_find_mpi_headers)
  set(probe "${PROJECT_BINARY_DIR}/CMakeFiles/mpi_probe.c")
  file(WRITE "${probe}" "#include <mpi.h>\n")
  set(families "")
  foreach(name IN LISTS PM_MPI_COMPILERS)
    unset(compiler)
    find_program(compiler "${name}" NO_CACHE)
    if(NOT compiler)
      continue()
    endif()
    execute_process(COMMAND "${compiler}" -show "${probe}" OUTPUT_VARIABLE command ERROR_QUIET)
    separate_arguments(includes UNIX_COMMAND "${command}")
    list(FILTER includes INCLUDE REGEX "^-I.")
    list(REMOVE_ITEM includes -I/usr/include)
    execute_process(COMMAND "${PM_CLANG}" ${includes} -E -dM "${probe}"
                    OUTPUT_VARIABLE macros ERROR_QUIET)
    if(macros MATCHES "#define MPI_ABI_VERSION [1-9]")
      continue() # The runtime knows the standard interface without a header.
    elseif(macros MATCHES "#define OPEN_MPI ")
      set(family openmpi)
    elseif(macros MATCHES "#define SMPI_H ")
      set(family smpi)
    elseif(macros MATCHES "#define MPICH_NAME ")
      set(family mpich)
    else()
      message(WARNING "${compiler} belongs to no known family of MPI libraries")
      continue()
    endif()
    if(NOT family IN_LIST families)
      list(APPEND families ${family})
      list(TRANSFORM includes REPLACE "^-I" "")
      set(PM_MPI_${family}_INCLUDES "${includes}" CACHE INTERNAL "")
      set(PM_MPI_${family}_COMPILER "${compiler}" CACHE INTERNAL "")
    endif()
  endforeach()
  set(PM_MPI_FAMILIES "${families}" CACHE INTERNAL "")
endfunction()

pm_find_mpi_headers()
if(PM_MPI_FAMILIES)
  message(STATUS "Counting bytes for these MPI libraries: ${PM_MPI_FAMILIES}")
else()
  message(WARNING "No mpi.h was found, so the plugin will count the bytes of MPI calls only with "
                  "the standard ABI of MPI 5. Name your mpicc with -DPM_MPI_COMPILERS=.")
endif()
