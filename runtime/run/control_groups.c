#include "run/control_groups.h"

#include "support/files.h"

/// Whether the list between commas, which ends at a colon, has the name.
static bool lists(const char* list, const char* name) {
  for (;; ++list) {
    const size_t length = strcspn(list, ",:");
    if (length == strlen(name) && strncmp(list, name, length) == 0)
      return true;
    list += length;
    if (*list != ',')
      return false;
  }
}

/// In a container the mount may be the group itself, so the walk starts there.
static uint64_t tightest_along(PmArena* scratch, const char* mount, const char* group,
                               PmLimitReader* read) {
  uint64_t tightest = UINT64_MAX;
  for (size_t end = 0;; ++end) {
    if (group[end] && group[end] != '/')
      continue;
    const uint64_t limit =
        read(scratch, pm_format(scratch, "%s%s", mount, pm_copy_span(scratch, group, end)));
    tightest = limit ? pm_min(tightest, limit) : tightest;
    if (!group[end])
      return tightest;
  }
}

uint64_t pm_tightest_limit(const char* controller, PmLimitReader* read) {
  PmArena scratch = {0};
  PmText groups = {.arena = &scratch};
  uint64_t tightest = UINT64_MAX;
  // Each line is `number:controllers:group`, and version 2 names no controllers.
  for (const char* next = pm_read_file("/proc/self/cgroup", &groups) ? groups.data : ""; *next;) {
    const size_t length = strcspn(next, "\n");
    const char* controllers = strchr(pm_copy_span(&scratch, next, length), ':');
    const char* group = controllers ? strchr(++controllers, ':') : NULL;
    next += length + (next[length] != 0);
    if (!group || (group != controllers && !lists(controllers, controller)))
      continue;
    const char* mount =
        pm_format(&scratch, "/sys/fs/cgroup/%s", group == controllers ? "" : controller);
    tightest = pm_min(tightest, tightest_along(&scratch, mount, group + 1, read));
  }
  pm_release(&scratch);
  return tightest;
}
