/// A page costs far more when it is first touched, and a probe sees much more of that than a whole
/// run does. So the kernel's time in each stretch in which a thread's page faults raised the peak
/// of resident memory is set aside, for the call path in which the stretch ends.

#include "probe/probe.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/// The kernel adds up resident pages in batches, so a shorter stretch may show no rise.
enum { stretch_ticks = 2000000 };

void pm_note_first_touches(PmThread* thread, uint64_t now) {
  const PmUsage before = thread->usage;
  struct rusage usage;
  if (now - before.ticks < stretch_ticks || syscall(SYS_getrusage, RUSAGE_THREAD, &usage) != 0)
    return;
  const PmUsage after = {now, (uint64_t)usage.ru_minflt, (uint64_t)usage.ru_maxrss * 1024,
                         (uint64_t)usage.ru_stime.tv_sec * 1000000000U +
                             (uint64_t)usage.ru_stime.tv_usec * 1000U};
  thread->usage = after;
  PmHistory* history = thread->charged->history;
  if (history && before.ticks && after.faults > before.faults && after.peak > before.peak) {
    history->touched_bytes += after.peak - before.peak;
    history->touch_nanoseconds += after.kernel_nanoseconds - before.kernel_nanoseconds;
  }
}
