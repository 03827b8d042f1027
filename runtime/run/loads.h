#pragma once

/// Where this copy of the runtime lives. In a library that dlclose unmaps, its end is not the
/// process's, and the next dlopen starts it afresh.

#include "support/basics.h"

void pm_library_start(void);

/// Whether dlclose, and not the end of the process, is unloading the runtime. Call it once.
bool pm_library_stop(void);

bool pm_is_in_executable(void);

/// Whether the address is known to lie in the runtime's own executable or library.
bool pm_lasts_with_runtime(const void* address);

/// Whether an earlier load of this library has written a dump for the process.
bool pm_library_has_reported(void);
void pm_library_note_report(void);
