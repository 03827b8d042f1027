find_package(ZLIB REQUIRED)

pm_add_modeler_library(output_file SOURCES output_file.cpp PUBLIC pm_core)

# What pm-model and the public API share.
pm_add_modeler_library(api
  SOURCES
    saved/format.cpp
    saved/reader.cpp
    saved/writer.cpp
    settings.cpp
  PUBLIC pm_io pm_output_file pm_queries
  PRIVATE ZLIB::ZLIB)
target_include_directories(pm_api SYSTEM PRIVATE "${RAPIDJSON_INCLUDE_DIR}")
# The work is done in the libraries below, and optimising this triples the time to compile it.
target_compile_options(pm_api PRIVATE -O0)
