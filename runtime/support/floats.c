/// <fenv.h> would need libm.

#include "support/floats.h"

#include <errno.h>
#include <stdint.h>

void pm_with_default_floats(void (*work)(void*), void* argument) {
  const int saved_errno = errno;
#if defined(__x86_64__)
  // libc's conversions take their rounding mode from the x87 unit.
  const uint32_t all_masked = 0x1f80;
  uint32_t sse = 0;
  uint32_t x87[7];
  __asm__ volatile("fnstenv %0\n\tfninit\n\tstmxcsr %1\n\tldmxcsr %2"
                   : "=m"(x87), "=m"(sse)
                   : "m"(all_masked)
                   : "memory");
  work(argument);
  __asm__ volatile("fldenv %0\n\tldmxcsr %1" : : "m"(x87), "m"(sse) : "memory");
#elif defined(__aarch64__)
  uint64_t control = 0;
  uint64_t status = 0;
  __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr\n\tmsr fpcr, xzr"
                   : "=r"(control), "=r"(status)
                   :
                   : "memory");
  work(argument);
  __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(control), "r"(status) : "memory");
#else
  work(argument);
#endif
  errno = saved_errno;
}
