pm_add_unit_test(core
  SOURCES experiment_test.cpp formula_test.cpp
  LIBRARIES pm_core)
