pm_add_unit_test(counts
  SOURCES choice_test.cpp limits_test.cpp nest_test.cpp sources_test.cpp
  LIBRARIES pm_pipeline)
