#pragma once

#include "run/host.h"

enum { pm_simulated_levels = 3 };

/// The caches that are simulated; none unless a module counts requirements.
extern PmCaches pm_simulated_caches;

/// Takes them from PM_CACHES, or else from the host. Only the first call has an effect.
void pm_choose_caches(void);

struct PmThread;
void pm_empty_caches(struct PmThread* thread);
