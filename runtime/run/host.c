#include "run/host.h"

#include "run/control_groups.h"
#include "support/files.h"

/// Empty if it cannot be read.
static const char* contents(PmArena* scratch, const char* folder, const char* name) {
  PmText text = {.arena = scratch};
  return pm_read_file(pm_format(scratch, "%s/%s", folder, name), &text) ? text.data : "";
}

uint64_t pm_read_size(const char** text) {
  static const char units[] = "KMG";
  uint64_t size = 0;
  for (; **text >= '0' && **text <= '9'; ++*text)
    size = size * 10 + (uint64_t)(**text - '0');
  const char* unit = **text ? strchr(units, **text) : NULL;
  if (!unit)
    return size;
  ++*text;
  return size << 10 * (unit - units + 1);
}

static uint64_t size_in(const char* text) {
  return pm_read_size(&text);
}

/// Of a list such as `0-3,8`.
static uint64_t count_cpus(const char* list) {
  uint64_t count = 0;
  do {
    const uint64_t first = pm_read_size(&list);
    uint64_t last = first;
    if (*list == '-') {
      ++list;
      last = pm_read_size(&list);
    }
    count += last - first + 1;
  } while (*list++ == ',');
  return count;
}

static uint64_t first_cpu(void) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    for (uint64_t cpu = 0; cpu < CPU_SETSIZE; ++cpu)
      if (CPU_ISSET(cpu, &allowed))
        return cpu;
  return 0;
}

PmCaches pm_host_caches(void) {
  PmArena scratch = {0};
  PmCaches caches = {0};
  const uint64_t cpu = first_cpu();
  for (uint64_t index = 0; caches.count < pm_most_caches; ++index) {
    const char* folder =
        pm_format(&scratch, "/sys/devices/system/cpu/cpu%u/cache/index%u", cpu, index);
    const char* type = contents(&scratch, folder, "type");
    if (!*type)
      break;
    const uint64_t bytes = *type == 'I' ? 0 : size_in(contents(&scratch, folder, "size"));
    if (!bytes)
      continue;
    if (!caches.count)
      caches.line_bytes = size_in(contents(&scratch, folder, "coherency_line_size"));
    caches.levels[caches.count++] =
        (PmCache){size_in(contents(&scratch, folder, "level")), bytes,
                  count_cpus(contents(&scratch, folder, "shared_cpu_list"))};
  }
  pm_release(&scratch);
  return caches;
}

/// Of a line such as `MemTotal:   123 kB`.
static uint64_t bytes_after(const char* text, const char* label) {
  const char* line = strstr(text, label);
  return line ? size_in(line + strcspn(line, "0123456789")) * 1024 : 0;
}

static uint64_t read_memory_limit(PmArena* scratch, const char* folder) {
  const uint64_t bytes = size_in(contents(scratch, folder, "memory.max"));
  return bytes ? bytes : size_in(contents(scratch, folder, "memory.limit_in_bytes"));
}

uint64_t pm_host_memory(void) {
  PmArena scratch = {0};
  const uint64_t bytes = bytes_after(contents(&scratch, "/proc", "meminfo"), "MemTotal:");
  pm_release(&scratch);
  return pm_min(bytes, pm_tightest_limit("memory", read_memory_limit));
}

uint64_t pm_peak_resident_bytes(void) {
  // getrusage would include what the process held before exec.
  PmArena scratch = {0};
  const uint64_t bytes = bytes_after(contents(&scratch, "/proc/self", "status"), "VmHWM:");
  pm_release(&scratch);
  return bytes;
}
