pm_add_unit_test(core
  SOURCES collectives_test.cpp
          experiment_test.cpp expression_test.cpp metrics_test.cpp mpi_operation_test.cpp
          normal_form_test.cpp title_test.cpp
  LIBRARIES pm_core)
