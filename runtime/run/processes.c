#include "run/processes.h"

#include "run/host.h"
#include "support/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

PmText pm_process_file(PmArena* scratch, pid_t process, const char* name) {
  PmText text = {.arena = scratch};
  if (!pm_read_file(pm_format(scratch, "/proc/%u/%s", (uint64_t)process, name), &text))
    text.length = 0;
  return text;
}

const char* pm_find_entry(const PmText* list, const char* prefix) {
  for (size_t at = 0; at < list->length; at += strlen(list->data + at) + 1)
    if (strncmp(list->data + at, prefix, strlen(prefix)) == 0)
      return list->data + at;
  return NULL;
}

bool pm_process_has_variable(PmArena* scratch, pid_t process, const char* name) {
  const PmText environment = pm_process_file(scratch, process, "environ");
  return pm_find_entry(&environment, pm_format(scratch, "%s=", name)) != NULL;
}

const char* pm_thread_ids(PmArena* scratch, pid_t process) {
  const int folder = open(pm_format(scratch, "/proc/%u/task", (uint64_t)process),
                          O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0)
    return "";
  // opendir would call malloc.
  PmText ids = {.arena = scratch};
  _Alignas(struct dirent64) char entries[1024];
  for (long size = 0; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
    for (long at = 0; at < size;) {
      const struct dirent64* entry = (const struct dirent64*)(entries + at);
      if (entry->d_name[0] != '.')
        pm_append(&ids, "%s ", entry->d_name);
      at += entry->d_reclen;
    }
  close(folder);
  return ids.data ? ids.data : "";
}

const char* pm_child_ids(PmArena* scratch, pid_t process) {
  PmText ids = {.arena = scratch};
  const char* threads = pm_thread_ids(scratch, process);
  for (pid_t thread = 0; (thread = pm_next_id(&threads));)
    (void)pm_read_file(
        pm_format(scratch, "/proc/%u/task/%u/children", (uint64_t)process, (uint64_t)thread), &ids);
  return ids.data ? ids.data : "";
}

pid_t pm_next_id(const char** list) {
  while (**list == ' ')
    ++*list;
  return (pid_t)pm_read_size(list);
}
