pm_add_unit_test(io
  SOURCES
    json_lines_test.cpp
    support.cpp
  LIBRARIES pm_io)
