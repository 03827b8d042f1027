#pragma once

/// Whether a rank's threads had cores of their own, without which its times say little.

#include "support/basics.h"

#include <sys/types.h>

/// Notes the cores at the start, and sets `pm_run.cores`. The other ranks on this host are the
/// children of `launcher` that have the variable; it is null without a launcher.
void pm_inspect_cores(pid_t launcher, const char* rank_variable);

/// For the end of a rank in which so many threads worked. Safe in a signal handler.
bool pm_is_oversubscribed(uint64_t threads);
