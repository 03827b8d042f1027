find_package(ZLIB REQUIRED)
find_package(pugixml REQUIRED)
# The CMake packages of these two differ among distributions, and libzip's needs its programs.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(LIBZIP_LIBRARY zip REQUIRED)

pm_add_modeler_library(io
  SOURCES
    caliper/cali_stream.cpp
    caliper/caliper_reader.cpp
    caliper/json_records.cpp
    caliper/parameters.cpp
    caliper/records.cpp
    caliper/run.cpp
    collector.cpp
    cube/anchor.cpp
    cube/cube_reader.cpp
    cube/cube_writer.cpp
    cube/inflate.cpp
    cube/metric_rows.cpp
    cube/profile.cpp
    cube/run_folder.cpp
    cube/tar.cpp
    detect_format.cpp
    dump/dump_file.cpp
    dump/dump_reader.cpp
    dump/pilot_filter.cpp
    dump/probes.cpp
    dump/run_checks.cpp
    dump/run_parts.cpp
    dump/run_set.cpp
    dump/structure.cpp
    dump/symbols.cpp
    duration.cpp
    extra_p/experiment_reader.cpp
    extra_p/indentation.cpp
    extra_p/json_reader.cpp
    extra_p/text_reader.cpp
    extra_p/version3_reader.cpp
    find_inputs.cpp
    input_file.cpp
    join/join.cpp
    join/matching.cpp
    join/options.cpp
    join/parameters.cpp
    join/region_name.cpp
    join/steps.cpp
    join/transfer.cpp
    json.cpp
    json_lines/json_lines_reader.cpp
    machine/machine_file.cpp
    parallel_read.cpp
    read_experiment.cpp
    score_p_bytes.cpp
    series.cpp
    table/columns.cpp
    table/cost.cpp
    table/design.cpp
    table/layout.cpp
    table/levels.cpp
    table/numbers.cpp
    table/rows.cpp
    table/table_reader.cpp
    text.cpp
    write_experiment.cpp
  PUBLIC pm_core
  PRIVATE Boost::headers pugixml::pugixml TBB::tbb ZLIB::ZLIB "${LIBZIP_LIBRARY}")
target_include_directories(pm_io SYSTEM PRIVATE "${RAPIDJSON_INCLUDE_DIR}" "${LIBZIP_INCLUDE_DIR}")
