/// Shares a parallel region's wall time among the call paths in it.
///
/// Each path comes with the working time of its slowest thread. Where different threads are the
/// slowest, these add up to more than any thread worked, and shrink in proportion. What the busiest
/// thread's work leaves of the wall time is the region's `sync_time`.

#include "dump/profile.h"

static uint64_t inclusive_time(const PmPath* path) {
  uint64_t time = path->values[pm_metric_time].sum;
  for (const PmPath* child = path->first_child; child; child = child->next_sibling)
    time += inclusive_time(child);
  return time;
}

static void scale_time(PmPath* path, double factor) {
  uint64_t* time = &path->values[pm_metric_time].sum;
  *time = (uint64_t)((double)*time * factor);
  for (PmPath* child = path->first_child; child; child = child->next_sibling)
    scale_time(child, factor);
}

void pm_share_team_time(PmPath* path) {
  for (PmPath* child = path->first_child; child; child = child->next_sibling)
    pm_share_team_time(child);
  if (!path->team_wall_time || !(path->metrics >> pm_metric_time & 1U))
    return;
  const uint64_t work = pm_min(path->busiest_time, path->team_wall_time);
  const uint64_t claimed = inclusive_time(path);
  if (claimed > work)
    scale_time(path, (double)work / (double)claimed);
  const uint64_t sync = path->team_wall_time - pm_min(inclusive_time(path), path->team_wall_time);
  path->metrics |= 1U << pm_metric_sync_time;
  path->values[pm_metric_sync_time].sum = sync;
  path->values[pm_metric_time].sum += sync;
}
