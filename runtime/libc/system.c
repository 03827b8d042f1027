/// The runtime's own system calls; see strings.c. Programs do have a `link` or a `pause` of their
/// own, and wrap `write` or `mmap`. Unlike libc's, these never act on a thread's cancellation.
/// On other processors the calls stay libc's.

#include "support/basics.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <time.h>

#if defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__))

// NOLINTBEGIN(performance-no-int-to-ptr): the kernel passes addresses as numbers.

/// Both processors pass the integers of a variadic call as they do those of any other.
__attribute__((noinline)) long pm_libc_syscall(long number, long a, long b, long c, long d, long e,
                                               long f) {
  enum { last_error = 4095 };
#if defined(__x86_64__)
  register long fourth __asm__("r10") = d;
  register long fifth __asm__("r8") = e;
  register long sixth __asm__("r9") = f;
  long result = number;
  __asm__ volatile("syscall"
                   : "+a"(result)
                   : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
#else
  register long which __asm__("x8") = number;
  register long first __asm__("x0") = a;
  register long second __asm__("x1") = b;
  register long third __asm__("x2") = c;
  register long fourth __asm__("x3") = d;
  register long fifth __asm__("x4") = e;
  register long sixth __asm__("x5") = f;
  __asm__ volatile("svc 0"
                   : "+r"(first)
                   : "r"(which), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
                   : "memory");
  const long result = first;
#endif
  if (result >= 0 || result < -last_error)
    return result;
  errno = (int)-result;
  return -1;
}

static __attribute__((noinline)) long call(long number, long a, long b, long c, long d) {
  return pm_libc_syscall(number, a, b, c, d, 0, 0);
}

// The kernel ignores the upper half of an `int`, so all arguments can be words.
#define PM_SYSTEM_CALL(name, ...)                                                                  \
  long pm_libc_##name(long a, long b, long c) {                                                    \
    (void)a, (void)b, (void)c;                                                                     \
    return call(__VA_ARGS__);                                                                      \
  }

PM_SYSTEM_CALL(access, SYS_faccessat, AT_FDCWD, a, b, 0)
PM_SYSTEM_CALL(close, SYS_close, a, 0, 0, 0)
PM_SYSTEM_CALL(fstat, SYS_fstat, a, b, 0, 0)
PM_SYSTEM_CALL(getpid, SYS_getpid, 0, 0, 0, 0)
PM_SYSTEM_CALL(getppid, SYS_getppid, 0, 0, 0, 0)
PM_SYSTEM_CALL(kill, SYS_kill, a, b, 0, 0)
PM_SYSTEM_CALL(madvise, SYS_madvise, a, b, c, 0)
PM_SYSTEM_CALL(mincore, SYS_mincore, a, b, c, 0)
PM_SYSTEM_CALL(mkdir, SYS_mkdirat, AT_FDCWD, a, b, 0)
PM_SYSTEM_CALL(munmap, SYS_munmap, a, b, 0, 0)
PM_SYSTEM_CALL(nanosleep, SYS_nanosleep, a, b, 0, 0)
PM_SYSTEM_CALL(open, SYS_openat, AT_FDCWD, a, b, c)
PM_SYSTEM_CALL(pause, SYS_ppoll, 0, 0, 0, 0)
PM_SYSTEM_CALL(raise, SYS_tgkill, pm_libc_getpid(0, 0, 0), call(SYS_gettid, 0, 0, 0, 0), a, 0)
PM_SYSTEM_CALL(read, SYS_read, a, b, c, 0)
PM_SYSTEM_CALL(rename, SYS_renameat, AT_FDCWD, a, AT_FDCWD, b)
PM_SYSTEM_CALL(sched_yield, SYS_sched_yield, 0, 0, 0, 0)
PM_SYSTEM_CALL(sigaltstack, SYS_sigaltstack, a, b, 0, 0)
PM_SYSTEM_CALL(stat, SYS_newfstatat, AT_FDCWD, a, b, 0)
PM_SYSTEM_CALL(unlink, SYS_unlinkat, AT_FDCWD, a, 0, 0)
PM_SYSTEM_CALL(write, SYS_write, a, b, c, 0)

long pm_libc_link(long from, long to) {
  return pm_libc_syscall(SYS_linkat, AT_FDCWD, from, AT_FDCWD, to, 0, 0);
}

long pm_libc_mmap(long address, long size, int protection, int flags, int file, long offset) {
  return pm_libc_syscall(SYS_mmap, address, size, protection, flags, file, offset);
}

long pm_libc_alarm(unsigned seconds) {
  const struct itimerval timer = {.it_value.tv_sec = seconds};
  return call(SYS_setitimer, ITIMER_REAL, (long)&timer, 0, 0);
}

char* pm_libc_getcwd(char* path, long size) {
  return call(SYS_getcwd, (long)path, size, 0, 0) > 0 && *path == '/' ? path : NULL;
}

int pm_libc_gethostname(char* name, size_t size) {
  struct utsname system = {0};
  const long result = call(SYS_uname, (long)&system, 0, 0, 0);
  memcpy(name, system.nodename, pm_min(size, sizeof system.nodename));
  return (int)result;
}

int pm_libc_getpagesize(void) {
  return (int)getauxval(AT_PAGESZ);
}

int pm_libc_sched_getaffinity(int process, size_t size, char* cores) {
  const long filled = call(SYS_sched_getaffinity, process, (long)size, (long)cores, 0);
  if (filled < 0)
    return -1;
  memset(cores + filled, 0, size - (size_t)filled);
  return 0;
}

typedef int ClockReader(clockid_t clock, struct timespec* time);

static int ask_kernel_for_time(clockid_t clock, struct timespec* time) {
  return (int)call(SYS_clock_gettime, clock, (long)time, 0, 0);
}

/// The kernel maps a small library, the vDSO, which reads the clock without a system call.
static ClockReader* find_clock_reader(void) {
  const int saved_errno = errno;
  const uintptr_t image = getauxval(AT_SYSINFO_EHDR);
  errno = saved_errno;
  const Elf64_Ehdr* header = (const Elf64_Ehdr*)image;
  for (size_t i = 0; header && i < header->e_shnum; ++i) {
    const Elf64_Shdr* sections = (const Elf64_Shdr*)(image + header->e_shoff);
    if (sections[i].sh_type != SHT_DYNSYM)
      continue;
    const Elf64_Sym* symbols = (const Elf64_Sym*)(image + sections[i].sh_offset);
    const char* names = (const char*)(image + sections[sections[i].sh_link].sh_offset);
    for (size_t k = 0; k < sections[i].sh_size / sizeof *symbols; ++k) {
      const char* name = names + symbols[k].st_name;
      if (pm_equal(name, "__vdso_clock_gettime") || pm_equal(name, "__kernel_clock_gettime"))
        return (ClockReader*)(image + sections[i].sh_offset - sections[i].sh_addr +
                              symbols[k].st_value);
    }
  }
  return ask_kernel_for_time;
}

int pm_libc_clock_gettime(clockid_t clock, struct timespec* time) {
  static _Atomic(ClockReader*) known;
  ClockReader* reader = atomic_load_explicit(&known, memory_order_relaxed);
  if (!reader)
    known = reader = find_clock_reader();
  return reader(clock, time);
}

// NOLINTEND(performance-no-int-to-ptr)

#endif
