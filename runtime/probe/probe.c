/// When a probe's time starts and ends.

#include "probe/probe.h"

#include "run/parameters.h"
#include "run/run.h"
#include "support/clock.h"

#include <stdlib.h>
#include <unistd.h>

PmProbe pm_probe;

static const char* setting(const char* variable) {
  const char* value = getenv(variable);
  return value && *value ? pm_copy_text(&pm_run.arena, value) : NULL;
}

static void refuse(const char* time, const char* reason) {
  pm_probe.limit = 0;
  if (pm_run.rank == 0)
    pm_warn("PM_PROBE_TIME=%s is ignored, and the program runs to its end: %s", time, reason);
}

void pm_probe_start(void) {
  const char* time = setting("PM_PROBE_TIME");
  if (!time)
    return;
  double seconds = 0;
  if (!pm_read_number(time, &seconds) || !(seconds >= 1e-9 && seconds < 1e9)) {
    refuse(time, "it must be a positive number of seconds");
    return;
  }
  if (pm_run.simulated) {
    refuse(time, "a simulated run cannot be a probe");
    return;
  }
  pm_probe.limit = (uint64_t)(seconds * 1e9);
  if (pm_run.rank == 0) // A probe that crashed may have had the same id.
    pm_release_ranks();
  pm_probe.after = setting("PM_PROBE_AFTER");
  pm_watch_loops(setting("PM_PROBE_LOOPS"));
  if (pm_this_thread) // An early constructor has run.
    pm_this_thread->next_safe_point = 0;
  if (!pm_watchdog_start())
    refuse(time, "no thread could be started; link with -pthread");
  else
    pm_probe_check_time();
}

void pm_probe_end(void) {
  if (!pm_probe.limit || pm_is_watchdog())
    return;
  int stop = pm_stop_none;
  if (atomic_compare_exchange_strong(&pm_probe.stop, &stop, pm_stop_never)) {
    pm_watchdog_join();
    if (pm_probe.after && !pm_probe.entered && pm_run.rank == 0)
      pm_warn("the program ran to its end without entering a timed function \"%s\" "
              "(PM_PROBE_AFTER)",
              pm_probe.after);
  }
  if (pm_this_thread)
    pm_safe_point(pm_this_thread, pm_ticks());
  while (pm_probe_is_stopping())
    pause();
}

void pm_probe_abandon(void) {
  pm_probe.limit = 0;
  pm_probe.stop = pm_stop_never;
}

/// Whether the scopes before `base` in a name such as `mesh::Grid::sweep` occur in the symbol.
static bool has_scopes(const char* symbol, const char* name, const char* base) {
  while (symbol && name < base) {
    const size_t length = strcspn(name, ":<");
    symbol = memmem(symbol, strlen(symbol), name, length);
    name = strstr(name, "::") + 2;
  }
  return symbol != NULL;
}

static const char* without_scopes(const char* name) {
  for (const char* scope; (scope = strstr(name, "::"));)
    name = scope + 2;
  return name;
}

static bool is_named(const PmRegion* region, const char* name) {
  if (pm_equal(region->name, name))
    return true;
  // An id starts with the plain name. A hash follows in C++, and an underscore may in Fortran.
  const char* base = without_scopes(name);
  const char* id = without_scopes(region->id);
  const size_t length = strcspn(base, "<");
  return length && strncmp(id, base, length) == 0 &&
         (!id[length] || id[length] == '.' || pm_equal(id + length, "_")) &&
         has_scopes(region->name, name, base);
}

void pm_probe_note_entry(const PmRegion* region) {
  if (pm_probe.after && !pm_probe.entered && region->kind != pm_region_counted &&
      is_named(region, pm_probe.after)) {
    pm_probe.entered = true;
    pm_probe_check_time();
  }
}

void pm_probe_request_stop(PmStop reason) {
  int stop = pm_stop_none;
  uint64_t never = 0;
  atomic_compare_exchange_strong(&pm_probe.stopped_at, &never, pm_real_nanoseconds());
  atomic_compare_exchange_strong(&pm_probe.stop, &stop, reason);
}

void pm_probe_check_time(void) {
  uint64_t start = pm_probe.started_at;
  // A rank that left during MPI_Init would take the others with it.
  if (!start && (!pm_probe.after || pm_probe.entered) && !pm_awaits_mpi())
    atomic_compare_exchange_strong(&pm_probe.started_at, &start, pm_real_nanoseconds());
  if (start && pm_real_nanoseconds() - start >= pm_probe.limit && !pm_awaits_mpi())
    pm_probe_request_stop(pm_stop_time);
}
