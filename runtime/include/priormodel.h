#ifndef PRIORMODEL_H
#define PRIORMODEL_H

/* Optional calls for programs measured with PriorModel. The plugin redirects them to its runtime.
 * Without the plugin they do nothing, and no library is needed either way. */

#ifdef __cplusplus
extern "C" {
#endif

/* Starts a region, which becomes a call path below the current one. The name is copied. */
void pm_region_begin(const char* name);

/* Ends the innermost region, which must have this name. */
void pm_region_end(const char* name);

/* Adds a parameter to the run's configuration. PM_PARAMS takes precedence. */
void pm_set_parameter(const char* name, double value);

/* NOLINTBEGIN(misc-definitions-in-headers): weak definitions stand in for a library. */
__attribute__((weak)) void pm_region_begin(const char* name) {
  (void)name;
}

__attribute__((weak)) void pm_region_end(const char* name) {
  (void)name;
}

__attribute__((weak)) void pm_set_parameter(const char* name, double value) {
  (void)name;
  (void)value;
}
/* NOLINTEND(misc-definitions-in-headers) */

#ifdef __cplusplus
}
#endif

#endif
