/// Ranks merge their dumps in a knock-out tournament, held in the output folder. The two groups of
/// ranks that meet in a match both try to link their dump to the match's name. The first succeeds
/// and exits; the second takes that dump, merges it, and plays the next round. Nobody waits, no
/// rank does more than log2(p) merges, and whatever dead ranks leave unmerged is a valid dump.

#include "dump/profile.h"
#include "run/run.h"
#include "support/clock.h"
#include "support/files.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum Outcome { placed, taken, failed } Outcome;

/// Gives a complete file its name, unless that is taken.
static Outcome give_name(const char* temporary, const char* path, bool contested) {
  if (link(temporary, path) == 0)
    return placed;
  // Over NFS a link that was made can be reported as failed.
  const int error = errno;
  struct stat status;
  if (stat(temporary, &status) == 0 && status.st_nlink > 1)
    return placed;
  errno = error;
  if (error == EEXIST)
    return taken;
  // A file system without hard links.
  if (contested)
    return failed;
  if (access(path, F_OK) == 0)
    return taken;
  return rename(temporary, path) == 0 ? placed : failed;
}

static Outcome place(const PmProfile* profile, const char* path, bool contested) {
  PmArena scratch = {0};
  PmText json = {.arena = &scratch};
  pm_write_profile(profile, &json);
  const char* temporary =
      pm_format(&scratch, "%s/.%x.tmp", pm_run.directory,
                pm_hash_word(pm_run.process, pm_real_nanoseconds()) + pm_run.rank);
  Outcome outcome = failed;
  int error = ENOMEM;
  if (!scratch.exhausted && !profile->arena.exhausted) {
    if (pm_write_new_file(temporary, &json))
      outcome = give_name(temporary, path, contested);
    error = errno;
    unlink(temporary);
  }
  pm_release(&scratch);
  errno = error;
  return outcome;
}

static bool absorb(PmProfile* profile, const char* path) {
  PmArena scratch = {0};
  PmText json = {.arena = &scratch};
  const bool merged = pm_read_file(path, &json) && pm_merge_profile(profile, json.data);
  pm_release(&scratch);
  // Removed before the sum is written: a run that dies in between lacks ranks and says so, where
  // the other order would count them twice.
  if (merged)
    unlink(path);
  return merged;
}

static const char* name_of_match(PmArena* arena, uint64_t run, uint64_t first, uint64_t size) {
  return pm_format(arena, "%s/part.%x.%u+%u.pm.json", pm_run.directory,
                   pm_hash_word(run, pm_run.tree), first, size);
}

/// The sizes of the matches that this rank is the first in, and that had a part before it started.
static _Atomic uint64_t stale_sizes;

void pm_look_for_stale_parts(void) {
  PmArena scratch = {0};
  for (uint64_t size = 2; size < 2 * (uint64_t)pm_run.ranks && pm_run.rank % size == 0; size *= 2)
    if (access(name_of_match(&scratch, pm_run.job, pm_run.rank, size), F_OK) == 0)
      stale_sizes |= size;
  pm_release(&scratch);
}

void pm_set_aside_stale_parts(void) {
  const int saved_errno = errno;
  PmArena scratch = {0};
  for (uint64_t sizes = atomic_exchange(&stale_sizes, 0); sizes; sizes &= sizes - 1) {
    const char* match = name_of_match(&scratch, pm_run.job, pm_run.rank, sizes & -sizes);
    const char* aside = pm_format(&scratch, "%s.%x.stale", match, pm_run.process);
    if (rename(match, aside) == 0)
      pm_warn("an unfinished run had the same id as this one; its part is now %s", aside);
  }
  pm_release(&scratch);
  errno = saved_errno;
}

/// True if the profile has been left for other ranks to carry on.
static bool play_tournament(PmProfile* profile) {
  for (uint64_t size = 2; size < 2 * profile->ranks; size *= 2) {
    const uint64_t first = profile->first_rank / size * size;
    if (first + size / 2 >= profile->ranks)
      continue;
    const char* match = name_of_match(&profile->arena, profile->run, first, size);
    const Outcome outcome = access(match, F_OK) == 0 ? taken : place(profile, match, true);
    if (outcome != taken || !absorb(profile, match))
      return outcome == placed;
  }
  return false;
}

/// The configuration, as far as it makes a portable file name.
static const char* label_of(PmProfile* profile) {
  enum { longest_label = 100 };
  PmText label = {.arena = &profile->arena};
  for (const PmParameter* parameter = profile->parameters; parameter; parameter = parameter->next)
    if (label.length + strlen(parameter->name) < longest_label)
      pm_append(&label, "%s%s.", parameter->name, parameter->value);
  return label.data ? label.data : "";
}

static bool place_under_new_name(PmProfile* profile) {
  // A launcher may give two runs one name, and they must not pass for parts of each other.
  const bool may_recur = profile->run == pm_run.job && profile->rank_count == profile->ranks;
  const char* label = label_of(profile);
  uint64_t name = pm_hash_word(profile->run, pm_run.tree);
  if (profile->rank_count != profile->ranks)
    name = pm_hash_word(name, pm_real_nanoseconds());
  for (;; name = pm_hash_word(name, 1)) {
    const char* path = pm_format(&profile->arena, "%s/%s%x.pm.json", pm_run.directory, label, name);
    const Outcome outcome = access(path, F_OK) == 0 ? taken : place(profile, path, false);
    if (outcome != taken)
      return outcome == placed;
    if (may_recur)
      profile->run = pm_hash_word(profile->run, 1);
  }
}

void pm_publish(PmProfile* profile) {
  if (pm_make_directories(&profile->arena, pm_run.directory) &&
      ((profile->rank_count > 0 && play_tournament(profile)) || place_under_new_name(profile)))
    return;
  pm_warn("cannot write a dump into %s: %s. PM_OUTPUT_DIR chooses the folder", pm_run.directory,
          strerror(errno));
}
