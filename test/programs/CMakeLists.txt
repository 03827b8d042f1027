# These tests drive whole programs, as users do.
find_program(PM_PYTHON python3 HINTS /usr/bin REQUIRED)

# pm_add_program_test(<name> [<wrapper>]) runs test_<name>.py as the test programs.<name>.
function(pm_add_program_test name)
  add_test(NAME programs.${name}
    COMMAND ${ARGN} "${PM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set_tests_properties(programs.${name} PROPERTIES
    ENVIRONMENT "PM_BUILD_DIR=${PROJECT_BINARY_DIR}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

pm_add_program_test(benchgen)
pm_add_program_test(inputs)
pm_add_program_test(loops)
pm_add_program_test(model)
pm_add_program_test(report)
pm_add_program_test(saved)
pm_add_program_test(validate)
if(PM_BUILD_PASS)
  pm_add_program_test(package)
endif()
pm_add_program_test(laws)
pm_add_program_test(launchers)
pm_add_program_test(run)
pm_add_program_test(run_probes)
pm_add_program_test(slurm "${PROJECT_SOURCE_DIR}/tools/scripts/with-slurm.sh")
if(PM_BUILD_PASS)
  pm_add_program_test(corpus)
  pm_add_program_test(differential)
  pm_add_program_test(launch)
  pm_add_program_test(measure)
  pm_add_program_test(run_safety)
  pm_add_program_test(times)
endif()
