pm_add_unit_test(search
  SOURCES classic_test.cpp exact_test.cpp
  LIBRARIES pm_analysis)
