find_package(rapidcheck REQUIRED)
find_package(ZLIB REQUIRED)

pm_add_unit_test(io
  SOURCES
    caliper_test.cpp
    cube_bytes_test.cpp
    cube_test.cpp
    cube_writer_test.cpp
    cubex_writer.cpp
    dump_structure_test.cpp
    dump_test.cpp
    extra_p_formats_test.cpp
    extra_p_legacy_test.cpp
    join_test.cpp
    json_lines_test.cpp
    property_test.cpp
    sample_data_test.cpp
    support.cpp
    table_layout_test.cpp
    table_test.cpp
    units_test.cpp
  LIBRARIES pm_io fmt::fmt rapidcheck ZLIB::ZLIB)
target_compile_definitions(test_io PRIVATE PM_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
