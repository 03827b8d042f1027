find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
find_package(ZLIB REQUIRED)

pm_add_modeler_library(io
  SOURCES
    collector.cpp
    input_file.cpp
    json.cpp
    json_lines_reader.cpp
    read_experiment.cpp
    text.cpp
    write_experiment.cpp
  PUBLIC pm_core
  PRIVATE ZLIB::ZLIB)
target_include_directories(pm_io SYSTEM PRIVATE "${RAPIDJSON_INCLUDE_DIR}")
