pm_add_unit_test(core
  SOURCES experiment_test.cpp normal_form_test.cpp
  LIBRARIES pm_core)
