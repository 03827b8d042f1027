pm_add_unit_test(api SOURCES saved_test.cpp settings_test.cpp LIBRARIES pm_api)
