#pragma once

/// The limits that Linux's control groups put on this process. Safe in a signal handler.

#include "support/text.h"

/// Reads a limit from a group's folder; 0 for none.
typedef uint64_t PmLimitReader(PmArena* scratch, const char* folder);

/// The tightest limit among this process's groups and those above them, or UINT64_MAX. It looks at
/// version 2's hierarchy, and at the one that version 1 has for the controller.
uint64_t pm_tightest_limit(const char* controller, PmLimitReader* read);
