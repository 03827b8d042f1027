function(pm_read_assets variable)
  set(all "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND all "${text}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

pm_read_assets(page page/report.html)
pm_read_assets(style page/report.css)
pm_read_assets(script
  page/text.js page/evaluator.js page/items.js page/state.js page/address.js page/axes.js
  page/drawing.js page/figure.js page/answer.js page/ranking.js page/tree.js page/model_plot.js
  page/stacked_plot.js page/heat_map.js page/detail.js page/main.js)
pm_read_assets(operations page/operations.js)
configure_file(assets.cpp.in assets.cpp @ONLY)

pm_add_modeler_library(html_report
  SOURCES
    html_report.cpp
    model_program.cpp
    recording.cpp
    report_data.cpp
    "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp"
  PUBLIC pm_queries
  PRIVATE pm_report nlohmann_json::nlohmann_json)
