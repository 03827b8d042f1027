pm_add_unit_test(fit
  SOURCES cost_fit_test.cpp
  LIBRARIES pm_analysis)
