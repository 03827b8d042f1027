find_package(ZLIB REQUIRED)

pm_add_modeler_library(output_file SOURCES output_file.cpp PUBLIC pm_core)
pm_add_modeler_library(value_list SOURCES value_list.cpp PUBLIC pm_core)

# Options by name, and saved models.
pm_add_modeler_library(api
  SOURCES
    saved/format.cpp
    saved/reader.cpp
    saved/writer.cpp
    settings.cpp
  PUBLIC pm_io pm_output_file pm_queries pm_value_list
  PRIVATE ZLIB::ZLIB)
target_include_directories(pm_api SYSTEM PRIVATE "${RAPIDJSON_INCLUDE_DIR}")
# Its functions have the names of the reader's.
set_source_files_properties(saved/writer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The work is done in the libraries below, and optimising this triples the time to compile it.
target_compile_options(pm_api PRIVATE -O0)

# The public API, for the shared library, the Python module and pm-model.
add_library(pm_public OBJECT
  public/advising.cpp
  public/answers.cpp
  public/findings.cpp
  public/fitting.cpp
  public/law_documents.cpp
  public/laws.cpp
  public/listings.cpp
  public/measurements.cpp
  public/planning.cpp
  public/query.cpp
  public/source.cpp
  public/support.cpp
  public/validating.cpp)
target_include_directories(pm_public PUBLIC "${PROJECT_SOURCE_DIR}/modeler/include")
target_compile_definitions(pm_public PRIVATE PM_VERSION="${PROJECT_VERSION}")
target_compile_options(pm_public PRIVATE -O0)
target_link_libraries(pm_public
  PRIVATE pm_api pm_html_report pm_law_report pm_report fmt::fmt TBB::tbb)
pm_compile_as_one(pm_public)
# The linker keeps the first copy of a template that it meets, which must be an optimised one.
set(optimised core numerics classic counts time pipeline queries report io)
list(TRANSFORM optimised REPLACE ".+" "$<TARGET_FILE:pm_\\0>")
target_link_options(pm_public
  INTERFACE LINKER:--whole-archive ${optimised} LINKER:--no-whole-archive)

add_library(priormodel SHARED)
add_library(PriorModel::priormodel ALIAS priormodel)
target_link_libraries(priormodel PRIVATE pm_public)
target_include_directories(priormodel INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/modeler/include>")
target_compile_features(priormodel INTERFACE cxx_std_17)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/public/exports.map")
target_link_options(priormodel PRIVATE "LINKER:--version-script=${exports}")
# The API only grows, so this number stays.
set_target_properties(priormodel PROPERTIES SOVERSION 1 LINK_DEPENDS "${exports}")
install(TARGETS priormodel EXPORT PriorModelTargets
        LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/modeler/include/priormodel" DESTINATION include)
