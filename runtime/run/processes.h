#pragma once

/// What /proc tells of other processes. Safe in a signal handler.

#include "support/text.h"

#include <sys/types.h>

/// Empty if it cannot be read.
PmText pm_process_file(PmArena* scratch, pid_t process, const char* name);

/// The entry that starts with `prefix` in a list of terminated strings, or null.
const char* pm_find_entry(const PmText* list, const char* prefix);

bool pm_process_has_variable(PmArena* scratch, pid_t process, const char* name);

/// The ids of a process's threads, or of its children, for pm_next_id.
const char* pm_thread_ids(PmArena* scratch, pid_t process);
const char* pm_child_ids(PmArena* scratch, pid_t process);

/// Takes the next id off such a list; 0 at its end.
pid_t pm_next_id(const char** list);
