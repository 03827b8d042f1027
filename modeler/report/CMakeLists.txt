pm_add_modeler_library(report
  SOURCES
    answer_text.cpp
    bounds_text.cpp
    explanation_text.cpp
    findings_json.cpp
    findings_text.cpp
    forecast_notes.cpp
    listing.cpp
    models_code.cpp
    models_csv.cpp
    models_json.cpp
    models_text.cpp
    plain_listing.cpp
    short_formula.cpp
    text_layout.cpp
    trust_text.cpp
    validation_json.cpp
    validation_text.cpp
  PUBLIC pm_queries
  PRIVATE nlohmann_json::nlohmann_json TBB::tbb)

add_subdirectory(html)
add_subdirectory(laws)
