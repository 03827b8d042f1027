pm_add_unit_test(classic
  SOURCES classic_test.cpp
  LIBRARIES pm_pipeline)
